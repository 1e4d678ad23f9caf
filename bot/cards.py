"""Cards, decks and hands for any card game.

>>> card, rest = Deck.standard().draw()
>>> str(card), len(rest)
('A♠', 51)
>>> str(Hand([card]).add(Card.parse("10h")))
'A♠ 10♥'
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

__all__ = ["Card", "Deck", "EmptyDeckError", "Hand", "Rank", "Suit"]

T = TypeVar("T")


class Rank(StrEnum):
    """A card's rank. What it is worth is up to the game."""

    ACE = "A"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    EIGHT = "8"
    NINE = "9"
    TEN = "10"
    JACK = "J"
    QUEEN = "Q"
    KING = "K"


class Suit(StrEnum):
    """A card's suit."""

    SPADES = "♠"
    HEARTS = "♥"
    DIAMONDS = "♦"
    CLUBS = "♣"

    @property
    def is_red(self) -> bool:
        return self in (Suit.HEARTS, Suit.DIAMONDS)


# Phones append a variation selector to a suit to draw it as an emoji.
_SPELLINGS = str.maketrans("SHDC♤♡♢♧", "♠♥♦♣♠♥♦♣", "\ufe0e\ufe0f")


@dataclass(frozen=True)
class Card:
    """An immutable playing card."""

    rank: Rank
    suit: Suit

    def __post_init__(self) -> None:
        if not isinstance(self.rank, Rank):
            raise TypeError(f"A card's rank must be a Rank, not {self.rank!r}.")
        if not isinstance(self.suit, Suit):
            raise TypeError(f"A card's suit must be a Suit, not {self.suit!r}.")

    def __str__(self) -> str:
        return self.rank + self.suit

    @staticmethod
    def parse(text: str) -> "Card":
        """Read `AS`, `A♠`, `10h` or `TH`; raise ValueError for anything else."""
        spelled = text.strip().upper().translate(_SPELLINGS)
        rank, suit = spelled[:-1], spelled[-1:]
        try:
            return Card(Rank("10" if rank == "T" else rank), Suit(suit))
        except ValueError:
            raise ValueError(
                f"{text!r} is not a card. Write a rank (A, 2-10, T, J, Q, K), "
                "then a suit (S, H, D, C), as in AS or 10h."
            ) from None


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


class Hand(tuple[T, ...]):
    """The cards that someone holds, in the order that they came: an immutable sequence."""

    __slots__ = ()

    def add(self, *cards: T) -> "Hand[T]":
        """Return the hand with more cards at its end."""
        return Hand(self + cards)

    def __str__(self) -> str:
        return " ".join(map(str, self))
