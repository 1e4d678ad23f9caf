"""The dealer's part in a round: dealing, judging moves, drawing and paying."""

from bot.cards import Card
from bot.engine.bets import Bet
from bot.engine.events import DealerPlayed, Dealt, Drew, Moved, PlayEvent, RoundEnded, Settled
from bot.engine.hands import INSURANCE_MOVES, Move, is_natural, most_value, price, score
from bot.engine.payout import returned
from bot.engine.refusal import Refusal
from bot.engine.round import Box, Phase, Round, legal_moves
from bot.engine.rules import Rules
from bot.engine.shoe import Draw, Shoe, after_draw
from bot.words import either, joined, msg, msg_in

_VERBS = {
    Move.HIT: msg_in("you can …", "hit"),
    Move.STAND: msg_in("you can …", "stand"),
    Move.DOUBLE: msg_in("you can …", "double"),
    Move.SPLIT: msg_in("you can …", "split"),
    Move.SURRENDER: msg_in("you can …", "surrender"),
}
_NOT_NOW = {
    Move.HIT: msg("Split aces get one card each."),
    Move.DOUBLE: msg("You can't double this hand."),
    Move.SPLIT: msg("You can't split this hand."),
    Move.SURRENDER: msg("You can't surrender this hand."),
    Move.INSURE: msg("You can't take insurance now."),
    Move.DECLINE: msg("You can't take insurance now."),
}


def deal(
    number: int, at: int, rules: Rules, shoe: Shoe, bets: tuple[Bet, ...], draw: Draw
) -> Dealt:
    """Deal a card to each seat, the upcard, a second to each seat, and any hole card."""
    face_up = 2 * len(bets) + 1
    drawn, left = [draw(shoe, 0)], shoe
    while len(drawn) < face_up + rules.peek:
        left = after_draw(left, drawn, rules.decks)
        drawn.append(draw(left, len(drawn)))
    hole = drawn.pop() if rules.peek else None
    return Dealt(number, at, bets, shoe, tuple(drawn), hole)


def judge(round_: Round, box: Box, move: Move, draw: Draw, at: int, missed: int = 0) -> Moved:
    """Make a move, or refuse an illegal one."""
    moves = require_turn(round_, box)
    if move not in moves:
        if moves == INSURANCE_MOVES:
            raise Refusal(msg("The dealer shows an ace. Take or decline insurance first."))
        instead = msg("You can {moves}.", moves=either(_VERBS[legal] for legal in moves))
        raise Refusal(joined([_NOT_NOW[move], instead]))
    takes_card = move is Move.HIT or move is Move.DOUBLE
    card = draw(round_.shoe, len(round_.drawn)) if takes_card else None
    return Moved(box.player, move, at, card, price(move, box.bet.main), None, missed)


def require_turn(round_: Round, box: Box) -> tuple[Move, ...]:
    """Return a seat's legal moves, or refuse with the reason that it has none."""
    if moves := legal_moves(round_, box):
        return moves
    if round_.phase is Phase.INSURANCE and box.insurance is not None:
        raise Refusal(msg("You have answered. Waiting for the other players."))
    if round_.phase is not Phase.INSURANCE and box.active is None:
        raise Refusal(msg("Your hand is finished. The dealer plays when the others are done."))
    raise Refusal(msg("It's not your turn yet. The table shows when it is."))


def next_duty(round_: Round, draw: Draw, at: int, secret: bytes) -> PlayEvent | None:
    """Return what the dealer does next unasked. None: it is a player's move, or all is over."""
    if round_.phase is Phase.PLAYING:
        if round_.hole and is_natural((round_.dealer[0], round_.hole)):
            return DealerPlayed()
        for box in round_.awaited:
            if box.active is not None and len(box.hands[box.active].cards) == 1:
                return Drew(box.player, draw(round_.shoe, len(round_.drawn)))
        return None if round_.awaited else DealerPlayed(_dealer_draws(round_, draw))
    if round_.phase is Phase.PAYING:
        for box in round_.boxes:
            if box.returned is None:
                return Settled(box.player, box.staked, returned(box, round_))
        return RoundEnded(at, secret)
    return None


def _dealer_draws(round_: Round, draw: Draw) -> tuple[Card, ...]:
    cards = (*round_.dealer, round_.hole) if round_.hole else tuple(round_.dealer)
    shoe, drawn, rules = round_.shoe, list(round_.drawn), round_.rules
    any_live = any(hand.is_live for box in round_.boxes for hand in box.hands)
    while _must_hit(cards, rules) if any_live else _must_show(cards, round_):
        drawn.append(card := draw(shoe, len(drawn)))
        cards, shoe = (*cards, card), after_draw(shoe, drawn, rules.decks)
    return tuple(drawn[len(round_.drawn) :])


def _must_hit(cards: tuple[Card, ...], rules: Rules) -> bool:
    total, soft = score(cards)
    return total < 17 or (total == 17 and soft and rules.hit_soft_17)


def _must_show(cards: tuple[Card, ...], round_: Round) -> bool:
    """Say whether a second card is needed only because a natural would change a payout."""
    if len(cards) > 1 or most_value(cards[0]) < 10:
        return False
    return any(
        box.insurance or box.hands[0].is_natural or box.hands[0].last is Move.SURRENDER
        for box in round_.boxes
    )
