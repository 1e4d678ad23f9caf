"""Where each table is shown, and whether its last step is known to have reached the screen.

Every step marks its table as unshown.
"""

from collections.abc import Mapping
from typing import NamedTuple

from bot.store.database import Transaction
from bot.store.places import Address

_KEY = "channel = ? AND table_no = ?"


async def idle_and_unshown(tx: Transaction) -> list[Address]:
    """Return the unshown tables with nothing at stake. `tables.unfinished` has the others."""
    rows = await tx.run(
        "SELECT guild, channel, table_no FROM tables"
        " WHERE unshown = 1 AND deadline IS NULL AND ping IS NULL"
    )
    return sorted(Address(*row) for row in rows)


async def mark_unshown(tx: Transaction, address: Address) -> None:
    await tx.run(f"UPDATE tables SET unshown = 1 WHERE {_KEY}", *address[1:])


async def mark_shown(tx: Transaction, shown: Mapping[Address, int]) -> None:
    """Unmark the tables that are still at the version that was shown."""
    await tx.run_many(
        f"UPDATE tables SET unshown = 0 WHERE {_KEY} AND version = ?",
        [(address.channel, address.number, version) for address, version in shown.items()],
    )


class Direct(NamedTuple):
    """A table's message in a DM with the bot, which can edit no other personal chat."""

    message: int
    locale: str


async def load_direct(tx: Transaction, address: Address) -> Direct | None:
    sql = f"SELECT message, language FROM tables WHERE {_KEY} AND language IS NOT NULL"
    row = await tx.one(sql, address.channel, address.number)
    return Direct(*row) if row else None


async def save_direct(tx: Transaction, address: Address, shown: Direct) -> None:
    await tx.run(f"UPDATE tables SET message = ?, language = ? WHERE {_KEY}", *shown, *address[1:])


async def save(tx: Transaction, address: Address, message: int | None, ping: int | None) -> None:
    await tx.run(
        f"UPDATE tables SET message = ?, ping = ? WHERE {_KEY}", message, ping, *address[1:]
    )
