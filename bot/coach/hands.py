"""Every hand of 21 or less, and what each returns from one shoe."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.coach.dealer import Dealer, Floats, Ints, no_natural, stand_returns
from bot.coach.position import VALUES, total_of

Flags = NDArray[np.bool_]

# Moves whose values are this close count as equal, so that a rounding error picks neither.
TIE = 1e-12


class Hands(NamedTuple):
    """One row for each set of cards, shortest first, from the empty hand on.

    `after[row, card - 1]` is the row that a card leads to. One past the last row means bust.
    """

    rows: Mapping[tuple[int, ...], int]
    counts: Ints
    sizes: Ints
    totals: Ints
    soft: Flags
    after: Ints

    def row(self, cards: Iterable[int]) -> int:
        return self.rows[tuple(sorted(cards))]


@cache
def all_hands() -> Hands:
    listed: list[tuple[int, ...]] = [()]
    for hand in listed:
        lowest = hand[-1] if hand else 1
        listed.extend((*hand, card) for card in VALUES[lowest - 1 : 21 - sum(hand)])
    rows = {hand: row for row, hand in enumerate(listed)}
    after = np.full((len(listed), 10), len(listed))
    for row, hand in enumerate(listed):
        for card in VALUES[: 21 - sum(hand)]:
            after[row, card - 1] = rows[tuple(sorted((*hand, card)))]
    counts = np.array([[hand.count(value) for value in VALUES] for hand in listed])
    totals = np.array([total_of(hand) for hand in listed])
    soft = totals != [sum(hand) for hand in listed]
    return Hands(rows, counts, counts.sum(axis=1), totals, soft, after)


@cache
def growing_from(cards: tuple[int, ...]) -> Ints:
    """Return the rows of the hands that hold these cards."""
    hands = all_hands()
    return np.flatnonzero((hands.counts >= hands.counts[hands.row(cards)]).all(axis=1))


class Returns(NamedTuple):
    """By row: the returns of standing, of hitting, and of one card and no more.

    `hits` says where the play behind these figures hits.
    `no_natural` is the chance that the dealer has none.
    """

    stand: Floats
    hit: Floats
    one_card: Floats
    hits: Flags
    no_natural: Floats


def solve(dealer: Dealer, shoe: Ints, rows: Ints, hits: Flags | None = None) -> Returns:
    """Value the hands in `rows`, each taken out of `shoe`, which must be too deep to run out.

    After a hit, play follows `hits` if that is given, and is otherwise the best.
    """
    hands = all_hands()
    left = shoe - hands.counts[rows]
    possible = (left > -1).all(axis=1)
    rows, left = rows[possible], left[possible]
    chances, after = left / left.sum(axis=1, keepdims=True), hands.after[rows]

    stand, hit, one_card, played, no_naturals = np.zeros((5, len(hands.rows) + 1))
    no_naturals[rows] = no_natural(dealer, left)
    stand[rows] = stand_returns(dealer, left, hands.totals[rows])
    one_card[rows] = (chances * stand[after]).sum(axis=1)

    chosen = np.zeros(len(hands.rows), dtype=np.bool_) if hits is None else hits
    # Longest hands first: a hit needs the value of the hands that are one card longer.
    bounds = np.unique(np.searchsorted(hands.sizes[rows], np.arange(23)))
    for end, start in pairwise(bounds[::-1].tolist()):
        layer = rows[start:end]
        hit[layer] = (chances[start:end] * played[after[start:end]]).sum(axis=1)
        if hits is None:
            chosen[layer] = (hit[layer] > stand[layer] + TIE) & (hands.totals[layer] < 21)
        played[layer] = np.where(chosen[layer], hit[layer], stand[layer])
    return Returns(stand, hit, one_card, chosen, no_naturals)


def gains(returns: Returns, row: int, peek: bool) -> dict[str, float]:
    """Return each move's expected gain. With a peek, a dealer's natural counts as no gain."""
    figures = (returns.stand, returns.hit, returns.one_card, returns.no_natural)
    return net_of_stake(*(float(figure[row]) for figure in figures), peek=peek)


def net_of_stake(
    stand: float, hit: float, one_card: float, no_natural: float, *, peek: bool
) -> dict[str, float]:
    at_risk = no_natural if peek else 1.0
    return {
        "stand": stand - at_risk,
        "hit": hit - at_risk,
        "double": 2 * (one_card - at_risk),
        "surrender": no_natural / 2 - at_risk,
    }
