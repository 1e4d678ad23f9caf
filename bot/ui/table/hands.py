"""The dealer's and the players' hands, as lines of a table's picture."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from bot.cards import Card
from bot.engine.chips import chips, signed
from bot.engine.events import Forced
from bot.engine.hands import Move, PlayerHand
from bot.engine.payout import hand_result, insurance_net, side_bets
from bot.engine.round import Box, Phase, Round
from bot.engine.score import is_natural, score

AWAITED = "👉"
_CLOSED_BY = {Move.STAND: "stands", Move.DOUBLE: "doubled", Move.SURRENDER: "surrenders"}


class Style(NamedTuple):
    """How cards are written, and the heading that makes them large. None: one line a hand."""

    write: Callable[[Iterable[Card | None]], str]
    heading: str | None = None

    def hand(self, label: str, cards: Iterable[Card | None], total: str, *facts: str) -> str:
        if self.heading:
            # A heading has its space above, so only a caption below reads as belonging to it.
            return f"{self.heading} {self.write(cards)}\u2002{total}\n{' · '.join((label, *facts))}"
        return " · ".join((f"{label} {self.write(cards)} **{total}**", *facts))


def dealer_text(round_: Round, style: Style) -> str:
    cards, peek = round_.dealer, round_.rules.peek
    total = score(cards)
    if round_.phase is not Phase.ENDED:
        checked = peek and total.total >= 10 and round_.phase is Phase.PLAYING
        facts = ["has no blackjack"] if checked else []
        showing = "ace" if total.soft else str(total)
        return style.hand("**Dealer**", (*cards, None) if peek else cards, showing, *facts)
    drew = ", ".join([card.rank for card in cards[1 + peek :]])
    text = "blackjack" if is_natural(cards) else f"{total} bust" if total.is_bust else str(total)
    return style.hand("**Dealer**", cards, text, *([f"drew {drew}"] if drew else []))


def box_text(box: Box, round_: Round, name: str, awaited: bool, style: Style) -> str:
    split = len(box.hands) > 1
    lines = [name] if split and not style.heading else []
    for place, hand in enumerate(box.hands):
        label = name
        if split:
            label = f"{name}, hand {place + 1}" if style.heading else f"Hand {place + 1}"
        playing = awaited and place == (box.active or 0)
        facts = [f"bet {chips(hand.stake)}", *([] if playing else _state(box, place, round_))]
        lines.append(
            style.hand(f"{AWAITED} {label}" if playing else label, hand.cards, _total(hand), *facts)
        )
    if box.forced is Forced.IDLE:
        lines[-1] += " · out of time"
    if extras := _extras(box, round_):
        lines.append(" · ".join(extras))
    return "\n".join(lines)


def _state(box: Box, place: int, round_: Round) -> list[str]:
    hand = box.hands[place]
    if hand.score.is_bust:
        return []
    if round_.phase is Phase.ENDED:
        outcome, net = hand_result(hand, round_)
        word = "win" if hand.is_natural and net > 0 else outcome
        result = f"{word} {signed(net)}" if net and len(box.hands) > 1 else word
        return ["doubled", result] if hand.last is Move.DOUBLE else [result]
    if box.active is not None and place >= box.active:
        return ["waiting"]
    return [] if hand.is_natural else [_CLOSED_BY[hand.last or Move.STAND]]


def _total(hand: PlayerHand) -> str:
    total, soft = hand.score
    if total > 21:
        return f"{total} bust"
    if total == 21 or len(hand.cards) == 1:
        return "blackjack" if hand.is_natural else str(total)
    return f"{'soft' if soft else 'hard'} {total}"


def _extras(box: Box, round_: Round) -> list[str]:
    extras = [
        f"{side.name}: {f'{side.line.name} ' if side.line else ''}{signed(side.net)}"
        for side in side_bets(box, round_)
    ]
    if box.insurance:
        peeked = round_.rules.peek and round_.phase is Phase.PLAYING
        if peeked or round_.phase is Phase.ENDED:
            extras.append(f"Insurance: {signed(insurance_net(box, round_))}")
        else:
            extras.append(f"Insured for {chips(box.insurance)}")
    return extras
