import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.cards._card import Card, Rank, Suit

T = TypeVar("T")


class EmptyDeckError(IndexError):
    """The deck has fewer cards than were asked for."""


@dataclass(frozen=True, init=False)
class Deck(Generic[T]):
    """An immutable pile of anything, top card first. Every change returns a new deck."""

    cards: tuple[T, ...]

    def __init__(self, cards: Iterable[T] = ()) -> None:
        object.__setattr__(self, "cards", tuple(cards))

    @staticmethod
    def standard(decks: int = 1) -> "Deck[Card]":
        """Return 52-card decks in order: spades, hearts, diamonds, clubs, each ace to king."""
        if decks < 1:
            raise ValueError(f"A standard deck needs at least one pack, not {decks}.")
        return Deck([Card(rank, suit) for suit in Suit for rank in Rank] * decks)

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[T]:
        return iter(self.cards)

    def shuffle(self, rng: random.Random | None = None) -> "Deck[T]":
        """Return the cards in a uniformly random order, by default from the system's source."""
        cards = list(self.cards)
        (rng or random.SystemRandom()).shuffle(cards)
        return Deck(cards)

    def peek(self) -> T:
        """Return the top card."""
        if not self.cards:
            raise EmptyDeckError("The deck is empty.")
        return self.cards[0]

    def draw(self) -> tuple[T, "Deck[T]"]:
        """Return the top card and the rest of the deck."""
        return self.peek(), Deck(self.cards[1:])

    def deal(self, count: int) -> tuple[tuple[T, ...], "Deck[T]"]:
        """Return the top `count` cards and the rest of the deck."""
        if count < 0:
            raise ValueError(f"Cannot deal {count} cards.")
        if count > len(self):
            raise EmptyDeckError(f"Cannot deal {count} cards from a deck of {len(self)}.")
        return self.cards[:count], Deck(self.cards[count:])

    def push(self, card: T) -> "Deck[T]":
        """Return the deck with `card` on top."""
        return Deck((card, *self.cards))
