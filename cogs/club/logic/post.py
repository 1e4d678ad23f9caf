"""The daily post: when it is due, and what it has to tell."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple
from zlib import crc32

from bot.store import Transaction, jobs, servers
from bot.store.days import Calendar, first_day
from bot.store.jobs import Job
from cogs.club import queries
from cogs.club.logic.points import RATES, Source
from cogs.club.queries import Named
from cogs.matches import Match, ended_between
from cogs.tournaments import Tournament, open_tournament

JOB = "daily-post"  # this word is stored
_FROM_HOUR, _SPREAD_MS = 8, 2 * 60 * 60 * 1000
_CROWNING_DAYS = 7  # a month's winners are still news after so many days without a post
_MOST_SOLVERS = 1000
_MOST_MATCHES = 2


class Report(NamedTuple):
    """Each list has the best first, and only people who may be named."""

    month: int
    solvers: list[Named]  # with their right answers, who all have the same
    streak: list[Named]  # with their days of puzzles in a row
    matches: list[Match]
    moment: list[Named]  # with their achievement's number
    leaders: list[Named]  # with their points
    winners: list[Named]  # of last month, with their places
    tournament: Tournament | None


def due(guild: int, calendar: Calendar, day: int) -> int:
    """Give each server its own time in the morning, so that Discord's rate limit is never near."""
    return calendar.start(day, _FROM_HOUR) + crc32(str(guild).encode()) % _SPREAD_MS


async def follow_settings(tx: Transaction, guild: int, changed: Collection[str], now: int) -> None:
    if "club_channel" in changed or "time_zone" in changed:
        await schedule_post(tx, guild, now)


async def schedule_post(tx: Transaction, guild: int, now: int) -> None:
    """Store the job of the next post that is due, in place of any other."""
    settings = (await servers.load(tx, guild)).settings
    if settings.club_channel:
        calendar = Calendar(settings.zone)
        today = calendar.day(now)
        day = today + (due(guild, calendar, today) <= now)
        await jobs.add(tx, Job(guild, JOB, 0, due(guild, calendar, day)))


async def report(tx: Transaction, guild: int, calendar: Calendar, now: int) -> Report | None:
    """Return what the post tells of yesterday, or None if nobody played and nobody is crowned."""
    day, month = calendar.day(now) - 1, calendar.month(now)
    named = partial(queries.named, tx, guild, now)
    winners = []
    is_months_first_post = (await queries.club(tx, guild)).posted < first_day(month)
    if is_months_first_post and day < first_day(month) + _CROWNING_DAYS:
        winners = await named("scores", "-trophy", "month = ? AND trophy > 0", month - 1, most=5)
    if not (winners or await named("points", "points", "day = ?", day)):
        return None

    puzzles = f"day = ? AND source = '{Source.PUZZLE}'"
    solvers = await named("points", "points", puzzles, day, most=_MOST_SOLVERS)
    best = solvers[0].value if solvers else 0
    right = best // RATES[Source.PUZZLE].each
    public = await queries.may_be_named(tx, guild, day, now)
    matches = [
        match
        for match in await ended_between(tx, guild, calendar.start(day), calendar.start(day + 1))
        if all(one.is_coach or one.player in public for one in match.finishers[:2])
    ]
    # The closest finishes first. With no margin there was a tie, or everyone else left.
    matches.sort(key=lambda match: (not match.turned, not match.margin, match.margin))
    return Report(
        month,
        [Named(name, right) for name, points in solvers if points == best and right],
        await named("points", "puzzle_run", f"{puzzles} AND puzzle_run > 1", day),
        matches[:_MOST_MATCHES],
        await named("achievements", "achievement", "day = ?", day),
        await named("scores", "points", "month = ?", month, most=3),
        [Named(name, -place) for name, place in winners],
        await open_tournament(tx, guild),
    )
