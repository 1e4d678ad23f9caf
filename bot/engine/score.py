"""What cards and hands are worth in blackjack."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.cards import Card, Rank

_LEAST = {rank: min(place, 10) for place, rank in enumerate(Rank, start=1)}


def is_ace(card: Card) -> bool:
    return card.rank is Rank.ACE


def least_value(card: Card) -> int:
    return _LEAST[card.rank]


def most_value(card: Card) -> int:
    return 11 if is_ace(card) else least_value(card)


class Score(NamedTuple):
    """A hand's best total. It is soft while an ace counts 11."""

    total: int
    soft: bool

    @property
    def is_bust(self) -> bool:
        return self.total > 21

    @property
    def is_21(self) -> bool:
        return self.total == 21

    def __str__(self) -> str:
        return f"soft {self.total}" if self.soft and self.total < 21 else str(self.total)


def score(cards: Iterable[Card]) -> Score:
    values = [_LEAST[card.rank] for card in cards]
    total = sum(values)
    return Score(total + 10, True) if total <= 11 and 1 in values else Score(total, False)


def is_natural(cards: Sequence[Card]) -> bool:
    """Say whether these are 21 on two cards. After a split that is no natural: see PlayerHand."""
    return len(cards) == 2 and {_LEAST[cards[0].rank], _LEAST[cards[1].rank]} == {1, 10}
