"""Showing a round's end in two steps: the last move, and a moment later the dealer's cards.

Only the picture waits. The whole outcome is saved before the first step is drawn.
"""

from copy import copy

from bot.cards import Hand
from bot.casino.tables.live_table import LiveTable
from bot.engine import CHIP, Phase, Round, Table

SECONDS = 1.5


def is_lone_all_in(live: LiveTable) -> bool:
    """Say whether a finished round had one player, who staked their last whole chip and stood."""
    round_ = live.state.round
    if not round_ or len(round_.boxes) != 1:
        return False
    (box,) = round_.boxes
    is_all_in = live.players[box.player].balance - (box.returned or 0) < CHIP
    return is_all_in and not all(hand.score.is_bust for hand in box.hands)


def before_the_dealer(live: LiveTable, before: Table) -> LiveTable:
    """Return a copy of a table to draw, as it was just before the dealer played.

    `before` is its state before the step that ended the round. The copy has that version, so the
    result does not count as shown. Once play has gone on, the table is returned as it is.
    """
    table, round_ = live.state, live.state.round
    if not round_ or table.live or table.bets:
        return live
    shown = copy(live)
    shown.state = table._replace(version=before.version, live=_unpaid(round_))
    shown.players = dict(live.players)
    for box in round_.boxes:
        player = live.players[box.player]
        balance = max(player.balance - (box.returned or 0), 0)
        shown.players[box.player] = player._replace(balance=balance, free=None)
    return shown


def _unpaid(round_: Round) -> Round:
    upcard, *rest = round_.dealer
    hole = rest.pop(0) if round_.rules.peek else None
    undealt = round_._replace(
        phase=Phase.PAYING,
        shoe=round_.opening_shoe,
        drawn=(),
        boxes=tuple([box._replace(returned=None) for box in round_.boxes]),
        dealer=Hand((upcard,)),
        hole=hole,
    )
    # The count of cards left would tell how many the dealer drew.
    return undealt.take(*round_.drawn[: len(round_.drawn) - len(rest)])
