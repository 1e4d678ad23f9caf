"""Leaderboards, each read from an index of its own, and the banned, who are on none."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.store.database import Row, Transaction


class Board(StrEnum):
    PROFIT = "profit"
    CHIPS = "chips"
    ACCURACY = "accuracy"


class Standing(NamedTuple):
    rank: int
    player: int
    name: str  # empty for someone whom only an import has named, by their id
    value: int
    user: int


class Standings(NamedTuple):
    rows: list[Standing]
    players: int
    mine: Standing | None


# The column of a board's values, its rows as `table WHERE ...`, and their parameters.
_Source = tuple[str, str, list[int]]

_MOST_ON_PODIUM = 10  # with ties
_WALLETS = "user_id IS NOT NULL AND has_wallet = 1"
_BANNED = "FROM players WHERE guild = ? AND banned = 1"
# The table, its all-time and weekly columns, and the condition of their partial indexes.
_SOURCES = {
    Board.PROFIT: ("players", "profit", "week_profit", "{} IS NOT NULL"),
    Board.CHIPS: ("players", "balance + staked", "week_chips", _WALLETS),
    Board.ACCURACY: ("skills", "accuracy", "week_accuracy", "{} IS NOT NULL"),
}


async def standings(
    tx: Transaction,
    board: Board,
    guild: int,
    season: int,
    week: int | None,
    me: int | None,
    skip: int,
    most: int,
    ended: bool = False,
) -> Standings:
    """Return a page of a board, for all time or for one week. Equal values share a rank.

    With `ended`, it is the week before that one, or else the podium of the season before.
    """
    column, source, scope = (_ended if ended else _current)(board, guild, season, week)
    listed, scope = f"FROM {source} AND id NOT IN (SELECT id {_BANNED})", [*scope, guild]

    async def count(condition: str = "", *values: int) -> int:
        return int(await tx.value(f"SELECT COUNT(*) {listed} {condition}", *scope, *values))

    async def named(rest: str, *values: int) -> Sequence[Row]:
        return await tx.run(
            "SELECT p.id, p.name, b.value, p.user_id"
            f" FROM (SELECT id, {column} AS value {listed} {rest}) b"
            " JOIN players p ON p.id = b.id ORDER BY b.value DESC, p.id DESC",
            *scope,
            *values,
        )

    rows: list[Standing] = []
    page = await named(f"ORDER BY {column} DESC, id DESC LIMIT ? OFFSET ?", most, skip)
    for place, (player, name, value, user) in enumerate(page, start=skip + 1):
        if not rows:
            place -= await count(f"AND {column} = ? AND id > ?", value, player)
        elif value == rows[-1].value:
            place = rows[-1].rank
        rows.append(Standing(place, player, name, value, user))
    for player, name, value, user in await named("AND id = ?", me or 0):
        # Counting each side of the asker gives their rank and the total in one pass of the index.
        above = await count(f"AND {column} > ?", value)
        players = above + await count(f"AND {column} <= ?", value)
        return Standings(rows, players, Standing(above + 1, player, name, value, user))
    return Standings(rows, await count(), None)


async def keep_podiums(tx: Transaction, guild: int, season: int) -> None:
    """Note the top of each all-time board, before a reset ends the season."""
    for board in Board:
        top = await standings(tx, board, guild, season, None, None, 0, _MOST_ON_PODIUM)
        await tx.insert(
            "podiums (player, season, board, guild, value)",
            [(r.player, season, board.value, guild, r.value) for r in top.rows if r.rank <= 3],
        )


def _current(board: Board, guild: int, season: int, week: int | None) -> _Source:
    table, ever, weekly, present = _SOURCES[board]
    column, when, scope = (ever, "", []) if week is None else (weekly, "AND week = ?", [week])
    rows = f"{table} WHERE guild = ? AND season = ? {when} AND {present.format(column)}"
    return column, rows, [guild, season, *scope]


def _ended(board: Board, guild: int, season: int, week: int | None) -> _Source:
    if week is None:
        rows = (
            "SELECT player AS id, value FROM podiums"
            f" WHERE guild = ? AND season = ? AND board = '{board}'"
        )
        return "value", f"({rows}) kept WHERE TRUE", [guild, season - 1]
    # A row moves on to a new week only when it is next used, so some are still in the old one.
    weekly, not_moved, scope = _current(board, guild, season, week - 1)
    rows = (
        f"SELECT id, {weekly} AS value FROM {not_moved} UNION ALL"
        f" SELECT id, last_{weekly} FROM {_SOURCES[board][0]}"
        f" WHERE guild = ? AND season = ? AND week = ? AND last_{weekly} IS NOT NULL"
    )
    return "value", f"({rows}) kept WHERE TRUE", [*scope, guild, season, week]


async def banned(tx: Transaction, guild: int, skip: int, most: int) -> Sequence[Row]:
    """Return the Discord ids and names of banned members, by name."""
    return await tx.run(
        f"SELECT user_id, COALESCE(name, '') {_BANNED} ORDER BY LOWER(name), id LIMIT ? OFFSET ?",
        guild,
        most,
        skip,
    )
