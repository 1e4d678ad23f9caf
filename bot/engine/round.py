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

    bet: Bet
    first_cards: tuple[Card, Card]
    hands: tuple[PlayerHand, ...]
    active: int | None = None  # which hand is to be played; None when all are finished
    insurance: int | None = 0  # None until the player has answered
    forced: Forced | None = None  # why the table made their latest move, if it did
    returned: int | None = None  # None until settled

    @property
    def player(self) -> int:
        return self.bet.player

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
    dealer: Hand[Card]  # face up
    hole: Card | None  # None once it is turned
    drawn: tuple[Card, ...] = ()  # every card, the hole card too, in order
    refilled: bool = False

    def __repr__(self) -> str:
        return f"Round(number={self.number}, phase={self.phase})"  # never the hole card

    def box(self, player: int) -> Box | None:
        return next((box for box in self.boxes if box.player == player), None)

    @property
    def bets(self) -> tuple[Bet, ...]:
        return tuple([box.bet for box in self.boxes])

    @property
    def awaited(self) -> list[Box]:
        """Return the seats that may move now."""
        if self.phase is Phase.INSURANCE:
            pending = [box for box in self.boxes if box.insurance is None]
        elif self.phase is Phase.PLAYING:
            pending = [box for box in self.boxes if box.active is not None]
        else:
            return []
        return pending[:1] if self.rules.pace == "turns" else pending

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
    if round_.phase is Phase.INSURANCE or box.active is None:
        return INSURANCE_MOVES
    return hand_moves(box.hands[box.active], len(box.hands), round_.rules)


def next_shoe(last: Round | None, rules: Rules) -> Shoe:
    """Return the shoe that the round after `last` starts with."""
    if last and last.rules.decks == rules.decks and not last.refilled:
        return Shoe.fresh(rules.decks) if last.shoe.is_past_cut(rules) else last.shoe
    return Shoe.fresh(rules.decks)


def start_round(dealt: events.Dealt, rules: Rules) -> Round:
    seats = len(dealt.bets)
    upcard = dealt.cards[seats]
    insuring = is_ace(upcard)
    boxes = []
    for place, bet in enumerate(dealt.bets):
        cards = dealt.cards[place], dealt.cards[seats + 1 + place]
        hands = (PlayerHand.of(*cards, stake=bet.main),)
        boxes.append(Box(bet, cards, hands, _active(hands, rules), None if insuring else 0))
    phase = Phase.INSURANCE if insuring else Phase.PLAYING
    shoe, dealer, hole = dealt.shoe, Hand((upcard,)), dealt.hole
    round_ = Round(dealt.round, rules, phase, shoe, shoe, tuple(boxes), dealer, hole)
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
            return round_._replace(dealer=dealer, hole=None, phase=Phase.PAYING)
        case events.RoundEnded():
            return round_._replace(phase=Phase.ENDED)
    place = [box.bet.player for box in round_.boxes].index(event.player)
    box = round_.boxes[place]
    if isinstance(event, events.Settled):
        box = box._replace(returned=event.returned)
    elif isinstance(event, events.Moved) and event.move in INSURANCE_MOVES:
        box = box._replace(insurance=event.stake, forced=event.forced)
    else:
        box = _played(box, event, round_.rules)
        round_ = round_.take(event.card) if event.card else round_
    boxes = (*round_.boxes[:place], box, *round_.boxes[place + 1 :])
    if round_.phase is Phase.INSURANCE and all(box.insurance is not None for box in boxes):
        return round_._replace(boxes=boxes, phase=Phase.PLAYING)
    return round_._replace(boxes=boxes)


def _played(box: Box, event: events.Moved | events.Drew, rules: Rules) -> Box:
    if box.active is None:
        raise ValueError(f"player {box.player} has no hand to play")
    hand = box.hands[box.active].take(event.card) if event.card else box.hands[box.active]
    move, forced = (
        (event.move, event.forced) if isinstance(event, events.Moved) else (None, box.forced)
    )
    if move is Move.SPLIT:
        became = [PlayerHand.of(card, stake=hand.stake, split=True) for card in hand.cards]
    elif move is Move.DOUBLE:
        became = [hand._replace(stake=2 * hand.stake, last=move)]
    elif move is Move.STAND or move is Move.SURRENDER:
        became = [hand._replace(last=move)]
    else:
        became = [hand]
    hands = (*box.hands[: box.active], *became, *box.hands[box.active + 1 :])
    return box._replace(hands=hands, active=_active(hands, rules), forced=forced)


def _active(hands: tuple[PlayerHand, ...], rules: Rules) -> int | None:
    for place, hand in enumerate(hands):
        if len(hand.cards) == 1 or hand_moves(hand, len(hands), rules):
            return place
    return None
