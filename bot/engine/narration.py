"""A round in words, for the terminal and for History. Never a hidden card or secret."""

from collections.abc import Callable, Container, Iterable, Iterator

from bot.cards import Card
from bot.engine import events
from bot.engine.bets import Bet
from bot.engine.events import Event, Forced
from bot.engine.hands import Move, is_natural, score, score_name
from bot.engine.money import chips, signed
from bot.engine.payout import SideResult, hand_result, insurance_net, outcome_name, side_bets
from bot.engine.round import Box, Round
from bot.engine.shoe import Shoe
from bot.words import Message, Text, joined, msg, msg_in


def story(
    steps: Iterable[tuple[Event, Round | None, Round]],
    players: Container[int | None],
    name: Callable[[int], Text],
    face: Callable[[Card], str] = str,
) -> Message:
    """Tell what the dealer and these players did in a round, from their bets to their results."""
    lines: list[Message | None] = []
    for event, before, after in steps:
        boxes = [box for box in after.boxes if box.player in players]
        told = narrate(event, before, after, name, face)
        match event:
            case events.Dealt():
                lines += [_bet(name(box.player), box.bet) for box in boxes]
                lines.append(told)
                for box in boxes:
                    lines += [_side_bet(name(box.player), side) for side in side_bets(box, after)]
            case events.Settled() if event.player in players:
                lines += [*_results(name(event.player), after.box(event.player), after), told]
            case events.Moved() | events.Drew() if event.player in players:
                lines.append(told)
            case events.DealerPlayed():
                lines.append(told)
    return joined(lines, "\n")


def narrate(
    event: Event,
    before: Round | None,
    after: Round | None,
    name: Callable[[int], Text],
    face: Callable[[Card], str] = str,
) -> Message | None:
    """Tell a bet, a card, a move or a payout, given the table's round before and after it."""

    def shown(cards: Iterable[Card]) -> str:
        return " ".join(map(face, cards))

    match event:
        case events.BetPlaced(bet=bet):
            return _bet(name(bet.player), bet)
        case events.Dealt() if after:
            opening = (
                msg("Round {number} is dealt from a fresh shoe.", number=event.round)
                if event.shoe == Shoe.fresh(after.rules.decks)
                else msg("Round {number} is dealt.", number=event.round)
            )
            seats = [
                msg(
                    "{name} gets {cards} ({total}).",
                    name=name(box.player),
                    cards=shown(box.first_cards),
                    total=score_name(score(box.first_cards)),
                )
                for box in after.boxes
            ]
            upcard = msg("The dealer shows {card}.", card=shown(after.dealer))
            return joined([opening, *seats, upcard])
        case events.Moved(card=None):
            return _moved(event, name(event.player))
        case events.Moved(card=Card() as card) | events.Drew(card=card) if before:
            box = before.box(event.player)
            assert box
            hand = box.hands[box.active or 0].take(card)
            total = _bust(hand.score.total) if hand.score.is_bust else score_name(hand.score)
            if isinstance(event, events.Moved):
                return _took_card(event.move, name(event.player), face(card), total)
            return msg(
                "{name}'s hand {number} becomes {cards} ({total}).",
                name=name(event.player),
                number=(box.active or 0) + 1,
                cards=shown(hand.cards),
                total=total,
            )
        case events.DealerPlayed() if before and after:
            hole = face(before.hole) if before.hole else None
            return _dealer_played(after, hole, shown(event.cards))
        case events.Settled():
            net = signed(event.returned - event.staked)
            return msg("Result for {name}: {amount}.", name=name(event.player), amount=net)
    return None


def _bet(name: Text, bet: Bet) -> Message:
    main, sides = chips(bet.main), chips(bet.total - bet.main)
    if not bet.sides:
        return msg("{name} bets {amount}.", name=name, amount=main)
    return msg("{name} bets {amount} and {sides} on the side.", name=name, amount=main, sides=sides)


def _bust(total: int) -> Message:
    return msg_in("a hand's total", "{total}, bust", total=total)


def _moved(event: events.Moved, name: Text) -> Message:
    """Tell a move that takes no card. Only standing and declining are ever forced."""
    return {
        (Move.STAND, None): msg("{name} stands.", name=name),
        (Move.STAND, Forced.IDLE): msg("{name} stands (out of time).", name=name),
        (Move.STAND, Forced.AWAY): msg("{name} stands (away).", name=name),
        (Move.DECLINE, None): msg("{name} declines insurance.", name=name),
        (Move.DECLINE, Forced.IDLE): msg("{name} declines insurance (out of time).", name=name),
        (Move.DECLINE, Forced.AWAY): msg("{name} declines insurance (away).", name=name),
        (Move.INSURE, None): msg("{name} takes insurance.", name=name),
        (Move.SPLIT, None): msg("{name} splits.", name=name),
        (Move.SURRENDER, None): msg("{name} surrenders.", name=name),
    }[event.move, event.forced]


def _took_card(move: Move, name: Text, card: str, total: Text) -> Message:
    if move is Move.DOUBLE:
        return msg("{name} doubles and gets {card} ({total}).", name=name, card=card, total=total)
    return msg("{name} hits and gets {card} ({total}).", name=name, card=card, total=total)


def _dealer_played(round_: Round, hole: str | None, cards: str) -> Message:
    dealer = score(round_.dealer)
    total: Text = _bust(dealer.total) if dealer.is_bust else str(dealer.total)
    if is_natural(round_.dealer):
        total = msg_in("a hand's total", "blackjack")
    if hole and cards:
        return msg(
            "The dealer turns {card} and draws {cards} ({total}).",
            card=hole,
            cards=cards,
            total=total,
        )
    if hole:
        return msg("The dealer turns {card} ({total}).", card=hole, total=total)
    if cards:
        return msg("The dealer draws {cards} ({total}).", cards=cards, total=total)
    return msg("The dealer draws nothing ({total}).", total=total)


def _results(name: Text, box: Box | None, round_: Round) -> Iterator[Message]:
    """Yield how each hand and any insurance ended, unless the round's net says it all."""
    if not box or not (len(box.hands) > 1 or box.insurance or box.bet.total > box.bet.main):
        return
    for number, hand in enumerate(box.hands, start=1):
        outcome, won = hand_result(hand, round_)
        how, net = outcome_name(outcome), signed(won)
        if len(box.hands) > 1:
            yield msg(
                "{name}'s hand {number}: {outcome}, {net}.",
                name=name,
                number=number,
                outcome=how,
                net=net,
            )
        else:
            yield msg("{name}'s hand: {outcome}, {net}.", name=name, outcome=how, net=net)
    if box.insurance:
        yield msg("{name}'s insurance: {net}.", name=name, net=signed(insurance_net(box, round_)))


def _side_bet(name: Text, side: SideResult) -> Message:
    bet, net = side.name, signed(side.net)
    if not side.line:
        return msg("{name}'s {side_bet}: lost, {net}.", name=name, side_bet=bet, net=net)
    line = side.line.name
    return msg("{name}'s {side_bet}: {line}, {net}.", name=name, side_bet=bet, line=line, net=net)
