"""Freeing the seat of a player who is banned or on a break, where that failed at the time.

A kill or a failed commit can come between saving the ban and freeing the seat. The table is loaded
again after either, so loading looks for such seats.
"""

from bot.engine import commands
from bot.engine.decide import Decision, decide
from bot.engine.fairness import Chance
from bot.engine.table import Table
from bot.store import tables
from bot.store.database import Transaction
from bot.store.ledger.wallets import Wallets
from bot.store.tables import Address, Stored


async def load(tx: Transaction, address: Address, now: int) -> tuple[Stored, list[int]]:
    """Return a table, and the barred players who have an undealt bet or an idle seat."""
    stored, wallets = await tables.load(tx, address, now), Wallets(tx, now)
    playing = stored.state.live
    seats = [
        s for s in stored.state.seated(now) if s.bet or not (playing and playing.box(s.player))
    ]
    await wallets.load([seat.player for seat in seats])
    barred = [a.id for a in wallets.accounts.values() if a.banned or a.break_until > now]
    return stored, sorted(barred)


def turn_away(table: Table, players: list[int], now: int, chance: Chance) -> Decision:
    """Start the clocks again, refund these players and free their seats."""
    events, table = decide(table, commands.Resume(), now, chance)
    for player in players:
        if table.seat(player, now):  # an idle seat may have lapsed just now
            left, table = decide(table, commands.Leave(player, keep_hand=True), now, chance)
            events += left
    return Decision(events, table)
