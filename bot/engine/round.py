"""One round from the deal on: its state, and how events change it."""

from enum import StrEnum
from typing import NamedTuple

from bot.cards import Card, Hand
from bot.engine import events
from bot.engine.bets import Bet
from bot.engine.events import Forced, PlayEvent
from bot.engine.hands import INSURANCE_MOVES, Move, PlayerHand, hand_moves, is_ace
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe, after_draw


class Phase(StrEnum):
    """Dealing is a single event, and paying passes within one step: no picture shows either."""

    BETTING = "betting"
    INSURANCE = "insurance"
    PLAYING = "playing"
    PAYING = "paying"
    ENDED = "ended"


class Box(NamedTuple):
    """One player's part in a round."""

    player: int
    bet: Bet
    first_cards: tuple[Card, Card]
    hands: tuple[PlayerHand, ...]
    active: int | None  # which hand is to be played; None when all are finished
    moves: tuple[Move, ...]  # what that hand may do, once it is this seat's turn
    insurance: int | None  # None until the player has answered
    forced: Forced | None = None  # why the table made their latest move, if it did
    returned: int | None = None  # None until settled

    @property
    def staked(self) -> int:
        on_hands = sum([hand.stake for hand in self.hands])
        return on_hands + sum(self.bet.sides.values()) + (self.insurance or 0)

    @property
    def net(self) -> int:
        return (self.returned or 0) - self.staked


class Round(NamedTuple):
    number: int
    rules: Rules
    phase: Phase
    opening_shoe: Shoe
    shoe: Shoe
    boxes: tuple[Box, ...]
    awaited: tuple[Box, ...]  # those that may move now
    dealer: Hand[Card]  # face up
    hole: Card | None  # None once it is turned
    drawn: tuple[Card, ...] = ()  # every card, the hole card too, in order
    refilled: bool = False

    def __repr__(self) -> str:
        return f"Round(number={self.number}, phase={self.phase})"  # never the hole card

    def box(self, player: int) -> Box | None:
        for box in self.boxes:
            if box.player == player:
                return box
        return None

    @property
    def bets(self) -> tuple[Bet, ...]:
        return tuple([box.bet for box in self.boxes])

    def take(self, *cards: Card) -> "Round":
        """Move cards out of the shoe."""
        if len(cards) < self.shoe.size:
            return self._replace(shoe=self.shoe.without(*cards), drawn=self.drawn + cards)
        shoe, drawn = self.shoe, self.drawn
        for card in cards:
            drawn += (card,)
            shoe = after_draw(shoe, drawn, self.rules.decks)
        return self._replace(shoe=shoe, drawn=drawn, refilled=True)


def legal_moves(round_: Round, box: Box) -> tuple[Move, ...]:
    """Return what a seat may do now. This decides both the buttons and the refusals."""
    if box not in round_.awaited:
        return ()
    return INSURANCE_MOVES if box.insurance is None else box.moves


def next_shoe(last: Round | None, rules: Rules) -> Shoe:
    """Return the shoe that the round after `last` starts with."""
    if not last or last.rules.decks != rules.decks or last.refilled or last.shoe.is_past_cut(rules):
        return Shoe.fresh(rules.decks)
    return last.shoe


def start_round(dealt: events.Dealt, rules: Rules) -> Round:
    seats = len(dealt.bets)
    upcard = dealt.cards[seats]
    insurance = None if is_ace(upcard) else 0
    boxes = []
    for place, bet in enumerate(dealt.bets):
        cards = dealt.cards[place], dealt.cards[seats + 1 + place]
        hands = (PlayerHand.of(*cards, stake=bet.main),)
        boxes.append(Box(bet.player, bet, cards, hands, *_next_hand(hands, rules), insurance))
    phase, awaited = _whose_turn(boxes, rules)
    shoe, dealer, hole = dealt.shoe, Hand((upcard,)), dealt.hole
    round_ = Round(dealt.round, rules, phase, shoe, shoe, tuple(boxes), awaited, dealer, hole)
    return round_.take(*dealt.cards, hole) if hole else round_.take(*dealt.cards)


def evolve_round(round_: Round, event: PlayEvent) -> Round:
    """Apply an event without judging it."""
    match event:
        case events.Hinted():
            return round_
        case events.DealerPlayed():
            turned = (round_.hole,) if round_.hole else ()
            dealer = round_.dealer.add(*turned, *event.cards)
            round_ = round_.take(*event.cards) if event.cards else round_
            return round_._replace(dealer=dealer, hole=None, phase=Phase.PAYING, awaited=())
        case events.RoundEnded():
            return round_._replace(phase=Phase.ENDED)
    boxes = list(round_.boxes)
    place = [box.player for box in boxes].index(event.player)
    if isinstance(event, events.Settled):
        boxes[place] = boxes[place]._replace(returned=event.returned)
        return round_._replace(boxes=tuple(boxes))
    boxes[place] = _played(boxes[place], event, round_.rules)
    phase, awaited = _whose_turn(boxes, round_.rules)
    round_ = round_.take(event.card) if event.card else round_
    return round_._replace(boxes=tuple(boxes), phase=phase, awaited=awaited)


def _played(box: Box, event: events.Moved | events.Drew, rules: Rules) -> Box:
    move, forced = None, box.forced
    if isinstance(event, events.Moved):
        move, forced = event.move, event.forced
        if move in INSURANCE_MOVES:
            return box._replace(insurance=event.stake, forced=forced)
    if box.active is None:
        raise ValueError(f"player {box.player} has no hand to play")
    hand = box.hands[box.active].take(event.card) if event.card else box.hands[box.active]
    if move is Move.SPLIT:
        became = [PlayerHand.of(card, stake=hand.stake, split=True) for card in hand.cards]
    elif move is Move.DOUBLE:
        became = [hand._replace(stake=2 * hand.stake, last=move)]
    elif move is Move.STAND or move is Move.SURRENDER:
        became = [hand._replace(last=move)]
    else:
        became = [hand]
    hands = (*box.hands[: box.active], *became, *box.hands[box.active + 1 :])
    active, moves = _next_hand(hands, rules)
    return box._replace(hands=hands, active=active, moves=moves, forced=forced)


def _next_hand(hands: tuple[PlayerHand, ...], rules: Rules) -> tuple[int | None, tuple[Move, ...]]:
    """Return the place of the first hand that is not finished, and its moves."""
    for place, hand in enumerate(hands):
        if (moves := hand_moves(hand, len(hands), rules)) or len(hand.cards) == 1:
            return place, moves
    return None, ()


def _whose_turn(boxes: list[Box], rules: Rules) -> tuple[Phase, tuple[Box, ...]]:
    """Return the phase of a round that the dealer has not played yet, and who may move."""
    phase, pending = Phase.INSURANCE, [box for box in boxes if box.insurance is None]
    if not pending:
        phase, pending = Phase.PLAYING, [box for box in boxes if box.active is not None]
    return phase, tuple(pending[:1] if rules.pace == "turns" else pending)
