"""A mistake as facts, so that the same one can be counted and told in any language."""

from typing import NamedTuple

from bot.coach.grading import Situation
from bot.engine import Move
from bot.engine.hands import INSURANCE_MOVES
from bot.engine.score import score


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
        total, soft = score(seen.cards)
        hand = "soft" if soft else "hard"
        if move in INSURANCE_MOVES:
            hand, total = "insurance", 0
        elif Move.SPLIT in position.moves:
            hand, total = "pair", position.hand[0]
        return cls(move, hand, total, position.upcard, best)
