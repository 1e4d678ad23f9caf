"""Perfect Pairs and 21+3. Only the best line pays."""

from typing import NamedTuple

from bot.cards import Card, Rank


class Line(NamedTuple):
    """A winning line, which pays `pays` to 1."""

    name: str
    pays: int


PERFECT_PAIR = Line("perfect pair", 25)
COLOURED_PAIR = Line("coloured pair", 12)
MIXED_PAIR = Line("mixed pair", 6)
PAIRS_LINES = (PERFECT_PAIR, COLOURED_PAIR, MIXED_PAIR)

SUITED_TRIPS = Line("suited trips", 100)
STRAIGHT_FLUSH = Line("straight flush", 40)
TRIPS = Line("trips", 30)
STRAIGHT = Line("straight", 10)
FLUSH = Line("flush", 5)
TRIO_LINES = (SUITED_TRIPS, STRAIGHT_FLUSH, TRIPS, STRAIGHT, FLUSH)

_LADDER = (*Rank, Rank.ACE)
_STRAIGHTS = {frozenset(_LADDER[low : low + 3]) for low in range(len(_LADDER) - 2)}


def pairs_line(first: Card, second: Card) -> Line | None:
    """Judge Perfect Pairs on a player's first two cards."""
    if first.rank is not second.rank:
        return None
    if first.suit is second.suit:
        return PERFECT_PAIR
    return COLOURED_PAIR if first.suit.is_red == second.suit.is_red else MIXED_PAIR


def trio_line(first: Card, second: Card, upcard: Card) -> Line | None:
    """Judge 21+3 on a player's first two cards and the dealer's upcard."""
    ranks = frozenset((first.rank, second.rank, upcard.rank))
    suited = first.suit is second.suit is upcard.suit
    if len(ranks) == 1:
        return SUITED_TRIPS if suited else TRIPS
    if ranks in _STRAIGHTS:
        return STRAIGHT_FLUSH if suited else STRAIGHT
    return FLUSH if suited else None
