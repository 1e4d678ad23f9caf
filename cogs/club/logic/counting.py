"""Turning what is stored into points, achievements and trophies. All of it can be repeated."""

from collections import Counter
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import NamedTuple

from bot.store import DAY_MS, Account, Place, Transaction, Wallets, servers
from bot.store.days import Calendar, days_in_a_row, first_day
from bot.store.shares import GradedRounds
from cogs.club import queries
from cogs.club.logic.achievements import match_facts, round_facts
from cogs.club.logic.points import Source, Tally, beaten
from cogs.learning import Stage, finished_puzzles, stages_passed
from cogs.matches import Record, ended_between, record_of
from cogs.tournaments import TOP_PLACES, places_of

_GRADING_MS = 6 * 60 * 60 * 1000  # the longest that trophies wait for a month's last rounds


class Career(NamedTuple):
    """What a player has done away from the ordinary tables."""

    matches: Record = Record(0, 0)
    stages: Collection[Stage] = ()
    puzzle_streak: int = 0
    tournaments_won: int = 0
    trophies: Sequence[tuple[int, int]] = ()  # the month and the place, newest first


async def count_graded(tx: Transaction, account: Account, rounds: GradedRounds, now: int) -> None:
    async with tallying(tx, account, now) as (tally, calendar):
        is_first = not tally.counted
        for result, grade in rounds:
            if result.n > tally.counted:  # or else it is being graded again
                day, tally.counted = calendar.day(result.at), result.n
                tally.add_decisions(day, [not one.cost for one in grade.decisions if one.counts])
                facts = {"right in a row": tally.best_run, "wins in a row": account.best_streak}
                tally.achieve(day, {**facts, **round_facts(account.id, grade)})
        if is_first:
            await count_career(tx, account, tally, calendar, now)


async def count_finished(tx: Transaction, players: Collection[int], now: int) -> None:
    for player in sorted(players):
        account = await Wallets(tx, now).peek(player)
        if account.user_id:
            async with tallying(tx, account, now) as (tally, calendar):
                await count_career(tx, account, tally, calendar, now)


@asynccontextmanager
async def tallying(
    tx: Transaction, account: Account, now: int
) -> AsyncIterator[tuple[Tally, Calendar]]:
    """Load a player's tally, and save what changes.

    Points go only to a month that was still running a day ago, and only in a server.
    """
    calendar = Calendar((await servers.load(tx, account.guild)).settings.zone)
    since = first_day(calendar.month(now - DAY_MS))
    old = await queries.load(tx, account.id, since)
    new = replace(old, earned=dict(old.earned), achievements=dict(old.achievements))
    yield new, calendar
    has_points = not Place(account.guild, 0).is_personal
    new.earned = {key: one for key, one in new.earned.items() if has_points and one.day >= since}
    await queries.save(tx, account, old, new)


async def count_career(
    tx: Transaction, account: Account, tally: Tally, calendar: Calendar, now: int
) -> Career:
    player, today, puzzle_day = account.id, calendar.day(now), now // DAY_MS

    puzzles = await finished_puzzles(tx, player)
    for slot, marks in puzzles.items():
        # One that is still open has just been finished, unless it has had its points.
        tally.recount(Source.PUZZLE, slot, today if slot >= puzzle_day - 1 else slot, marks)
    runs, perfect = (
        days_in_a_row(puzzles),
        days_in_a_row(day for day in puzzles if all(puzzles[day])),
    )
    tally.puzzle_run = runs[max(runs)] if runs else 0

    matches = await ended_between(tx, account.guild, calendar.start(today), now + 1, player)
    if matches:
        tally.recount(Source.MATCH, today, today, [True] * len(beaten(player, matches)))
    for match in matches:
        tally.achieve(today, match_facts(player, match))

    stages, places = await stages_passed(tx, player), await places_of(tx, player)
    chances = Counter((Source.COURSE, calendar.day(at)) for at in stages.values())
    for ends_at, place in places:
        chances[Source.TOURNAMENT, calendar.day(ends_at)] += TOP_PLACES + 1 - place
    for (source, day), count in chances.items():
        tally.recount(source, day, day, [True] * count)

    career = Career(
        await record_of(tx, player),
        stages,
        runs.get(puzzle_day) or runs.get(puzzle_day - 1, 0),
        sum(place == 1 for _, place in places),
        await queries.trophies(tx, player),
    )
    facts = {
        "perfect puzzles in a row": max(perfect.values(), default=0),
        "matches won": career.matches.won,
        "stages": len(stages),
        "tournaments won": career.tournaments_won,
        "trophies": len(career.trophies),
        "wins in a row": account.best_streak,
    }
    tally.achieve(today, facts)
    return career


async def crown(tx: Transaction, guild: int, calendar: Calendar, now: int) -> None:
    """Give the trophies of each month that has ended, once its rounds have had their points."""
    month, club = calendar.month(now), await queries.club(tx, guild)
    began = calendar.start(first_day(month))
    if club.crowned >= month - 1:
        return
    if now < began + _GRADING_MS and await queries.has_ungraded(tx, guild, began):
        return
    await queries.give_trophies(tx, guild, club.crowned + 1, month)
    await queries.update_club(tx, guild, crowned=month - 1)
