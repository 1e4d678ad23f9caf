"""An import's own row, and the file and balances that are kept with it while it waits."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.store import Transaction, jobs, servers
from bot.store.database import Row

JOB = "import"
_DROPPED_AT_ONCE = 1000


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
    upload: int  # 0 once its file is no longer kept
    choices: str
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


async def add_part(tx: Transaction, upload: int, part: int, data: bytes) -> None:
    await tx.insert("import_files (upload, part, data)", [(upload, part, b64encode(data).decode())])


async def read_part(tx: Transaction, upload: int, part: int) -> bytes:
    sql = "SELECT data FROM import_files WHERE upload = ? AND part = ?"
    return b64decode(await tx.value(sql, upload, part) or "")


async def drop_part(tx: Transaction, upload: int) -> bool:
    """Delete one part of a file. False: none was left."""
    part = await tx.value("SELECT MAX(part) FROM import_files WHERE upload = ?", upload)
    await tx.run("DELETE FROM import_files WHERE upload = ? AND part = ?", upload, part)
    return part is not None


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
