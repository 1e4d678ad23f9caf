"""A player's hands, and the one function that says which moves they allow."""

from enum import StrEnum
from typing import NamedTuple

from bot.cards import Card, Hand
from bot.engine.rules import Rules
from bot.engine.score import Score, is_ace, least_value, score


class Move(StrEnum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"


INSURANCE_MOVES = (Move.INSURE, Move.DECLINE)


def price(move: Move, main_bet: int) -> int:
    """Return the chips that a move takes from the wallet."""
    return {Move.DOUBLE: main_bet, Move.SPLIT: main_bet, Move.INSURE: main_bet // 2}.get(move, 0)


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
        return PlayerHand.of(*self.cards, card, stake=self.stake, split=self.split)

    @property
    def is_natural(self) -> bool:
        return self.score.is_21 and len(self.cards) == 2 and not self.split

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
