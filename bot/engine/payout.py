"""Who won what."""

from enum import StrEnum
from typing import NamedTuple

from bot.engine.hands import Move, PlayerHand, is_natural, score
from bot.engine.round import Box, Round
from bot.engine.rules import NATURAL_PAYS
from bot.engine.side_bets import SIDE_BETS, Line
from bot.words import Message, msg_in


class Outcome(StrEnum):
    NATURAL = "blackjack"
    WIN = "win"
    PUSH = "push"
    LOSS = "loss"
    BUST = "bust"
    SURRENDER = "surrender"


_OUTCOMES = {
    Outcome.NATURAL: msg_in("a hand's outcome", "blackjack"),
    Outcome.WIN: msg_in("a hand's outcome", "win"),
    Outcome.PUSH: msg_in("a hand's outcome", "push"),
    Outcome.LOSS: msg_in("a hand's outcome", "loss"),
    Outcome.BUST: msg_in("a hand's outcome", "bust"),
    Outcome.SURRENDER: msg_in("a hand's outcome", "surrender"),
}


def outcome_name(outcome: Outcome) -> Message:
    return _OUTCOMES[outcome]


class SideResult(NamedTuple):
    name: Message
    stake: int
    line: Line | None

    @property
    def net(self) -> int:
        return self.stake * self.line.pays if self.line else -self.stake


def hand_result(hand: PlayerHand, round_: Round) -> tuple[Outcome, int]:
    """Return a hand's outcome and net, once the dealer has played."""
    if hand.score.is_bust:
        return Outcome.BUST, -hand.stake
    if is_natural(round_.dealer):
        return (Outcome.PUSH, 0) if hand.is_natural else (Outcome.LOSS, -hand.stake)
    if hand.last is Move.SURRENDER:
        return Outcome.SURRENDER, -hand.stake // 2
    if hand.is_natural:
        won, per = NATURAL_PAYS[round_.rules.blackjack_pays]
        return Outcome.NATURAL, hand.stake * won // per
    dealer = score(round_.dealer)
    if dealer.is_bust or hand.score.total > dealer.total:
        return Outcome.WIN, hand.stake
    return (Outcome.PUSH, 0) if hand.score.total == dealer.total else (Outcome.LOSS, -hand.stake)


def insurance_net(box: Box, round_: Round) -> int:
    """Return what insurance won or lost, once the dealer's second card is known."""
    stake = box.insurance or 0
    return 2 * stake if stake and is_natural(round_.dealer) else -stake


def side_bets(box: Box, round_: Round) -> list[SideResult]:
    """Return the side bets that a seat made. The first cards decide them."""
    cards = *box.first_cards, round_.dealer[0]
    return [
        SideResult(SIDE_BETS[key].name, stake, SIDE_BETS[key].judge(*cards))
        for key, stake in box.bet.sides.items()
    ]


def is_even_money(box: Box, round_: Round) -> bool:
    """Say whether insuring would net exactly the bet, whatever the dealer has."""
    return box.hands[0].is_natural and round_.rules.blackjack_pays == "3:2"


def returned(box: Box, round_: Round) -> int:
    """Return what goes back to the wallet: the stakes that were not lost, and the winnings."""
    hands = sum([hand_result(hand, round_)[1] for hand in box.hands])
    sides = sum([side.net for side in side_bets(box, round_)])
    return box.staked + hands + sides + insurance_net(box, round_)
