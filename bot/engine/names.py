"""The game's terms as players read them, so that every screen and language uses the same ones."""

from bot.engine.hands import Move
from bot.engine.payout import Outcome
from bot.engine.score import Score
from bot.words import Message, Text, msg_in

_MOVES = {
    Move.HIT: msg_in("move", "Hit"),
    Move.STAND: msg_in("move", "Stand"),
    Move.DOUBLE: msg_in("move", "Double"),
    Move.SPLIT: msg_in("move", "Split"),
    Move.SURRENDER: msg_in("move", "Surrender"),
    Move.INSURE: msg_in("move", "Insurance"),
    Move.DECLINE: msg_in("move", "No insurance"),
}
_OUTCOMES = {
    Outcome.NATURAL: msg_in("a hand's outcome", "blackjack"),
    Outcome.WIN: msg_in("a hand's outcome", "win"),
    Outcome.PUSH: msg_in("a hand's outcome", "push"),
    Outcome.LOSS: msg_in("a hand's outcome", "loss"),
    Outcome.BUST: msg_in("a hand's outcome", "bust"),
    Outcome.SURRENDER: msg_in("a hand's outcome", "surrender"),
}


def move_name(move: Move) -> Message:
    """Name a move as its button does: `Hit`, `No insurance`."""
    return _MOVES[move]


def outcome_name(outcome: Outcome) -> Message:
    return _OUTCOMES[outcome]


def score_name(score: Score) -> Text:
    """Write a total: `18` or `soft 18`."""
    if score.soft and score.total < 21:
        return msg_in("a hand's total", "soft {total}", total=score.total)
    return str(score.total)
