"""The club's SQL. The banned are on no board, and win no trophy."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from bot.store import Account, Transaction
from bot.store.database import marks
from bot.store.days import month_of
from cogs.club.logic.achievements import ACHIEVEMENTS
from cogs.club.logic.points import RATES, Earned, Source, Tally

_PROFILE = "counted", "run", "best_run", "puzzle_run", "unnamed"
_ON_BOARD = (
    "FROM scores WHERE guild = ? AND month = ?"
    " AND player NOT IN (SELECT id FROM players WHERE guild = ? AND banned = 1)"
)
# Joins `x.player` to a person whom the daily post may name at the time given.
_NAMED = (
    "JOIN players p ON p.id = x.player AND p.banned = 0 AND p.break_until <= ?"
    " JOIN profiles f ON f.player = x.player AND f.unnamed = 0"
)


class Club(NamedTuple):
    """What the club reads of a row of `clubs`."""

    crowned: int = 0
    posted: int = 0
    sent_at: int = 0


class Named(NamedTuple):
    name: str
    value: int


async def load(tx: Transaction, player: int, since: int) -> Tally:
    """Return a player's tally, with their points from about the day `since` on."""
    row = await tx.one(f"SELECT {', '.join(_PROFILE)} FROM profiles WHERE player = ?", player)
    tally = Tally(*row or ())
    sql = "SELECT slot, source, day, chances, points FROM points WHERE player = ? AND slot >= ?"
    for slot, source, *earned in await tx.run(sql, player, since - 2):  # a puzzle's can be earlier
        tally.earned[slot, Source(source)] = Earned(*earned)
    sql = "SELECT achievement, day FROM achievements WHERE player = ?"
    tally.achievements.update((number, day) for number, day in await tx.run(sql, player))
    return tally


async def save(tx: Transaction, account: Account, old: Tally, new: Tally) -> None:
    """Store what has changed, and have a table tell of the rarest new achievement."""
    player, guild = account.id, account.guild
    if new == old:
        return
    await tx.insert(
        f"profiles (player, {', '.join(_PROFILE)})",
        [(player, *[getattr(new, column) for column in _PROFILE])],
        f"ON CONFLICT (player) DO UPDATE SET {_replacing(_PROFILE)}",
    )
    rows, gains = [], Counter[int]()
    for (slot, source), earned in new.earned.items() - old.earned.items():
        rows.append((player, slot, source.value, guild, month_of(earned.day), *earned))
        before = old.earned.get((slot, source), Earned(0))
        gains[month_of(earned.day)] += earned.points - before.points
    await tx.insert(
        "points (player, slot, source, guild, month, day, chances, points)",
        rows,
        f"ON CONFLICT (player, slot, source) DO UPDATE SET {_replacing(('chances', 'points'))}",
    )
    await tx.insert(
        "scores (player, month, guild, points)",
        [(player, month, guild, gain) for month, gain in gains.items() if gain],
        "ON CONFLICT (player, month) DO UPDATE SET points = scores.points + excluded.points",
    )
    await tx.insert(
        "achievements (player, guild, achievement, day)",
        [(player, guild, *one) for one in new.achievements.items() - old.achievements.items()],
        "ON CONFLICT (player, achievement) DO UPDATE SET day = excluded.day",
    )
    if rarest := max(new.achievements.keys() - old.achievements.keys(), default=0):
        sql = "UPDATE players SET untold_achievement = ? WHERE id = ? AND untold_achievement < ?"
        await tx.run(sql, rarest, player, rarest)


def _replacing(columns: Collection[str]) -> str:
    return ", ".join(f"{column} = excluded.{column}" for column in columns)


async def rank(tx: Transaction, guild: int, month: int, points: int) -> int:
    sql = f"SELECT COUNT(*) + 1 {_ON_BOARD} AND points > ?"
    return int(await tx.value(sql, guild, month, guild, points))


async def trophies(tx: Transaction, player: int) -> list[tuple[int, int]]:
    sql = "SELECT month, trophy FROM scores WHERE player = ? AND trophy > 0 ORDER BY month DESC"
    return [(month, place) for month, place in await tx.run(sql, player)]


async def has_ungraded(tx: Transaction, guild: int, before: int) -> bool:
    found = await tx.one(
        "SELECT 1 FROM players p JOIN results r ON r.player = p.id AND r.n = p.graded + 1"
        " WHERE p.guild = ? AND p.graded < p.played AND r.at < ? LIMIT 1",
        *(guild, before),
    )
    return bool(found)


async def give_trophies(tx: Transaction, guild: int, month: int, until: int) -> None:
    """Mark the top three of each month from this one to just before `until`. A tie shares one."""
    following = "SELECT MIN(month) FROM scores WHERE guild = ? AND month >= ? AND month < ?"
    while month := await tx.value(following, guild, month, until):
        board = guild, month, guild
        sql = f"SELECT points {_ON_BOARD} ORDER BY points DESC LIMIT 3"
        top = [points for (points,) in await tx.run(sql, *board)]
        await tx.run_many(
            "UPDATE scores SET trophy = ?"
            f" WHERE month = ? AND player IN (SELECT player {_ON_BOARD} AND points = ?)",
            [(top.index(points) + 1, month, *board, points) for points in set(top)],
        )
        month += 1


async def club(tx: Transaction, guild: int) -> Club:
    row = await tx.one(f"SELECT {', '.join(Club._fields)} FROM clubs WHERE guild = ?", guild)
    return Club(*row or ())


async def update_club(tx: Transaction, guild: int, /, **values: int) -> None:
    await tx.insert(
        f"clubs (guild, {', '.join(values)})",
        [(guild, *values.values())],
        f"ON CONFLICT (guild) DO UPDATE SET {_replacing(values)}",
    )


async def erase_server(tx: Transaction, guild: int) -> None:
    await tx.run("DELETE FROM clubs WHERE guild = ?", guild)


async def named(
    tx: Transaction,
    guild: int,
    now: int,
    table: str,
    value: str,
    where: str,
    when: int,
    most: int = 1,
) -> list[Named]:
    """Return who has the highest `value` in a table, of those whom the post may name.

    `when` is the day or month that `where` asks for.
    """
    rows = await tx.run(
        f"SELECT p.name, {value} FROM {table} x {_NAMED} WHERE x.guild = ? AND {where}"
        f" ORDER BY {value} DESC, x.player DESC LIMIT ?",
        *(now, guild, when, most),
    )
    return [Named(*row) for row in rows]


async def may_be_named(tx: Transaction, guild: int, day: int, now: int) -> set[int]:
    """Return those who finished a match on a day, and whom the post may name."""
    sql = f"SELECT x.player FROM points x {_NAMED} WHERE x.guild = ? AND day = ? AND source = ?"
    return {player for (player,) in await tx.run(sql, now, guild, day, Source.MATCH.value)}


async def problems(tx: Transaction) -> list[str]:
    caps, known = {source.value: rate.cap for source, rate in RATES.items()}, list(ACHIEVEMENTS)
    found = [
        f"player {player} has {points} points from {source} in one day, which it cannot give"
        for source, points, player in await tx.run(
            "SELECT source, points, MIN(player) FROM points GROUP BY source, points ORDER BY 1, 2"
        )
        if not 0 <= points <= caps.get(source, -1)
    ]
    for player, month in await tx.run(
        "SELECT player, month FROM (SELECT player, month, points FROM points"
        " UNION ALL SELECT player, month, -points FROM scores) both_sides"
        " GROUP BY player, month HAVING SUM(points) <> 0 ORDER BY 1, 2"
    ):
        when = f"{1970 + month // 12}-{month % 12 + 1:02}"
        found.append(f"player {player}'s score for {when} is not the sum of their points")
    sql = f"SELECT player, achievement FROM achievements WHERE achievement NOT IN ({marks(known)})"
    for player, number in await tx.run(sql, *known):
        found.append(f"player {player} has achievement {number}, which does not exist")
    return found
