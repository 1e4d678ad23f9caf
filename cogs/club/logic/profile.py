"""Looking up a player's profile, after counting whatever of theirs has not been."""

from collections import Counter
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.store import DAY_MS, Account, Transaction, Wallets, results
from bot.store.days import Calendar, month_of
from bot.store.results import Skill
from cogs.club import queries
from cogs.club.logic.counting import Career, count_career, crown, tallying
from cogs.club.logic.points import Earned, Source, Tally


class Profile(NamedTuple):
    """`points` are this month's, and `rank` is 0 for someone who is not on the board."""

    account: Account
    skill: Skill
    tally: Tally
    career: Career
    month: int
    points: Counter[Source]
    rank: int
    today: dict[Source, Earned]
    tomorrow_at: int
    now: int


async def look(casino: Casino, account: Account, unnamed: bool | None = None) -> Profile:
    """`unnamed` first takes the player out of the daily post, or puts them back."""
    if account.rounds:
        await casino.grader.catch_up(account.id)
    now = casino.clock.now()
    calendar = Calendar((await casino.servers.get(account.guild)).settings.zone)
    day, month = calendar.day(now), calendar.month(now)

    async def count(tx: Transaction) -> tuple[Tally, Career]:
        if not (account.id and (await Wallets(tx, now).peek(account.id)).user_id):
            return Tally(), Career()  # nothing is stored of a stranger, or of someone just erased
        await crown(tx, account.guild, calendar, now)
        async with tallying(tx, account, now) as (tally, _):
            if unnamed is not None:
                tally.unnamed = int(unnamed)
            return tally, await count_career(tx, account, tally, calendar, now)

    tally, career = await casino.database.write(count)
    points = Counter[Source]()
    for (_, source), earned in tally.earned.items():
        points[source] += earned.points if month_of(earned.day) == month else 0
    slots = dict.fromkeys(Source, day) | {Source.PUZZLE: now // DAY_MS}
    today = {source: tally.earned.get((slots[source], source), Earned(day)) for source in Source}

    async def read(tx: Transaction) -> Profile:
        rank, skill = 0, await results.skill(tx, account)
        if points.total() and not account.banned:
            rank = await queries.rank(tx, account.guild, month, points.total())
        tomorrow_at = calendar.start(day + 1)
        return Profile(account, skill, tally, career, month, points, rank, today, tomorrow_at, now)

    return await casino.database.read(read)
