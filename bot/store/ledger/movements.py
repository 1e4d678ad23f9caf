"""Why chips move, and which movements a table's events call for."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from bot.engine import Table, events
from bot.engine.events import Event


class Reason(StrEnum):
    """Why chips moved. These words are stored."""

    START = "start"
    DAILY = "daily"
    RESCUE = "rescue"
    GRANT = "grant"
    TAKE = "take"
    IMPORT = "import"
    UNDO = "undo"  # of an import
    RESET = "reset"
    ERASE = "erase"
    GAVE = "gave"
    GIFT = "gift"
    BET = "bet"
    DOUBLE = "double"
    SPLIT = "split"
    INSURE = "insure"
    REFUND = "refund"
    SETTLE = "settle"
    RELEASE = "release"
    RESTORE = "restore"
    STACK = "stack"
    PRIZE = "prize"
    ANTE = "ante"
    ANTE_BACK = "ante_back"
    POT = "pot"  # one entry for each ante in a match's pot, whether its player won or not
    SHOP = "shop"
    SHOP_BACK = "shop_back"  # Discord did not give a role that was paid for


ANTE_REASONS = Reason.ANTE, Reason.ANTE_BACK, Reason.POT


class Movement(NamedTuple):
    """Chips that a round moves between a wallet, its table's escrow and the house."""

    player: int
    round: int
    reason: Reason
    wallet: int
    escrow: int


def movements_of(before: Table, happened: Iterable[Event]) -> list[Movement]:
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
            coming = event.round
        elif isinstance(event, events.Dealt):
            playing, coming = event.round, event.round + 1
        elif isinstance(event, events.BetRefunded):
            moved.append(Movement(event.player, coming, Reason.REFUND, event.amount, -event.amount))
        elif isinstance(event, events.Voided):
            reason = Reason.RESTORE if isinstance(event, events.Restored) else Reason.REFUND
            for refund in event.refunds:
                round_ = playing if before.live and before.live.box(refund.player) else coming
                back = refund.amount, -refund.amount
                moved.append(Movement(refund.player, round_, reason, *back))
    return moved
