"""A mistake as facts, so that the same one can be counted and told in any language."""

from typing import NamedTuple

from bot.coach.grading import Situation
from bot.coach.position import row_of
from bot.engine import Move
from bot.engine.hands import INSURANCE_MOVES


class Mistake(NamedTuple):
    """These are stored, so their meanings never change. An ace is 1."""

    move: Move
    hand: str  # hard, soft, pair or insurance
    total: int  # one card's value for a pair, and 0 for insurance
    upcard: int
    best: Move

    @classmethod
    def made(cls, move: Move, seen: Situation, best: Move) -> "Mistake":
        position = seen.position
        row = row_of(position.hand, Move.SPLIT in position.moves)
        return cls(
            move, *("insurance", 0) if move in INSURANCE_MOVES else row, position.upcard, best
        )
