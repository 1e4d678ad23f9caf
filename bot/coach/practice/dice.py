"""Random choices that a seed fixes, the same on every Python version and platform.

`random` promises that only for `random()` itself, so these come from SHA-256 and whole numbers.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import accumulate
from typing import TypeVar

from bot.cards import Card
from bot.engine.hands import least_value
from bot.engine.shoe import CARDS

T = TypeVar("T")


class Dice:
    def __init__(self, *seed: int | str) -> None:
        self._seed = ":".join(map(str, seed))
        self._rolls = 0

    def below(self, limit: int) -> int:
        self._rolls += 1
        return int.from_bytes(sha256(f"{self._seed}/{self._rolls}".encode()).digest()) % limit

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def weighted(self, weights: Iterable[int]) -> int:
        """Return a place among the weights, each as likely as it is heavy."""
        sums = list(accumulate(weights))
        return bisect_right(sums, self.below(sums[-1]))

    def shuffled(self, items: Iterable[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(len(left))]

    def deal(self, hand: Iterable[int], upcard: int) -> tuple[tuple[Card, ...], Card]:
        """Give faces and suits to values, from 1 (an ace) to 10. Only a fifth of a kind repeats."""
        cards: list[Card] = []
        for value in (*self.shuffled(hand), upcard):
            faces = [card for card in CARDS if least_value(card) == value]
            cards.append(self.pick([card for card in faces if card not in cards] or faces))
        return tuple(cards[:-1]), cards[-1]
