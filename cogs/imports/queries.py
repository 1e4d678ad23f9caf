"""Balances from a manager's file, kept from the preview until they are set.

A batch is deleted in the transaction that sets it, so a kill neither loses nor repeats one.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.store import Reason, Transaction, Wallets, servers
from bot.store.shares import Rows

BATCH = 100  # rows in one transaction, which a press may have to wait for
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
    DROPPED = "dropped"


class Balance(NamedTuple):
    user: int
    amount: int
    name: str  # empty if the file has none


class Import(NamedTuple):
    """`until` is when the preview lapses. `applied` counts the balances set so far."""

    id: int
    guild: int
    state: str
    season: int
    until: int
    members: int
    total: str  # in digits, as a sum of 100,000 full wallets outgrows 64 bits
    manager: int | None = None
    applied: int = 0


_COLUMNS = ", ".join(Import._fields)


async def offer(tx: Transaction, new: Import) -> None:
    await tx.insert(f"imports ({_COLUMNS})", [new])


async def add(tx: Transaction, import_id: int, balances: Sequence[Balance]) -> None:
    rows = [(import_id, *balance) for balance in balances]
    await tx.insert("import_rows (import_id, user_id, amount, name)", rows)


async def find(tx: Transaction, import_id: int) -> Import | None:
    row = await tx.one(f"SELECT {_COLUMNS} FROM imports WHERE id = ?", import_id)
    return Import(*row) if row else None


async def kept(tx: Transaction) -> list[Import]:
    """Return every server's imports, newest first. Each is kept for only a few minutes."""
    rows = await tx.run(f"SELECT {_COLUMNS} FROM imports ORDER BY id DESC")
    return [Import(*row) for row in rows]


async def start(tx: Transaction, import_id: int, manager: int) -> None:
    await tx.run(
        "UPDATE imports SET state = ?, manager = ? WHERE id = ?",
        State.RUNNING.value,
        manager,
        import_id,
    )


async def withdraw(tx: Transaction, import_id: int) -> None:
    """Drop a preview, unless it has been confirmed."""
    await _move(tx, import_id, State.OFFERED, State.DROPPED)


async def step(tx: Transaction, wallets: Wallets, import_id: int) -> Import | None:
    """Set a running import's next batch of balances, and return how it stands."""
    found = await find(tx, import_id)
    if not found or found.state != State.RUNNING:
        return found
    if (await servers.load(tx, found.guild)).season != found.season:
        await _move(tx, import_id, State.RUNNING, State.DROPPED)  # a reset came later, so it wins
    elif batch := await _take(tx, import_id, BATCH):
        if tx.DIALECT == "postgresql":
            # A plan made while there were few players reads all of them, and would be kept.
            await tx.run("DISCARD PLANS")
        accounts = await wallets.open_empty(found.guild, {b.user: b.name for b in batch})
        for user, amount, _ in batch:
            if account := accounts.get(user):
                wallets.mint(account, Reason.IMPORT, amount - account.balance, found.manager)
        await tx.run(
            "UPDATE imports SET applied = applied + ? WHERE id = ?", len(accounts), import_id
        )
    else:
        await _move(tx, import_id, State.RUNNING, State.DONE)
    return await find(tx, import_id)


async def drop_rows(tx: Transaction, import_id: int) -> bool:
    """Delete some of the rows of an import that will not run. Say whether more may be left."""
    return len(await _take(tx, import_id, _DROPPED_AT_ONCE)) == _DROPPED_AT_ONCE


async def forget(tx: Transaction, import_id: int) -> None:
    await tx.run("DELETE FROM imports WHERE id = ?", import_id)


async def _take(tx: Transaction, import_id: int, most: int) -> list[Balance]:
    # Given `import_id = ?`, PostgreSQL expects few rows, and sorts them all for every batch.
    found = await tx.run(
        "SELECT import_id, user_id, amount, name FROM import_rows WHERE import_id >= ?"
        f" ORDER BY import_id, user_id LIMIT {most}",
        import_id,
    )
    rows = [row[1:] for row in found if row[0] == import_id]
    if rows:
        await tx.run(
            "DELETE FROM import_rows WHERE import_id = ? AND user_id BETWEEN ? AND ?",
            import_id,
            rows[0][0],
            rows[-1][0],
        )
    return [Balance(*row) for row in rows]


async def _move(tx: Transaction, import_id: int, old: State, new: State) -> None:
    await tx.run(
        "UPDATE imports SET state = ? WHERE id = ? AND state = ?", new.value, import_id, old.value
    )


async def player_rows(tx: Transaction, player: int) -> Rows:
    rows = await tx.run(f"SELECT amount, name {_OF_PLAYER}", player, player)
    waiting = [{"amount": amount, "name": name} for amount, name in rows]
    return {"awaiting_import": waiting} if waiting else {}


async def erase_player(tx: Transaction, player: int) -> None:
    await tx.run(f"DELETE {_OF_PLAYER}", player, player)


async def erase_server(tx: Transaction, guild: int) -> None:
    await tx.run(
        "DELETE FROM import_rows WHERE import_id IN (SELECT id FROM imports WHERE guild = ?)", guild
    )
    await tx.run("DELETE FROM imports WHERE guild = ?", guild)
