"""The shoe: the multiset of cards left. It has no order; each draw picks from all of it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from bot.cards import Card, Deck
from bot.engine.rules import Rules

# This order is part of the fairness scheme and of the log's format.
CARDS = Deck.standard().cards
_PLACE = {(card.rank, card.suit): place for place, card in enumerate(CARDS)}


class Shoe(NamedTuple):
    """How many of each card are left, in the order of CARDS."""

    counts: tuple[int, ...]

    @staticmethod
    def of(cards: Iterable[Card]) -> "Shoe":
        held = Counter(cards)
        return Shoe(tuple(held[card] for card in CARDS))

    @staticmethod
    @cache
    def fresh(decks: int) -> "Shoe":
        return Shoe.of(Deck.standard(decks))

    @property
    def size(self) -> int:
        return sum(self.counts)

    def card_at(self, position: int) -> Card:
        """Return the card at this position, from 0, among the sorted cards left."""
        return CARDS[bisect_right(list(accumulate(self.counts)), position)]

    def without(self, *cards: Card) -> "Shoe":
        counts = list(self.counts)
        for card in cards:
            place = _PLACE[card.rank, card.suit]
            if not counts[place]:
                raise ValueError(f"there is no {card} left in the shoe")
            counts[place] -= 1
        return Shoe(tuple(counts))

    def is_past_cut(self, rules: Rules) -> bool:
        return self.size <= rules.decks * len(CARDS) * (100 - rules.penetration) // 100


def discards(decks: int, shoe: Shoe, on_table: Iterable[Card]) -> Shoe:
    """Return the cards that are neither in the shoe nor on the table."""
    places = zip(shoe.counts, Shoe.of(on_table).counts, strict=True)
    return Shoe(tuple(max(decks - left - out, 0) for left, out in places))


def after_draw(shoe: Shoe, drawn: Sequence[Card], decks: int) -> Shoe:
    """Take out the latest of a round's cards.

    The moment that a shoe is empty it is refilled: with the discards, or else with a fresh deck.
    """
    shoe = shoe.without(drawn[-1])
    if not any(shoe.counts):
        shoe = discards(decks, shoe, drawn)
    return shoe if any(shoe.counts) else Shoe.fresh(1)


# Picks a card from a shoe, given how many cards the round has drawn before it.
Draw = Callable[[Shoe, int], Card]
