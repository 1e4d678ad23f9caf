"""The value of a split, with exact card removal.

Each hand is played by a plan that looks at its own cards alone, and a pair is split again whenever
the rules allow. Cards that such a plan draws for one hand do not change the others' expectation.
Only the second cards matter, as they decide how many hands there are; and "this card was not of
the pair" is "any card" less "a card of the pair". So the whole split is a weighted sum of what one
hand gains with 0 to 4 more of the pair's cards gone.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from bot.coach.dealer import Dealer, Ints
from bot.coach.hands import TIE, Flags, Returns, all_hands, gains, solve
from bot.coach.position import MOVES, VALUES, open_moves
from bot.engine import Rules


class Plan(NamedTuple):
    """How a split hand is played: a move for each second card, then where to hit."""

    first_moves: tuple[str, ...]
    hits: Flags


def moves_after_split(rules: Rules, card: int, second: int) -> frozenset[str]:
    """Return what a split hand of two cards may do, apart from splitting again."""
    return open_moves(rules, (card, second), hands=2) - {"split"}


def most_hands(rules: Rules, card: int, hands: int = 1) -> int:
    """Return how many hands a pair can become, when its bet is already `hands` hands."""
    limit = 2
    while "split" in open_moves(rules, (card, card), hands + limit - 1):
        limit += 1
    return limit


def most_resplit_cards(limit: int) -> int:
    """Return how many further cards of the pair `split_gain` may take out of the shoe."""
    return max(gone for gone, _ in _weights(limit))


def unsplit_plan(rules: Rules, card: int, returns: Returns) -> Plan:
    """Return the plan that plays each split hand as the same cards are best played unsplit."""
    first_moves = []
    for second in VALUES:
        values = gains(returns, all_hands().row((card, second)), rules.peek)
        allowed = sorted(moves_after_split(rules, card, second), key=MOVES.index)
        best = max(values[move] for move in allowed)
        first_moves.append(next(move for move in allowed if values[move] >= best - TIE))
    return Plan(tuple(first_moves), returns.hits)


def split_gain(
    dealer: Dealer, unseen: Ints, card: int, plan: Plan, *, limit: int, peek: bool
) -> float:
    """Return the gain, as `gains` counts it, of splitting `card`s into at most `limit` hands."""
    starts = all_hands().after[all_hands().row([card])]
    rows = _reached(starts, plan)
    one = np.eye(10, dtype=np.intp)[card - 1]
    weights = _weights(limit)
    gain, chance_gone = 0.0, 1.0
    for gone in range(min(most_resplit_cards(limit), int(unseen[card - 1])) + 1):
        left = unseen - gone * one
        chances = left / left.sum()
        returns = solve(dealer, left + one, rows, plan.hits)
        each = chances * [
            gains(returns, row, peek)[move]
            for row, move in zip(starts, plan.first_moves, strict=True)
        ]
        any_second, no_pair = each.sum(), each.sum() - each[card - 1]
        gain += chance_gone * (weights[gone, True] * any_second + weights[gone, False] * no_pair)
        chance_gone *= chances[card - 1]
    return float(gain)


def _reached(starts: Ints, plan: Plan) -> Ints:
    """Return the rows of the hands that the plan can come to hold."""
    hands = all_hands()
    moves = np.array(plan.first_moves)
    reached = [starts, hands.after[starts[moves == "double"]].ravel()]
    hitting = starts[moves == "hit"]
    while len(hitting):
        drawn = np.unique(hands.after[hitting])
        drawn = drawn[drawn < len(hands.rows)]
        reached.append(drawn)
        hitting = drawn[plan.hits[drawn]]
    rows = np.unique(np.concatenate(reached))
    return rows[rows < len(hands.rows)]


@cache
def _weights(limit: int) -> Counter[tuple[int, bool]]:
    """Return the weights of the sum that this module's docstring describes.

    A key is how many more of the pair's cards are gone, and whether the hand may draw one itself.
    """
    weights: Counter[tuple[int, bool]] = Counter()
    for pairs, others in _second_cards(limit, 0, 0):
        waiting = 2 + pairs - others
        for may_pair, hands, besides in ((True, waiting, others), (False, others, others - 1)):
            for swapped in range(besides + 1 if hands else 0):
                weights[pairs + swapped, may_pair] += (
                    hands * (-1) ** swapped * comb(besides, swapped)
                )
    return weights


def _second_cards(limit: int, pairs: int, others: int) -> Iterator[tuple[int, int]]:
    """Yield each run of second cards, as (pair cards, others), until splitting is over."""
    if 2 + pairs in (limit, others):
        yield pairs, others
    else:
        yield from _second_cards(limit, pairs + 1, others)
        yield from _second_cards(limit, pairs, others + 1)
