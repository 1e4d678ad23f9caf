"""Rows that belong to one player, found by their column `player`.

So a new table with that column is erased and downloaded with the rest, and needs no code for it.
"""

from bot.store import schema
from bot.store.database import Transaction, marks
from bot.store.shares import Rows, shares

# Other players' rounds must still verify, and the ledger must still add up. So these rows stay,
# under a number that no longer leads to anyone.
_KEPT_AT_ERASURE = "ledger", "results"


async def erase(tx: Transaction, player: int) -> None:
    await tx.run("DELETE FROM skills WHERE id = ?", player)
    kept, numbers = [*_KEPT_AT_ERASURE], [player, *await stacks_of(tx, player)]
    for share in shares():
        kept += share.kept_at_erasure
        if share.erase_player:
            await share.erase_player(tx, player)
    for table in _tables(but=kept):
        await tx.run(f"DELETE FROM {table} WHERE player IN ({marks(numbers)})", *numbers)


async def rows(tx: Transaction, player: int) -> Rows:
    """Return a player's rows by table, but for their ledger and rounds, which can be very many."""
    found, numbers = {}, [player, *await stacks_of(tx, player)]
    for table, columns in _tables(but=["ledger", "results"]).items():
        names = ", ".join(columns)
        stored = await tx.run(
            f"SELECT {names} FROM {table} WHERE player IN ({marks(numbers)}) ORDER BY {names}",
            *numbers,
        )
        found[table] = [dict(zip(columns, row, strict=True)) for row in stored]
    for share in shares():
        if share.player_rows:
            found |= await share.player_rows(tx, player)
    return found


async def stacks_of(tx: Transaction, player: int) -> list[int]:
    """Return the accounts that have held a player's free stacks, oldest first."""
    stacks = await tx.run(
        "SELECT id FROM players WHERE owner = ? AND owner <> 0 ORDER BY id", player
    )
    return [stack for (stack,) in stacks]


def _tables(but: list[str]) -> dict[str, list[str]]:
    tables = schema.layout(schema.latest()).tables
    return {
        t: list(columns) for t, columns in tables.items() if "player" in columns and t not in but
    }
