"""Where a table in a DM with the bot is shown. The bot can edit no other personal chat."""

from typing import NamedTuple

from bot.store.database import Transaction
from bot.store.places import Address

_KEY = "channel = ? AND table_no = ?"


class Shown(NamedTuple):
    message: int
    locale: str


async def load(tx: Transaction, address: Address) -> Shown | None:
    sql = f"SELECT message, language FROM tables WHERE {_KEY} AND language IS NOT NULL"
    row = await tx.one(sql, address.channel, address.number)
    return Shown(*row) if row else None


async def save(tx: Transaction, address: Address, shown: Shown) -> None:
    await tx.run(f"UPDATE tables SET message = ?, language = ? WHERE {_KEY}", *shown, *address[1:])
