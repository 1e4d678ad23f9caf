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
) -> Standings:
    """Return a page of a board, for all time or for one week. Equal values share a rank."""
    table, ever, weekly, present = _SOURCES[board]
    column = ever if week is None else weekly
    scope = [guild, season, guild] if week is None else [guild, season, week, guild]
    listed = (
        f"FROM {table} WHERE guild = ? AND season = ? {'' if week is None else 'AND week = ?'}"
        f" AND {present.format(column)} AND id NOT IN (SELECT id {_BANNED})"
    )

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


async def banned(tx: Transaction, guild: int, skip: int, most: int) -> Sequence[Row]:
    """Return the Discord ids and names of banned members, by name."""
    return await tx.run(
        f"SELECT user_id, COALESCE(name, '') {_BANNED} ORDER BY LOWER(name), id LIMIT ? OFFSET ?",
        guild,
        most,
        skip,
    )
