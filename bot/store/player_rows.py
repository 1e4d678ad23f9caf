"""Rows that belong to one player, found by their column `player`.

So a new table with that column is erased and downloaded with the rest, and needs no code for it.
"""

from typing import Any

from bot.store import schema
from bot.store.database import Transaction, marks

# Other players' rounds must still verify, and the ledger and the places in tournaments must still
# add up. So these rows stay, under a number that no longer leads to anyone.
_KEPT_AT_ERASURE = {"ledger", "results", "entries"}
# `/blackjack mydata` writes these in a shape of its own.
_DOWNLOADED_APART = {"ledger", "results", "mistakes"}
# A file that awaits import names people by their Discord id, as most have no number yet.
_AWAITING_IMPORT = (
    "FROM import_rows WHERE user_id = (SELECT user_id FROM players WHERE id = ?) AND import_id IN"
    " (SELECT i.id FROM imports i JOIN players p ON p.guild = i.guild WHERE p.id = ?)"
)


async def erase(tx: Transaction, player: int) -> None:
    await tx.run("DELETE FROM skills WHERE id = ?", player)
    await tx.run(f"DELETE {_AWAITING_IMPORT}", player, player)
    numbers = [player, *await stacks_of(tx, player)]
    for table in _tables(_KEPT_AT_ERASURE):
        await tx.run(f"DELETE FROM {table} WHERE player IN ({marks(numbers)})", *numbers)


async def rows(tx: Transaction, player: int) -> dict[str, list[dict[str, Any]]]:
    """Return a player's rows by table."""
    found, numbers = {}, [player, *await stacks_of(tx, player)]
    for table, columns in _tables(_DOWNLOADED_APART).items():
        names = ", ".join(columns)
        stored = await tx.run(
            f"SELECT {names} FROM {table} WHERE player IN ({marks(numbers)}) ORDER BY {names}",
            *numbers,
        )
        found[table] = [dict(zip(columns, row, strict=True)) for row in stored]
    if awaiting := await tx.run(f"SELECT amount, name {_AWAITING_IMPORT}", player, player):
        found["awaiting_import"] = [{"amount": amount, "name": name} for amount, name in awaiting]
    return found


async def stacks_of(tx: Transaction, player: int) -> list[int]:
    """Return the accounts that have held a player's free stacks, oldest first."""
    stacks = await tx.run(
        "SELECT id FROM players WHERE owner = ? AND owner <> 0 ORDER BY id", player
    )
    return [stack for (stack,) in stacks]


def _tables(but: set[str]) -> dict[str, list[str]]:
    tables = schema.layout(schema.latest()).tables
    return {
        t: list(columns) for t, columns in tables.items() if "player" in columns and t not in but
    }
