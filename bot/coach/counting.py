"""Hi-Lo: the count, the plays that it calls for, and what betting by it is worth. No numpy."""

from collections.abc import Container, Iterable, Mapping, Sequence
from math import exp, sqrt
from typing import NamedTuple

from bot.coach.position import DECK, Counts, row_of
from bot.engine import Move

TAGS = (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1)  # what each card adds to the count, ace to ten
DECK_SIZE = sum(DECK)
# When several moves have reached their index, the first of these is made.
PRECEDENCE = (
    Move.INSURE,
    Move.SURRENDER,
    Move.SPLIT,
    Move.DOUBLE,
    Move.STAND,
    Move.HIT,
    Move.DECLINE,
)


class Play(NamedTuple):
    """In one cell of the chart, `move` is right from a true count up, and `otherwise` below it."""

    kind: str  # hard, soft, pair or insurance
    row: int
    upcard: int
    move: Move
    from_count: int  # the index
    otherwise: Move


class Rounds(NamedTuple):
    """The rounds that start at one true count: their share, and the result of a bet of 1."""

    share: float
    mean: float
    mean_square: float


class Worth(NamedTuple):
    """In betting units: the average win in 100 rounds, and its standard deviation."""

    win: float
    swing: float
    risk_of_ruin: float


def hi_lo(cards: Iterable[int]) -> int:
    return sum(TAGS[card - 1] for card in cards)


def running_count(unseen: Counts) -> int:
    """Return the count of the cards that have been seen. With the unseen, they add up to 0."""
    return -sum(tag * count for tag, count in zip(TAGS, unseen, strict=True))


def true_count(running: int, cards_unseen: int) -> int:
    """Return the running count per deck unseen, rounded down: -0.5 is -1."""
    return running * DECK_SIZE // max(cards_unseen, 1)


def index_play(
    plays: Iterable[Play], hand: Sequence[int], allowed: Container[Move], chart: Move, count: int
) -> tuple[Move, Play | None]:
    """Return the move that a true count calls for, and the play that decides it, if one does.

    `plays` are those against the dealer's upcard, and `chart` is the chart's move.
    """
    rows = [("insurance", 0), row_of(hand), row_of(hand, Move.SPLIT in allowed)]
    open_plays = [
        play
        for play in plays
        if play.move in allowed
        # A pair that can be split is surrendered by its own index, and not by its total's.
        and play[:2] in (rows[2:] if play.move is Move.SURRENDER else rows)
    ]
    move, deciding = chart, None
    for play in sorted(open_plays, key=lambda play: PRECEDENCE.index(play.move)):
        if count >= play.from_count and PRECEDENCE.index(play.move) <= PRECEDENCE.index(move):
            return play.move, deciding if deciding and play.move is move else play
        if play.move is move:
            move, deciding = play.otherwise, play
    return move, deciding


def bet_at(bets: Sequence[int], count: int) -> int:
    """Read a bet spread: its bets are for true counts of up to 0, then +1, +2 and so on."""
    return bets[min(max(count, 0), len(bets) - 1)]


def worth(rounds: Mapping[int, Rounds], bets: Sequence[int], bankroll: int) -> Worth:
    mean = sum(at.share * bet_at(bets, count) * at.mean for count, at in rounds.items())
    square = sum(
        at.share * bet_at(bets, count) ** 2 * at.mean_square for count, at in rounds.items()
    )
    variance = square - mean**2
    ruin = exp(-2 * bankroll * mean / variance) if mean > 0 else 1.0
    return Worth(100 * mean, sqrt(100 * variance), ruin)
