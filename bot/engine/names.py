"""The game's terms as players read them, so that every screen and language uses the same ones."""

from bot.engine.hands import Move
from bot.engine.payout import Outcome, SideBet
from bot.engine.score import Score
from bot.engine.side_bets import (
    COLOURED_PAIR,
    FLUSH,
    MIXED_PAIR,
    PERFECT_PAIR,
    STRAIGHT,
    STRAIGHT_FLUSH,
    SUITED_TRIPS,
    TRIPS,
    Line,
)
from bot.words import Message, Text, msg_in

PERFECT_PAIRS = msg_in("side bet", "Perfect Pairs")
TWENTY_ONE_PLUS_THREE = msg_in("side bet", "21+3")

_MOVES = {
    Move.HIT: msg_in("move", "Hit"),
    Move.STAND: msg_in("move", "Stand"),
    Move.DOUBLE: msg_in("move", "Double"),
    Move.SPLIT: msg_in("move", "Split"),
    Move.SURRENDER: msg_in("move", "Surrender"),
    Move.INSURE: msg_in("move", "Insurance"),
    Move.DECLINE: msg_in("move", "No insurance"),
}
_VERBS = {
    Move.HIT: msg_in("you can …", "hit"),
    Move.STAND: msg_in("you can …", "stand"),
    Move.DOUBLE: msg_in("you can …", "double"),
    Move.SPLIT: msg_in("you can …", "split"),
    Move.SURRENDER: msg_in("you can …", "surrender"),
    Move.INSURE: msg_in("you can …", "insure"),
    Move.DECLINE: msg_in("you can …", "decline"),
}
_OUTCOMES = {
    Outcome.NATURAL: msg_in("a hand's outcome", "blackjack"),
    Outcome.WIN: msg_in("a hand's outcome", "win"),
    Outcome.PUSH: msg_in("a hand's outcome", "push"),
    Outcome.LOSS: msg_in("a hand's outcome", "loss"),
    Outcome.BUST: msg_in("a hand's outcome", "bust"),
    Outcome.SURRENDER: msg_in("a hand's outcome", "surrender"),
}
_SIDE_BETS = {str(name): name for name in (PERFECT_PAIRS, TWENTY_ONE_PLUS_THREE)}
_LINES = {
    PERFECT_PAIR: msg_in("wins a side bet", "perfect pair"),
    COLOURED_PAIR: msg_in("wins a side bet", "coloured pair"),
    MIXED_PAIR: msg_in("wins a side bet", "mixed pair"),
    SUITED_TRIPS: msg_in("wins a side bet", "suited trips"),
    STRAIGHT_FLUSH: msg_in("wins a side bet", "straight flush"),
    TRIPS: msg_in("wins a side bet", "trips"),
    STRAIGHT: msg_in("wins a side bet", "straight"),
    FLUSH: msg_in("wins a side bet", "flush"),
}


def move_name(move: Move) -> Message:
    """Name a move as its button does: `Hit`, `No insurance`."""
    return _MOVES[move]


def move_verb(move: Move) -> Message:
    """Name a move as it follows "You can": `hit`."""
    return _VERBS[move]


def outcome_name(outcome: Outcome) -> Message:
    return _OUTCOMES[outcome]


def side_bet_name(side: SideBet) -> Message:
    return _SIDE_BETS[side.name]


def line_name(line: Line) -> Message:
    return _LINES[line]


def score_name(score: Score) -> Text:
    """Write a total: `18` or `soft 18`."""
    if score.soft and score.total < 21:
        return msg_in("a hand's total", "soft {total}", total=score.total)
    return str(score.total)
