"""The dealer's and the players' hands, as lines of a table's picture."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from bot.cards import Card
from bot.engine.chips import chips, signed
from bot.engine.events import Forced
from bot.engine.hands import Move, PlayerHand
from bot.engine.payout import hand_result, insurance_net, side_bets
from bot.engine.round import Box, Phase, Round
from bot.engine.score import is_natural, most_value, score

AWAITED = "▶"
_CLOSED_BY = {Move.STAND: "stands", Move.DOUBLE: "doubled", Move.SURRENDER: "surrenders"}


class Style(NamedTuple):
    """How cards are written, and the heading that makes them large. None: on the label's line."""

    write: Callable[[Iterable[Card | None]], str]
    heading: str | None = None

    def hand(self, label: str, cards: Iterable[Card | None], facts: str) -> str:
        if self.heading:
            return f"{label} · {facts}\n{self.heading} {self.write(cards)}"
        return f"{label} {self.write(cards)} {facts}"


def dealer_text(round_: Round, style: Style) -> str:
    cards = round_.dealer
    if round_.phase is not Phase.ENDED:
        upcard = most_value(cards[0])
        facts = f"shows **{'an ace' if upcard == 11 else upcard}**"
        if round_.rules.peek and upcard >= 10 and round_.phase is Phase.PLAYING:
            facts += " · no blackjack"
        return style.hand("**Dealer**", (*cards, None) if round_.rules.peek else cards, facts)
    total = score(cards)
    facts = f"**{total}** · bust" if total.is_bust else f"**{total}**"
    if is_natural(cards):
        facts = "**blackjack**"
    if drew := cards[1 + round_.rules.peek :]:
        facts += f" · drew {', '.join([card.rank for card in drew])}"
    return style.hand("**Dealer**", cards, facts)


def box_text(box: Box, round_: Round, name: str, awaited: bool, style: Style) -> str:
    if len(box.hands) == 1:
        label = f"{AWAITED} {name}" if awaited else name
        lines = [style.hand(label, box.hands[0].cards, _facts(box, 0, round_, awaited))]
    else:
        lines = [f"{name} · {len(box.hands)} hands"]
        for place, hand in enumerate(box.hands):
            playing = awaited and place == box.active
            label = f"{AWAITED} **Hand {place + 1}**" if playing else f"Hand {place + 1}"
            lines.append(style.hand(label, hand.cards, _facts(box, place, round_, playing)))
    if extras := _extras(box, round_):
        lines.append(" · ".join(extras))
    return "\n".join(lines)


def _facts(box: Box, place: int, round_: Round, awaited: bool) -> str:
    hand = box.hands[place]
    facts = f"**{_total(hand)}** · bet {chips(hand.stake)}"
    if round_.phase is Phase.ENDED:
        outcome, net = hand_result(hand, round_)
        word = "win" if hand.is_natural and net > 0 else outcome
        amount = f" {signed(net)}" if net and len(box.hands) > 1 else ""
        return f"{facts} · {'doubled · ' * (hand.last is Move.DOUBLE)}{word}{amount}"
    if awaited or hand.is_natural:
        return facts
    if hand.score.is_bust:
        return f"{facts} · bust"
    if box.active is not None and place >= box.active:
        return f"{facts} · waiting"
    return f"{facts} · {_CLOSED_BY[hand.last or Move.STAND]}"


def _total(hand: PlayerHand) -> str:
    total, soft = hand.score
    if hand.is_natural:
        return "blackjack"
    if total >= 21 or len(hand.cards) == 1:
        return str(total)
    return f"{'soft' if soft else 'hard'} {total}"


def _extras(box: Box, round_: Round) -> list[str]:
    extras = [
        f"{side.name}: {side.line.name if side.line else 'lost'} {signed(side.net)}"
        for side in side_bets(box, round_)
    ]
    if box.insurance:
        decided = round_.phase is Phase.ENDED or (
            round_.rules.peek and round_.phase is Phase.PLAYING
        )
        net = insurance_net(box, round_)
        result = (
            f"{'won' if net > 0 else 'lost'} {signed(net)}" if decided else chips(box.insurance)
        )
        extras.append(f"Insurance: {result}")
    if box.forced is Forced.IDLE:
        extras.append("Ran out of time")
    return extras
