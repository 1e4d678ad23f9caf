"""What standing returns against the dealer, for many shoes at once.

A *return* is what comes back per chip staked: 2 for a win, 1 for a push, and 0 for a loss or a
dealer's natural. Returns are the same with and without a peek, which only decides whether the
stake is at risk against a natural; and a bust hand returns 0 whatever the dealer holds.

The chance of drawing given cards does not depend on their order. So the sets of cards on which a
dealer can stop are listed once, each with its number of orders, and a shoe only supplies factors.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.coach.position import VALUES, best_total

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

# A finish's cards are split in two: aces to threes (low) and the rest (high). Each half has only a
# few hundred different patterns, so its chance is worked out once and shared between finishes.
_LOW = 3
# This many products at a time stay in the processor's cache.
_BATCH = 50_000


class Dealer(NamedTuple):
    """The dealer's cards so far. `size` stops counting at 3, when a natural is out of reach."""

    hits_soft_17: bool
    hard: int = 0
    has_ace: bool = False
    size: int = 0

    def take(self, card: int) -> "Dealer":
        has_ace = self.has_ace or card == 1
        return Dealer(self.hits_soft_17, self.hard + card, has_ace, min(self.size + 1, 3))

    @property
    def total(self) -> int:
        return best_total(self.hard, self.has_ace)

    @property
    def natural(self) -> bool:
        return self.size == 2 and self.total == 21

    @property
    def draws(self) -> bool:
        return self.total < 17 or (self.hits_soft_17 and self.total == 17 and self.hard == 7)


def no_natural(dealer: Dealer, shoes: Ints) -> Floats:
    """Return, for each shoe, the chance that the dealer has no natural."""
    if dealer.size == 1 and dealer.hard in (1, 10):
        chance: Floats = 1 - shoes[:, 10 - dealer.hard] / shoes.sum(axis=1)
        return chance
    return np.full(len(shoes), 0.0 if dealer.natural else 1.0)


def stand_returns(dealer: Dealer, shoes: Ints, totals: Ints) -> Floats:
    """Return what each total returns when the dealer draws from the shoe in the same row.

    No shoe may be so short that the dealer could empty it and need another card.
    """
    # Begin as if every hand won, so that the dealer's many ways to bust need no listing.
    returns = 2 * no_natural(dealer, shoes)
    finishes = _finishes(dealer)
    if finishes is not None:
        lost = 1 + np.sign(finishes.group_totals[:, None] - totals)  # 2 if beaten, 1 for a push
        returns -= (lost * _group_chances(finishes, shoes)).sum(axis=0)
    return returns


class _Finishes(NamedTuple):
    """The sets of cards that leave the dealer on 17 to 21, grouped by total and size."""

    orders: Floats
    low_patterns: Ints
    low: Ints
    high_patterns: Ints
    high: Ints
    group_starts: Ints
    group_totals: Ints
    group_sizes: Ints


@cache
def _finishes(dealer: Dealer) -> _Finishes | None:
    found: Counter[tuple[int, int, tuple[int, ...]]] = Counter()
    layer: Counter[tuple[Dealer, tuple[int, ...]]] = Counter({(dealer, ()): 1})
    while layer:
        previous, layer = layer, Counter()
        for (held, drawn), orders in previous.items():
            if held.draws:
                for card in VALUES[: 21 - held.hard]:
                    layer[held.take(card), tuple(sorted((*drawn, card)))] += orders
            elif held.total <= 21 and not held.natural:
                found[held.total, len(drawn), drawn] += orders
    if not found:
        return None
    keys = sorted(found)
    counts = np.array([[drawn.count(value) for value in VALUES] for _, _, drawn in keys])
    groups, starts = np.unique([key[:2] for key in keys], axis=0, return_index=True)
    low_patterns, low = np.unique(counts[:, :_LOW], axis=0, return_inverse=True)
    high_patterns, high = np.unique(counts[:, _LOW:], axis=0, return_inverse=True)
    weights = np.array([[float(found[key])] for key in keys])
    return _Finishes(
        weights, low_patterns, low.ravel(), high_patterns, high.ravel(), starts, *groups.T
    )


def _group_chances(finishes: _Finishes, shoes: Ints) -> Floats:
    """Return the chance of each group of finishes (rows) from each shoe (columns)."""
    longest = int(finishes.group_sizes.max())
    ways = np.empty((len(finishes.group_starts), len(shoes)))
    all_picks, step = _ordered_picks(shoes.T, longest), _BATCH // len(finishes.orders)
    for start in range(0, len(shoes), step):
        batch = slice(start, start + step)
        picks = all_picks[..., batch]
        each = _pattern_ways(picks[:, :_LOW], finishes.low_patterns).take(finishes.low, axis=0)
        each *= _pattern_ways(picks[:, _LOW:], finishes.high_patterns).take(finishes.high, axis=0)
        each *= finishes.orders
        ways[:, batch] = np.add.reduceat(each, finishes.group_starts)
    # A finish that needs more cards than the shoe has must get a chance of 0, and not 0/0.
    every = np.maximum(_ordered_picks(shoes.sum(axis=1), longest), 1)
    chances: Floats = ways / every[finishes.group_sizes]
    return chances


def _ordered_picks(counts: Ints, longest: int) -> Floats:
    """Return, at index n, the ways to draw n cards in order from so many: c(c-1)...(c-n+1)."""
    picks = np.ones((longest + 1, *counts.shape))
    left = counts.astype(np.float64, order="C")
    for drawn in range(longest):
        np.multiply(picks[drawn], left - drawn, out=picks[drawn + 1])
    return picks


def _pattern_ways(picks: Floats, patterns: Ints) -> Floats:
    ways = picks[:, 0].take(patterns[:, 0], axis=0)
    for value in range(1, patterns.shape[1]):
        ways *= picks[:, value].take(patterns[:, value], axis=0)
    return ways
