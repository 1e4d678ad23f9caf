"""The side bets. Options, forms, help, payouts and edges are all made from `SIDE_BETS`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from bot.cards import Card, Rank
from bot.words import Message, msg, msg_in


class Line(NamedTuple):
    """A way to win, which pays `pays` to 1."""

    name: Message
    pays: int
    explained: Message
    fits: Callable[[Card, Card, Card], bool]  # takes the player's two cards, then the upcard


class SideBet(NamedTuple):
    name: Message
    option: str  # of `/blackjack play` and of `cutcard hand`
    words: tuple[str, ...]  # what the terminal game takes for it, the usual word first
    option_help: str
    form_help: Message
    help_heading: Message
    lines: tuple[Line, ...]  # the best first

    def judge(self, first: Card, second: Card, upcard: Card) -> Line | None:
        """Return the best line that these cards fit, which is the only one that pays."""
        return next((line for line in self.lines if line.fits(first, second, upcard)), None)


_ACE_TO_ACE = (*Rank, Rank.ACE)
_STRAIGHTS = {frozenset(_ACE_TO_ACE[low : low + 3]) for low in range(len(_ACE_TO_ACE) - 2)}


def _is_straight(a: Card, b: Card, c: Card) -> bool:
    return {a.rank, b.rank, c.rank} in _STRAIGHTS


# The keys are stored with each bet. The Bet form has space for four side bets.
SIDE_BETS: Mapping[str, SideBet] = {
    "pairs": SideBet(
        msg_in("side bet", "Perfect Pairs"),
        "perfect_pairs",
        ("pairs", "pair", "perfect pairs", "perfect pair", "pp"),
        "A side bet that your first two cards are a pair",
        msg("Side bet. Pays 6:1 to 25:1 if your first two cards are a pair."),
        msg("**Perfect Pairs**: your two cards"),
        (
            Line(
                msg_in("wins a side bet", "perfect pair"),
                25,
                msg("A pair, same suit"),
                lambda a, b, _: a == b,
            ),
            Line(
                msg_in("wins a side bet", "coloured pair"),
                12,
                msg("A pair, same colour"),
                lambda a, b, _: a.rank is b.rank and a.suit.is_red == b.suit.is_red,
            ),
            Line(
                msg_in("wins a side bet", "mixed pair"),
                6,
                msg("Any other pair"),
                lambda a, b, _: a.rank is b.rank,
            ),
        ),
    ),
    "trio": SideBet(
        msg_in("side bet", "21+3"),
        "21plus3",
        ("21+3", "21 + 3"),
        "The 21+3 side bet: your two cards and the dealer's card make a poker hand",
        msg("Side bet. Pays 5:1 to 100:1 if your cards and the dealer's card make a poker hand."),
        msg("**21+3**: your cards and the dealer's"),
        (
            Line(
                msg_in("wins a side bet", "suited trips"),
                100,
                msg("Three of a kind, same suit"),
                lambda a, b, c: a == b == c,
            ),
            Line(
                msg_in("wins a side bet", "straight flush"),
                40,
                msg("Three in a row, same suit"),
                lambda a, b, c: a.suit is b.suit is c.suit and _is_straight(a, b, c),
            ),
            Line(
                msg_in("wins a side bet", "trips"),
                30,
                msg("Three of a kind, like 8 8 8"),
                lambda a, b, c: a.rank is b.rank is c.rank,
            ),
            Line(
                msg_in("wins a side bet", "straight"),
                10,
                msg("Three in a row, like 7 8 9"),
                _is_straight,
            ),
            Line(
                msg_in("wins a side bet", "flush"),
                5,
                msg("Three of the same suit"),
                lambda a, b, c: a.suit is b.suit is c.suit,
            ),
        ),
    ),
}
