from typing import TypeVar

T = TypeVar("T")


class Hand(tuple[T, ...]):
    """The cards that someone holds, in the order that they came: an immutable sequence."""

    __slots__ = ()

    def add(self, *cards: T) -> "Hand[T]":
        """Return the hand with more cards at its end."""
        return Hand(self + cards)

    def __str__(self) -> str:
        return " ".join(map(str, self))
