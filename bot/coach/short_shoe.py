"""Play from a shoe so short that it could run out during the hand.

As in the game, the discards then come back in, and after them a fresh deck. The hole card was
dealt before that, so it is one of the old shoe's cards. The last cards are followed one by one,
and the fast method takes over as soon as what is left is deep enough: for most shoes, at once.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bot.coach.dealer import Dealer, no_natural, stand_returns
from bot.coach.hands import all_hands, growing_from, net_of_stake, solve
from bot.coach.position import (
    DECK,
    MOVES,
    VALUES,
    Counts,
    Position,
    open_moves,
    points_in,
    total_of,
    without,
)


def could_run_out(shoe: Counts, hard: int, dealer: Dealer) -> bool:
    """Say whether a hand of this hard total and the dealer could need more than the shoe."""
    # Points needed at most before the last draw: the player reaches 21 and the dealer then 16, or
    # the player reaches 20 and wants a card when only the hole card, worth up to 10, is left.
    return points_in(shoe) <= 21 - hard + max(16 - dealer.hard, 9)


class _Table(NamedTuple):
    """The dealer, and the piles to draw from in turn. With `hole`, the first has the hole card."""

    dealer: Dealer
    piles: tuple[Counts, ...]
    hole: bool

    def refilled(self) -> "_Table":
        piles = tuple(pile for pile in self.piles if any(pile))
        if self.hole and sum(piles[0]) == 1:  # the last unseen card can only be the hole card
            return _Table(self.dealer.take(piles[0].index(1) + 1), piles[1:], False)
        return self._replace(piles=piles)

    def draws(self) -> Iterator[tuple[float, int, "_Table"]]:
        """Yield each card that may come next, with its chance and the table without it."""
        shoe, *later = self.piles
        for card, count in zip(VALUES, shoe, strict=True):
            if count:
                rest = self._replace(piles=(without(shoe, card), *later))
                yield count / sum(shoe), card, rest.refilled()


# A split hand, its next move (or "doubled", once it has that card) and the table at that moment.
_Stop = tuple[tuple[int, ...], str, _Table]


def unsplit_gains(position: Position) -> dict[str, float]:
    """Return the exact gain of every move but a split, and the chance of `no_natural`."""
    return _gains(position.hand, _table(position), position.rules.peek)


def short_split_gain(position: Position) -> float:
    """Return the gain of two hands dealt in turn, each played as if alone and not split again."""
    rules, card = position.rules, position.hand[0]

    @cache
    def best(hand: tuple[int, ...], table: _Table) -> str:
        values = _gains(hand, table, rules.peek)
        allowed = open_moves(rules, hand, hands=2) - {"split"}
        return max(sorted(allowed, key=MOVES.index), key=lambda move: values[move])

    @cache
    def gain(hand: tuple[int, ...], move: str, table: _Table) -> float:
        if len(hand) == 1:
            dealt = [(chance, (card, second), rest) for chance, second, rest in table.draws()]
            return sum(chance * gain(two, best(two, rest), rest) for chance, two, rest in dealt)
        values = _gains(hand, table, rules.peek)
        return 2 * values["stand"] if move == "doubled" else values[move]

    @cache
    def stops(hand: tuple[int, ...], table: _Table) -> dict[_Stop, float]:
        """Follow a hand until it ends, or until its further cards cannot affect the other's."""
        move = best(hand, table) if len(hand) > 1 else "hit"
        if move == "stand" or not could_run_out(table.piles[0], card, table.dealer):
            return {(hand, move, table): 1.0}
        found: defaultdict[_Stop, float] = defaultdict(float)
        for chance, drawn, rest in table.draws():
            longer = (card, *sorted((*hand[1:], drawn)))
            ends = {(longer, "doubled", rest): 1.0} if move == "double" else stops(longer, rest)
            for stop, then in ends.items():
                found[stop] += chance * then
        return found

    return sum(
        chance * then * (gain(first, move, last) + gain(second, its_move, last))
        for (first, move, table), chance in stops((card,), _table(position)).items()
        for (second, its_move, last), then in stops((card,), table).items()
    )


def _table(position: Position) -> _Table:
    dealer = Dealer(position.rules.hit_soft_17).take(position.upcard)
    piles = (position.unseen, position.discards, DECK)
    return _Table(dealer, piles, position.rules.peek).refilled()


def _gains(hand: tuple[int, ...], table: _Table, peek: bool) -> dict[str, float]:
    chance = float(no_natural(table.dealer, np.array(table.piles[:1]))[0])
    gains = net_of_stake(*_returns(tuple(sorted(hand)), table), chance, peek=peek)
    return gains | {"no_natural": chance}


@lru_cache(maxsize=4096)
def _returns(hand: tuple[int, ...], table: _Table) -> tuple[float, float, float]:
    """Return what standing, hitting and taking one card only return."""
    if sum(hand) > 21:
        return 0.0, 0.0, 0.0
    if not could_run_out(table.piles[0], sum(hand), table.dealer):
        hands = all_hands()
        row = hands.row(hand)
        deep = solve(table.dealer, hands.counts[row] + table.piles[0], growing_from(hand))
        return float(deep.stand[row]), float(deep.hit[row]), float(deep.one_card[row])
    hit = one_card = 0.0
    for chance, card, rest in table.draws():
        longer = tuple(sorted((*hand, card)))
        stand, hit_again, _ = _returns(longer, rest)
        hit += chance * (stand if total_of(longer) == 21 else max(stand, hit_again))
        one_card += chance * stand
    # Once the player stands, the unseen hole card has the same chances as the dealer's first draw.
    return _stand(total_of(hand), table._replace(hole=False)), hit, one_card


@lru_cache(maxsize=4096)
def _stand(total: int, table: _Table) -> float:
    dealer, shoe = table.dealer, table.piles[0]
    if not dealer.draws or points_in(shoe) > 16 - dealer.hard:
        return float(stand_returns(dealer, np.array([shoe]), np.array([total]))[0])
    return sum(
        chance * _stand(total, rest._replace(dealer=dealer.take(card)))
        for chance, card, rest in table.draws()
    )
