"""What a player knows at a decision. Free of numpy, so that the bot's main process can use it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.engine import Rules
from bot.engine.hands import PlayerHand, hand_moves
from bot.engine.shoe import CARDS

# How many cards there are of each value, ace to ten.
Counts = tuple[int, ...]

MOVES = ("stand", "hit", "double", "split", "surrender")
VALUES = range(1, 11)
DECK: Counts = (4,) * 9 + (16,)
NO_CARDS: Counts = (0,) * 10


@dataclass(frozen=True, slots=True)
class Position:
    """A hand that awaits a move. Cards are values, from 1 (an ace) to 10.

    `unseen` counts the shoe plus the hole card, and `discards` the cards that come back in if the
    shoe runs out. `moves` are the legal ones. `hands` is how many hands this bet has become.
    """

    rules: Rules
    hand: tuple[int, ...]
    upcard: int
    unseen: Counts
    moves: frozenset[str]
    hands: int = 1
    discards: Counts = NO_CARDS


def insurance_value(unseen: Counts, discards: Counts = NO_CARDS) -> float:
    """Return the expected gain per chip of insurance, which pays 2:1 on a ten.

    Nothing is unseen only when there is no hole card and the shoe has just run out.
    """
    cards = next(pile for pile in (unseen, discards, DECK) if any(pile))
    return (3 * cards[9] - sum(cards)) / sum(cards)


def open_moves(rules: Rules, hand: tuple[int, ...], hands: int = 1) -> frozenset[str]:
    """Return the moves that the engine allows a hand. One that stands by itself has only that."""
    held = PlayerHand.of(*(CARDS[value - 1] for value in hand), stake=0, split=hands > 1)
    return frozenset(move.value for move in hand_moves(held, hands, rules)) or frozenset({"stand"})


def full_shoe(decks: int) -> Counts:
    return tuple(count * decks for count in DECK)


def without(counts: Counts, *cards: int) -> Counts:
    return tuple(count - cards.count(value) for value, count in zip(VALUES, counts, strict=True))


def points_in(shoe: Counts) -> int:
    """Add up a shoe's cards, with aces as 1."""
    return sum(value * count for value, count in zip(VALUES, shoe, strict=True))


def ways_to_deal(shoe: Counts, low: int, high: int) -> int:
    """Count the ways to draw these two values, in either order."""
    return shoe[low - 1] * (shoe[low - 1] - 1 if low == high else 2 * shoe[high - 1])


def total_of(hand: Sequence[int]) -> int:
    return best_total(sum(hand), 1 in hand)


def row_of(hand: Sequence[int], may_split: bool = False) -> tuple[str, int]:
    """Name a hand's row of the chart: `hard` or `soft` and its total, or `pair` and its card."""
    total = total_of(hand)
    return ("pair", hand[0]) if may_split else ("hard" if total == sum(hand) else "soft", total)


def best_total(hard: int, has_ace: bool) -> int:
    """Return the total of cards that add up to `hard` with every ace as 1."""
    return hard + 10 if has_ace and hard <= 11 else hard


@lru_cache(maxsize=256)
def rules_of_play(rules: Rules) -> Rules:
    """Return these rules with all that cannot change a move's value back at its default."""
    return replace(rules_of_odds(rules), blackjack_pays=Rules().blackjack_pays)


def rules_of_odds(rules: Rules) -> Rules:
    """Return these rules with all that cannot change the chart or the edge back at its default."""
    return Rules(**{key: value for key, value in rules.of_play().items() if key != "penetration"})
