"""The daily puzzle: five decisions that follow from the date alone.

Every Cutcard must make the same five, so a change to the lists, the seeds or the order of the
rolls here changes a puzzle that players have begun. Tests pin some dates.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bot.cards import Card
from bot.coach.grading import Ranking
from bot.coach.position import DECK, VALUES, Counts, Position, full_shoe, open_moves, without
from bot.coach.practice.dice import Dice
from bot.engine import Move, Rules

RULES = Rules(surrender=False)
HANDS = 5
CARDS_LEFT = 52  # in the last hand's shoe
# In the last hand, the best move leads by more than this share of a bet. It is not a round number
# because a small shoe can give a lead of exactly 0.05, and machines might then round differently.
LAST_MARGIN = 0.05003141

# The first four hands, from easy to hard: two cards, then the upcards that they are asked against.
# In each, the chart's move is the best by at least 0.02 of a bet.
_LEVELS = (
    "T3:456789 T4:3456789 T5:2345678 96:34578 T7:789T 74:345678 65:456 64:45678 53:789T",
    "T6:23478 97:2378 T2:789T 84:78 83:9T 73:239TA 54:4578 63:456 AA:2789T 88:5678 TT:56",
    "A2:2378 A3:26 A4:26 A5:56 A6:45678 A8:45 55:4569T 77:3456 66:4568 99:456 22:567 33:567",
    "A7:456789 A6:3 99:2389TA 88:9TA 44:3456 77:27 66:37 22:34 33:4 T2:23 93:2 54:3 A4:5",
)
# The last hand, in a shoe that is rich in tens or in one that is poor in them.
_RICH = "T6:9T 97:9T T5:9T 96:T T2:23 84:23 54:27 63:2 53:56 62:56 64:TA 74:A A8:456 A7:2"
_POOR = "T3:2345 94:23 T2:56 75:456 T4:234 86:23 54:345 64:89 74:9T A6:34 A4:45"


class Decision(NamedTuple):
    """`values` are per chip bet, best first. `unseen` is given only if the shoe is not fresh."""

    hand: tuple[int, ...]
    cards: tuple[Card, ...]
    upcard: Card
    values: Ranking
    chart_move: Move
    unseen: Counts | None = None


Puzzle = tuple[Decision, ...]
_Deal = tuple[tuple[int, ...], int]  # a hand and an upcard


def puzzle(day: int) -> Puzzle:
    """Make the puzzle of a UTC day, counted from 1 January 1970. It needs numpy."""
    dice, decisions = Dice("puzzle", day), []
    for level in _LEVELS:
        hand, upcard = _in_turn(_read(level), day)
        values = _fresh_values(hand, upcard)
        decisions.append(Decision(hand, *dice.deal(hand, upcard), values, values.best))
    return (*decisions, _against_the_chart(day, dice))


def _against_the_chart(day: int, dice: Dice) -> Decision:
    """Deal shoes until one makes another move clearly better than the chart's."""
    rich = _read(_RICH)
    hand, upcard = deal = _in_turn(rich + _read(_POOR), day)
    chart_move = _fresh_values(hand, upcard).best
    low, ten = (2, 5) if deal in rich else (5, 2)
    bias = [3, *[low] * 5, 3, 3, 3, ten]  # how strongly each value is drawn, ace to ten
    while True:
        shoe, left = without(full_shoe(RULES.decks), *hand, upcard), []
        for _ in range(CARDS_LEFT):
            left.append(1 + dice.weighted(n * b for n, b in zip(shoe, bias, strict=True)))
            shoe = without(shoe, left[-1])
        unseen = tuple(map(left.count, VALUES))
        if (unseen[9] - DECK[9]) * (ten - low) <= 0:
            continue  # by chance it is not rich in tens, or not poor, as players will be told
        values = _values(hand, upcard, unseen)
        (best, value), (_, second), *_ = values.items()
        if best is not chart_move and value - second > LAST_MARGIN:
            return Decision(hand, *dice.deal(hand, upcard), values, chart_move, unseen)


def _in_turn(deals: Sequence[_Deal], day: int) -> _Deal:
    """Go through a list in a shuffled order, and shuffle it again when it is used up."""
    lap, place = divmod(day, len(deals))
    return Dice("order", len(deals), lap).shuffled(deals)[place]


def _read(text: str) -> list[_Deal]:
    def value(letter: str) -> int:
        return "A23456789T".index(letter) + 1

    entries = [entry.split(":") for entry in text.split()]
    return [(tuple(map(value, hand)), value(up)) for hand, upcards in entries for up in upcards]


@cache
def _fresh_values(hand: tuple[int, ...], upcard: int) -> Ranking:
    return _values(hand, upcard, without(full_shoe(RULES.decks), *hand, upcard))


def _values(hand: tuple[int, ...], upcard: int, unseen: Counts) -> Ranking:
    from bot.coach.odds import move_values

    return Ranking.of(move_values(Position(RULES, hand, upcard, unseen, open_moves(RULES, hand))))
