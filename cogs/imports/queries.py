"""An import's own row, the balances that wait to be set, and the changes that Undo takes back."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.engine import chips
from bot.store import Transaction, jobs, servers
from bot.store.database import Row
from bot.store.shares import Rows, StatusButton
from bot.words import msg_in

JOB = "import"
ASK_TO_UNDO = "import-undo-ask"  # a button's action. Its numbers are an Owner and the import's id
_DROPPED_AT_ONCE = 1000
# A file names people by their Discord id, as most of them have no number yet.
_OF_PLAYER = (
    "FROM import_rows WHERE user_id = (SELECT user_id FROM players WHERE id = ?) AND import_id IN"
    " (SELECT i.id FROM imports i JOIN players p ON p.guild = i.guild WHERE p.id = ?)"
)


class State(StrEnum):
    """These words are stored."""

    OFFERED = "offered"
    RUNNING = "running"
    DONE = "done"
    UNDOING = "undoing"
    UNDONE = "undone"
    DROPPED = "dropped"


class Import(NamedTuple):
    """`total` and `shortfall` are in digits, as a sum of 100,000 full wallets outgrows 64 bits."""

    id: int
    guild: int
    state: str
    season: int
    until: int  # when the preview lapses
    members: int
    total: str
    counts_stakes: int  # whether the file's balances include what is on the tables
    manager: int | None = None  # who confirmed it or, later, who undid it
    applied: int = 0  # balances set so far
    undo_until: int = 0  # 0 unless it was confirmed by a release that has Undo
    undone: int = 0  # wallets that Undo has changed so far
    shortfall: str = "0"  # what Undo could not take back

    @property
    def is_under_way(self) -> bool:
        return self.state in (State.RUNNING, State.UNDOING)


_COLUMNS = ", ".join(Import._fields)


async def create(tx: Transaction, new: Import) -> None:
    await tx.insert(f"imports ({_COLUMNS})", [new])


async def find(tx: Transaction, import_id: int) -> Import | None:
    row = await tx.one(f"SELECT {_COLUMNS} FROM imports WHERE id = ?", import_id)
    return Import(*row) if row else None


async def of_server(tx: Transaction, guild: int) -> list[Import]:
    """Return a server's imports: the latest to be confirmed first, then the newest previews."""
    rows = await tx.run(
        f"SELECT {_COLUMNS} FROM imports WHERE guild = ? ORDER BY undo_until DESC, id DESC", guild
    )
    return [Import(*row) for row in rows]


async def undoable(tx: Transaction, guild: int, now: int) -> Import | None:
    """Return the latest import that stands, if it can be undone.

    An earlier one must wait its turn: a later one has already replaced the balances that it set.
    """
    season = (await servers.load(tx, guild)).season
    standing = (one for one in await of_server(tx, guild) if one.state == State.DONE)
    latest = next(standing, None)
    return latest if latest and latest.season == season and latest.undo_until > now else None


async def change(tx: Transaction, import_id: int, **values: object) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    await tx.run(f"UPDATE imports SET {assignments} WHERE id = ?", *values.values(), import_id)


async def look_at(tx: Transaction, one: Import, due: int) -> None:
    """Have an import carried on with, or tidied away, at this time, whatever happens meanwhile."""
    await jobs.add(tx, jobs.Job(one.guild, JOB, one.id, due))


async def forget(tx: Transaction, import_id: int) -> None:
    await tx.run("DELETE FROM imports WHERE id = ?", import_id)


async def add_rows(tx: Transaction, import_id: int, balances: Sequence[Row]) -> None:
    rows = [(import_id, *balance) for balance in balances]
    await tx.insert("import_rows (import_id, user_id, amount, name)", rows)


async def take_rows(tx: Transaction, import_id: int, most: int = _DROPPED_AT_ONCE) -> list[Row]:
    """Delete some of the balances that wait, and return each one's user, amount and name."""
    return await _take(tx, "import_rows", "user_id", "amount, name", import_id, most)


async def add_changes(tx: Transaction, import_id: int, changes: Sequence[Row]) -> None:
    rows = [(import_id, *change) for change in changes]
    await tx.insert("import_changes (import_id, player, amount, opened_wallet)", rows)


async def take_changes(tx: Transaction, import_id: int, most: int = _DROPPED_AT_ONCE) -> list[Row]:
    """Delete some changes, and return each one's player, amount and whether it opened a wallet."""
    return await _take(tx, "import_changes", "player", "amount, opened_wallet", import_id, most)


async def _take(
    tx: Transaction, table: str, key: str, columns: str, import_id: int, most: int
) -> list[Row]:
    # Given `import_id = ?`, PostgreSQL expects few rows, and sorts them all for every batch.
    found = await tx.run(
        f"SELECT import_id, {key}, {columns} FROM {table} WHERE import_id >= ?"
        f" ORDER BY import_id, {key} LIMIT {most}",
        import_id,
    )
    rows = [row[1:] for row in found if row[0] == import_id]
    if rows:
        await tx.run(
            f"DELETE FROM {table} WHERE import_id = ? AND {key} BETWEEN ? AND ?",
            *(import_id, rows[0][0], rows[-1][0]),
        )
    return rows


async def with_wallets(tx: Transaction, guild: int, users: Sequence[int]) -> set[int]:
    """Return those of some users who have a wallet."""
    # One look-up each, by its key alone. Given `user_id IN (...)` or `has_wallet = 1`, PostgreSQL
    # may read the whole server instead.
    rows = await tx.run(
        "SELECT column1, (SELECT has_wallet FROM players WHERE guild = ? AND user_id = column1)"
        f" FROM (VALUES {','.join(['(CAST(? AS BIGINT))'] * len(users))}) wanted",
        guild,
        *users,
    )
    return {user for user, has_wallet in rows if has_wallet}


async def problems(tx: Transaction) -> list[str]:
    """Name anything that Undo would take, or has taken, though no import gave it."""
    unfounded = await tx.run(
        "SELECT import_id, player, amount FROM import_changes c WHERE amount <> 0 AND NOT EXISTS"
        " (SELECT 1 FROM ledger l WHERE l.player = c.player AND reason = 'import'"
        " AND mint = -c.amount AND mint <> 0) ORDER BY 1, 2"
    )
    repeated = await tx.run(
        "SELECT player FROM ledger WHERE mint <> 0 AND reason IN ('import', 'undo') GROUP BY player"
        " HAVING SUM(CASE reason WHEN 'undo' THEN 1 ELSE -1 END) > 0 ORDER BY 1"
    )
    return [
        f"import {number}: its change of {chips(amount)} for player {player} is not in the ledger"
        for number, player, amount in unfounded
    ] + [f"player {player} has had more imports undone than made" for (player,) in repeated]


async def player_rows(tx: Transaction, player: int) -> Rows:
    rows = await tx.run(f"SELECT amount, name {_OF_PLAYER}", player, player)
    waiting = [{"amount": amount, "name": name} for amount, name in rows]
    return {"awaiting_import": waiting} if waiting else {}


async def erase_player(tx: Transaction, player: int) -> None:
    await tx.run(f"DELETE {_OF_PLAYER}", player, player)


async def erase_server(tx: Transaction, guild: int) -> None:
    for table in ("import_rows", "import_changes"):
        await tx.run(
            f"DELETE FROM {table} WHERE import_id IN (SELECT id FROM imports WHERE guild = ?)",
            guild,
        )
    await tx.run("DELETE FROM imports WHERE guild = ?", guild)


async def undo_button(tx: Transaction, guild: int, now: int) -> StatusButton | None:
    latest = await undoable(tx, guild, now)
    return (msg_in("button", "Undo the last import"), ASK_TO_UNDO, latest.id) if latest else None
