"""Reading a wallet's entries in the ledger."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from bot.store.database import Database, Transaction

_CHUNK = 200


class Entry(NamedTuple):
    """One change of a wallet. `other` is the giver, receiver or manager."""

    id: int
    at: int
    reason: str
    amount: int
    balance: int
    channel: int | None
    table: int | None
    round: int | None
    other: int | None
    other_name: str | None
    escrow: int  # what it put on a table or, if negative, took off one


async def entries(tx: Transaction, player: int, before: int | None, most: int) -> list[Entry]:
    """Return a player's entries older than entry `before`, newest first."""
    rows = await tx.run(
        "SELECT l.id, at, reason, wallet, l.balance, channel, table_no, round, other, o.name,"
        " escrow FROM ledger l LEFT JOIN players o ON o.id = l.other"
        " WHERE player = ? AND l.id < ? ORDER BY l.id DESC LIMIT ?",
        player,
        before or 2**63 - 1,
        most,
    )
    return [Entry(*row) for row in rows]


async def whole(database: Database, player: int) -> AsyncIterator[Entry]:
    """Yield every entry, newest first, reading few at a time to leave the bot responsive."""
    before = None
    while some := await database.read(entries, player, before, _CHUNK):
        for entry in some:
            yield entry
        before = some[-1].id


async def gifts_since(tx: Transaction, player: int, since: int) -> list[tuple[int, int]]:
    """Return the time and amount of each gift that a player has made since then, newest first.

    A gift is left out if its chips are gone: its receiver was erased, having passed nothing on.
    An ante that was lost in a match is a gift too.
    """
    rows = await tx.run(
        "SELECT g.at, g.wallet FROM ledger g JOIN players receiver ON receiver.id = g.other"
        " WHERE g.reason = 'gave' AND g.player = ? AND g.at > ? AND (receiver.user_id IS NOT NULL"
        " OR EXISTS (SELECT 1 FROM ledger later"
        "  WHERE later.reason = 'gave' AND later.player = g.other AND later.at >= g.at))"
        " UNION ALL SELECT at, -house FROM ledger"
        " WHERE reason = 'pot' AND player = ? AND at > ? AND house > 0 ORDER BY 1 DESC",
        *(player, since) * 2,
    )
    return [(at, -amount) for at, amount in rows]
