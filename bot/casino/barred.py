"""Bets that outlived their player's ban or break, because a kill or a failed commit came between.

Either one makes a table load again, so that is when they are looked for.
"""

from functools import reduce

from bot.engine import commands
from bot.engine.bets import Bet
from bot.engine.decide import Decision, decide
from bot.engine.events import BetRefunded
from bot.engine.fairness import Chance
from bot.engine.table import Table, evolve
from bot.store import tables
from bot.store.books import Books
from bot.store.database import Transaction
from bot.store.tables import Address, Stored


async def load(tx: Transaction, address: Address, now: int) -> tuple[Stored, list[Bet]]:
    """Return a table, and those of its undealt bets whose players are barred."""
    stored, books = await tables.load(tx, address, now), Books(tx, now)
    await books.load([bet.player for bet in stored.state.bets])
    barred = {a.id for a in books.accounts.values() if a.banned or a.break_until > now}
    return stored, [bet for bet in stored.state.bets if bet.player in barred]


def turn_away(table: Table, bets: list[Bet], now: int, chance: Chance) -> Decision:
    """Start the clocks again, refund these bets and free their seats."""
    events, table = decide(table, commands.Resume(), now, chance)
    # Every refund comes first, because one player's leaving can be what deals the rest in.
    refunds = tuple(BetRefunded(bet.player, bet.total) for bet in bets)
    events, table = events + refunds, reduce(evolve, refunds, table)
    for bet in bets:
        if table.seat(bet.player, now):
            left, table = decide(table, commands.Leave(bet.player, keep_hand=True), now, chance)
            events += left
    return Decision(events, table)
