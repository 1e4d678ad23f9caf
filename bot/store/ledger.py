"""Reading the ledger, and what events mean for it."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.engine import events
from bot.engine.events import Event
from bot.engine.table import Table
from bot.store.books import Movement, Reason
from bot.store.database import Transaction


class Entry(NamedTuple):
    """A movement as its wallet saw it. `other` is the giver, receiver or manager."""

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


def movements(before: Table, happened: Iterable[Event]) -> list[Movement]:
    """Return the chips that these events move at a table."""
    moved = []
    playing, coming = before.seal.round, before.next_seal.round
    for event in happened:
        if isinstance(event, events.Moved):
            if stake := event.stake:
                moved.append(Movement(event.player, playing, Reason(event.move), -stake, stake))
        elif isinstance(event, events.Settled):
            paid = event.returned, -event.staked
            moved.append(Movement(event.player, playing, Reason.SETTLE, *paid))
        elif isinstance(event, events.BetPlaced):
            total = event.bet.total
            moved.append(Movement(event.bet.player, coming, Reason.BET, -total, total))
        elif isinstance(event, events.Committed):
            playing, coming = coming, event.round
        elif isinstance(event, events.BetRefunded):
            moved.append(Movement(event.player, coming, Reason.REFUND, event.amount, -event.amount))
    return moved


async def entries(tx: Transaction, player: int, before: int | None, most: int) -> list[Entry]:
    """Return a player's entries older than entry `before`, newest first."""
    rows = await tx.run(
        "SELECT l.id, at, reason, wallet, l.balance, channel, table_no, round, other, o.name"
        " FROM ledger l LEFT JOIN players o ON o.id = l.other"
        " WHERE player = ? AND l.id < ? ORDER BY l.id DESC LIMIT ?",
        player,
        before or 2**63 - 1,
        most,
    )
    return [Entry(*row) for row in rows]


async def page(tx: Transaction, player: int, skip: int, most: int) -> list[Entry]:
    first = await tx.value(
        "SELECT id FROM ledger WHERE player = ? ORDER BY id DESC LIMIT 1 OFFSET ?", player, skip
    )
    return await entries(tx, player, first + 1, most) if first else []


async def gifts_since(tx: Transaction, player: int, since: int) -> tuple[int, int]:
    """Return how much a player has given away since then, and when they last gave."""
    rows = await tx.run(
        "SELECT wallet, at FROM ledger WHERE reason = 'gave' AND player = ? AND at > ?",
        player,
        since,
    )
    return -sum(amount for amount, _ in rows), max((at for _, at in rows), default=0)
