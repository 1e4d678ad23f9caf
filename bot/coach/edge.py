"""The house edge off the top of a shoe, as a fraction of the initial bet.

The shoe is fresh unless its cards are given. They must then add up to `LEAST_TOTAL` or more.
"""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from bot.coach.hands import Returns, all_hands
from bot.coach.openings import Opening, best_openings, openings, solved
from bot.coach.position import VALUES, Counts, full_shoe
from bot.coach.splits import Plan, moves_after_split
from bot.coach.strategy import chart_move
from bot.engine import Rules
from bot.engine.rules import NATURAL_PAYS
from bot.engine.shoe import CARDS
from bot.engine.side_bets import SIDE_BETS

LEAST_TOTAL = 100  # with aces as 1. From less, one hand and the dealer could empty the shoe


def house_edge(rules: Rules, shoe: Counts | None = None) -> float:
    """Return the edge against a player who makes the best move for the very cards held."""
    dealt = (
        [o for up in VALUES if shoe[up - 1] for o in openings(rules, shoe, up)]
        if shoe
        else best_openings(rules)
    )
    return _edge(rules, dealt, lambda opening: max(opening.values.values()))


def chart_edge(rules: Rules, shoe: Counts | None = None) -> float:
    """Return the edge against a player who follows the basic-strategy chart for these rules."""
    shoe = shoe or full_shoe(rules.decks)
    dealt = [opening for up in VALUES if shoe[up - 1] for opening in _charted(rules, shoe, up)]
    return _edge(rules, dealt, lambda o: o.values[chart_move(rules, o.hand, o.upcard, o.values)])


@cache
def side_bet_edge(key: str, decks: int) -> float:
    """Return a side bet's edge, by counting every deal of two cards and an upcard."""
    deals = returned = 0
    for first, second in combinations_with_replacement(CARDS, 2):
        hands = decks * (decks - 1 if first is second else 2 * decks)
        for upcard in CARDS:
            ways = hands * (decks - (upcard is first) - (upcard is second))
            deals += ways
            if line := SIDE_BETS[key].judge(first, second, upcard):
                returned += ways * (line.pays + 1)
    return (deals - returned) / deals


def _edge(rules: Rules, dealt: Iterable[Opening], value: Callable[[Opening], float]) -> float:
    won, per = NATURAL_PAYS[rules.blackjack_pays]
    return -sum(
        opening.chance * (value(opening) if opening.values else opening.no_natural * won / per)
        for opening in dealt
    )


def _charted(rules: Rules, shoe: Counts, upcard: int) -> Iterable[Opening]:
    hits = np.array(
        [
            len(hand) > 1 and chart_move(rules, hand, upcard, ("hit", "stand")) == "hit"
            for hand in all_hands().rows
        ]
    )

    def plan(card: int, _: Returns) -> Plan:
        first_moves = (
            chart_move(rules, (card, second), upcard, moves_after_split(rules, card, second))
            for second in VALUES
        )
        return Plan(tuple(first_moves), hits)

    return openings(rules, shoe, upcard, solved(rules, shoe, upcard, hits), plan)
