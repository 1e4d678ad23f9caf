from dataclasses import dataclass
from enum import StrEnum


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
