"""Leaderboards, each read from an index of its own. The banned are on none."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import product
from typing import NamedTuple

from bot.store import Transaction, servers
from bot.store.account import week_of
from bot.store.database import Row
from bot.store.days import Calendar


class Board(StrEnum):
    PROFIT = "profit"
    CHIPS = "chips"
    ACCURACY = "accuracy"
    POINTS = "points"


BOARDS = list(Board)  # button ids hold an index into this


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


_TOP = 10  # rows that are read of each board, to find its leaders or its podium with any ties
_WALLETS = "user_id IS NOT NULL AND has_wallet = 1"
_BANNED = "SELECT id FROM players WHERE guild = ? AND banned = 1"
_OWN_CHIPS = (  # without gifts and pots, in the very words of its index
    "(CASE WHEN received <= 0 THEN balance + staked"
    " WHEN received < balance + staked THEN balance + staked - received ELSE 0 END)"
)
# The table, its all-time and weekly columns, and the condition of their partial indexes.
_SOURCES = {
    Board.PROFIT: ("players", "profit", "week_profit", "{} IS NOT NULL"),
    Board.CHIPS: ("players", _OWN_CHIPS, "week_chips", _WALLETS),
    Board.ACCURACY: ("skills", "accuracy", "week_accuracy", "{} IS NOT NULL"),
}


class Query(NamedTuple):
    """A board in SQL. `rows` is `table WHERE ...`, and `column` holds their values."""

    guild: int
    column: str
    rows: str
    parameters: list[int]

    @property
    def listed(self) -> str:
        return f"FROM {self.rows} AND id NOT IN ({_BANNED})"

    async def how_many(self, tx: Transaction, condition: str = "", *values: int) -> int:
        sql = f"SELECT COUNT(*) {self.listed} {condition}"
        return int(await tx.value(sql, *self.parameters, self.guild, *values))

    async def named(self, tx: Transaction, rest: str, *values: int) -> Sequence[Row]:
        return await tx.run(
            "SELECT p.id, p.name, b.value, p.user_id"
            f" FROM (SELECT id, {self.column} AS value {self.listed} {rest}) b"
            " JOIN players p ON p.id = b.id ORDER BY b.value DESC, p.id DESC",
            *self.parameters,
            self.guild,
            *values,
        )

    async def page(self, tx: Transaction, skip: int, most: int) -> list[Standing]:
        rows: list[Standing] = []
        order = f"ORDER BY {self.column} DESC, id DESC LIMIT ? OFFSET ?"
        found = await self.named(tx, order, most, skip)
        for place, (player, name, value, user) in enumerate(found, start=skip + 1):
            if rows and value == rows[-1].value:
                place = rows[-1].rank
            elif skip and not rows:  # the first row may tie with some on earlier pages
                place -= await self.how_many(tx, f"AND {self.column} = ? AND id > ?", value, player)
            rows.append(Standing(place, player, name, value, user))
        return rows


def of_points(guild: int, month: int) -> Query:
    rows = "SELECT player AS id, points FROM scores WHERE guild = ? AND month = ?"
    return Query(guild, "points", f"({rows}) kept WHERE TRUE", [guild, month])


async def standings(
    tx: Transaction, query: Query, me: int | None, skip: int, most: int
) -> Standings:
    """Return a page of a board. Equal values share a rank."""
    rows = await query.page(tx, skip, most)
    mine = await query.named(tx, "AND id = ?", me) if me else []
    if not mine:
        return Standings(rows, await query.how_many(tx), None)
    player, name, value, user = mine[0]
    # Counting each side of the asker gives their rank and the total in one pass of the index.
    above = await query.how_many(tx, f"AND {query.column} > ?", value)
    players = above + await query.how_many(tx, f"AND {query.column} <= ?", value)
    return Standings(rows, players, Standing(above + 1, player, name, value, user))


async def leaders(tx: Transaction, guild: int, now: int) -> list[tuple[int, str]]:
    """Return who is at the top of any board, current or ended. The highest ranks come first."""
    server = await servers.load(tx, guild)
    month = Calendar(server.settings.zone).month(now)
    boards = [of_points(guild, month), of_points(guild, month - 1)]
    for board, week, query in product(_SOURCES, (None, week_of(now)), (current, ended)):
        boards.append(query(board, guild, server.season, week))
    rows = [row for query in boards for row in await query.page(tx, 0, _TOP)]
    return list(dict.fromkeys((row.user, row.name or "") for row in sorted(rows)))


async def keep_podiums(tx: Transaction, guild: int, season: int) -> None:
    """Note the top of each all-time board, before a reset ends the season."""
    for board in _SOURCES:
        top = await current(board, guild, season, None).page(tx, 0, _TOP)
        await tx.insert(
            "podiums (player, season, board, guild, value)",
            [(r.player, season, board.value, guild, r.value) for r in top if r.rank <= 3],
        )


def current(board: Board, guild: int, season: int, week: int | None) -> Query:
    """Return a board for all time, or for one week."""
    table, ever, weekly, present = _SOURCES[board]
    column, when, weeks = (ever, "", []) if week is None else (weekly, "AND week = ?", [week])
    rows = f"{table} WHERE guild = ? AND season = ? {when} AND {present.format(column)}"
    return Query(guild, column, rows, [guild, season, *weeks])


def ended(board: Board, guild: int, season: int, week: int | None) -> Query:
    """Return the week before this one or, with no week, the podium of the season before."""
    if week is None:
        rows = (
            "SELECT player AS id, value FROM podiums"
            f" WHERE guild = ? AND season = ? AND board = '{board}'"
        )
        parameters = [guild, season - 1]
    else:
        # A row moves on to a new week only when it is next used, so some are still in the old one.
        old = current(board, guild, season, week - 1)
        rows = (
            f"SELECT id, {old.column} AS value FROM {old.rows} UNION ALL"
            f" SELECT id, last_{old.column} FROM {_SOURCES[board][0]}"
            f" WHERE guild = ? AND season = ? AND week = ? AND last_{old.column} IS NOT NULL"
        )
        parameters = [*old.parameters, guild, season, week]
    return Query(guild, "value", f"({rows}) kept WHERE TRUE", parameters)
