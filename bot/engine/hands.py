"""Hands: what they are worth, and the one function that says which moves they allow."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.cards import Card, Hand, Rank
from bot.engine.rules import Rules
from bot.words import Message, Text, msg_in

_LEAST = {rank: min(place, 10) for place, rank in enumerate(Rank, start=1)}


def is_ace(card: Card) -> bool:
    return card.rank is Rank.ACE


def least_value(card: Card) -> int:
    return _LEAST[card.rank]


def most_value(card: Card) -> int:
    return 11 if is_ace(card) else least_value(card)


class Score(NamedTuple):
    """A hand's best total. It is soft while an ace counts 11."""

    total: int
    soft: bool

    @property
    def is_bust(self) -> bool:
        return self.total > 21

    @property
    def is_21(self) -> bool:
        return self.total == 21

    def __str__(self) -> str:
        return f"soft {self.total}" if self.soft and self.total < 21 else str(self.total)


def score(cards: Iterable[Card]) -> Score:
    values = [_LEAST[card.rank] for card in cards]
    total = sum(values)
    return Score(total + 10, True) if total <= 11 and 1 in values else Score(total, False)


def is_natural(cards: Sequence[Card]) -> bool:
    """Say whether these are 21 on two cards. After a split that is no natural: see PlayerHand."""
    return len(cards) == 2 and {_LEAST[cards[0].rank], _LEAST[cards[1].rank]} == {1, 10}


def score_name(score: Score) -> Text:
    """Write a total: `18` or `soft 18`."""
    if score.soft and score.total < 21:
        return msg_in("a hand's total", "soft {total}", total=score.total)
    return str(score.total)


class Move(StrEnum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"


INSURANCE_MOVES = (Move.INSURE, Move.DECLINE)
_HALF_BETS = {Move.INSURE: 1, Move.DOUBLE: 2, Move.SPLIT: 2}  # what each move costs
_MOVE_NAMES = {
    Move.HIT: msg_in("move", "Hit"),
    Move.STAND: msg_in("move", "Stand"),
    Move.DOUBLE: msg_in("move", "Double"),
    Move.SPLIT: msg_in("move", "Split"),
    Move.SURRENDER: msg_in("move", "Surrender"),
    Move.INSURE: msg_in("move", "Insurance"),
    Move.DECLINE: msg_in("move", "No insurance"),
}


def move_name(move: Move) -> Message:
    """Name a move as its button does: `Hit`, `No insurance`."""
    return _MOVE_NAMES[move]


def price(move: Move, main_bet: int) -> int:
    """Return the chips that a move takes from the wallet."""
    return main_bet * _HALF_BETS.get(move, 0) // 2


class PlayerHand(NamedTuple):
    """One hand and the stake on it. `last` is the move that closed it, if one did."""

    cards: Hand[Card]
    score: Score
    stake: int
    split: bool = False
    last: Move | None = None

    @staticmethod
    def of(*cards: Card, stake: int, split: bool = False) -> "PlayerHand":
        return PlayerHand(Hand(cards), score(cards), stake, split)

    def take(self, card: Card) -> "PlayerHand":
        cards = Hand((*self.cards, card))
        return PlayerHand(cards, score(cards), self.stake, self.split)

    @property
    def is_natural(self) -> bool:
        return self.score.total == 21 and len(self.cards) == 2 and not self.split

    @property
    def is_live(self) -> bool:
        """Say whether the dealer must draw to settle this hand."""
        return not (self.score.is_bust or self.is_natural or self.last is Move.SURRENDER)


def hand_moves(hand: PlayerHand, hands: int, rules: Rules) -> tuple[Move, ...]:
    """Return the moves open to a hand, one of `hands` from its bet. None: it is finished."""
    if hand.last or hand.score.total >= 21:
        return ()
    split_ace = hand.split and is_ace(hand.cards[0])
    moves = [Move.STAND] if split_ace and not rules.hit_split_aces else [Move.HIT, Move.STAND]
    if len(hand.cards) == 2:
        first, second = hand.cards
        may_double = not hand.split or (rules.double_after_split and not split_ace)
        if may_double and rules.doubles(*hand.score):
            moves.append(Move.DOUBLE)
        may_split = hands < rules.max_hands and (not split_ace or rules.resplit_aces)
        if may_split and least_value(first) == least_value(second):
            moves.append(Move.SPLIT)
        if rules.surrender and not hand.split:
            moves.append(Move.SURRENDER)
    # A hand whose only move is to stand stands by itself.
    return tuple(moves) if len(moves) > 1 else ()
