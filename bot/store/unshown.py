"""Tables whose last step may not have reached the screen. Every step marks its table as one."""

from collections.abc import Mapping

from bot.store.database import Transaction
from bot.store.places import Address


async def idle_tables(tx: Transaction) -> list[Address]:
    """Return those with nothing at stake. `tables.unfinished` has the others."""
    rows = await tx.run(
        "SELECT guild, channel, table_no FROM tables"
        " WHERE unshown = 1 AND deadline IS NULL AND ping IS NULL"
    )
    return sorted(Address(*row) for row in rows)


async def mark(tx: Transaction, address: Address) -> None:
    await tx.run("UPDATE tables SET unshown = 1 WHERE channel = ? AND table_no = ?", *address[1:])


async def clear(tx: Transaction, shown: Mapping[Address, int]) -> None:
    """Unmark the tables that are still at the version that was shown."""
    await tx.run_many(
        "UPDATE tables SET unshown = 0 WHERE channel = ? AND table_no = ? AND version = ?",
        [(address.channel, address.number, version) for address, version in shown.items()],
    )
