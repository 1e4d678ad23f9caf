"""Rows that belong to one player, found by their column `player`.

So a new table with that column is erased and downloaded with the rest, and needs no code for it.
"""

from typing import Any

from bot.store import schema
from bot.store.database import Transaction

# Other players' rounds must still verify and the ledger must still balance, so these rows stay,
# under a number that no longer leads to anyone.
_KEPT_AT_ERASURE = {"ledger", "results"}
# `/blackjack mydata` writes these in a shape of its own.
_DOWNLOADED_APART = {"ledger", "results", "mistakes"}


async def erase(tx: Transaction, player: int) -> None:
    await tx.run("DELETE FROM skills WHERE id = ?", player)
    for table in _tables(_KEPT_AT_ERASURE):
        await tx.run(f"DELETE FROM {table} WHERE player = ?", player)


async def rows(tx: Transaction, player: int) -> dict[str, list[dict[str, Any]]]:
    """Return a player's rows by table."""
    found = {}
    for table, columns in _tables(_DOWNLOADED_APART).items():
        names = ", ".join(columns)
        stored = await tx.run(
            f"SELECT {names} FROM {table} WHERE player = ? ORDER BY {names}", player
        )
        found[table] = [dict(zip(columns, row, strict=True)) for row in stored]
    return found


def _tables(but: set[str]) -> dict[str, list[str]]:
    tables = schema.layout(schema.latest()).tables
    return {
        t: list(columns) for t, columns in tables.items() if "player" in columns and t not in but
    }
