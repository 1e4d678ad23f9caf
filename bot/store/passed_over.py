"""Noting, with a move, whether its player could have paid for a dearer one.

A wallet can change mid-round, by a gift or at another table, so grading cannot work that out later.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.engine import Table
from bot.engine.events import Event, Moved
from bot.engine.hands import price
from bot.engine.round import legal_moves


class PassedOver(NamedTuple):
    """A player made a free `move`, where another would have cost `price`."""

    move: Moved
    price: int

    def noted(self, events: Sequence[Event], balance: int) -> list[Event]:
        """Return the step's events as they are to be stored."""
        move = replace(self.move, could_pay=balance >= self.price)
        return [move if event is self.move else event for event in events]


def passed_over(before: Table, events: Sequence[Event]) -> PassedOver | None:
    move = next((event for event in events if isinstance(event, Moved)), None)
    if not (move and before.live) or move.forced or move.stake:
        return None
    box = before.live.box(move.player)
    assert box
    dearest = max(price(legal, box.bet.main) for legal in legal_moves(before.live, box))
    return PassedOver(move, dearest) if dearest else None
