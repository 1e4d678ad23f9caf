"""The lines of a table that hold cards. A hand's cards, owner and total always share one line."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from bot.cards import Card
from bot.engine import Box, Phase, Round, signed
from bot.engine.hands import PlayerHand, is_natural, score, score_name
from bot.engine.payout import hand_result, outcome_name
from bot.words import Text, joined, msg, msg_in

DOT = " · "
_BLACKJACK = msg_in("a hand's total", "blackjack")


class Style(NamedTuple):
    """How cards are written, and the heading, such as `# `, that makes them large."""

    write: Callable[[Iterable[Card | None]], str]
    heading: str = ""

    def line(self, cards: Iterable[Card | None], *words: Text | None) -> Text:
        return joined([self.heading + self.write(cards), joined(words, DOT)])


def dealer_line(round_: Round, style: Style) -> Text:
    face_down = [None] if round_.hole else []
    return style.line([*round_.dealer, *face_down], dealer_total(round_))


def dealer_total(round_: Round) -> Text:
    cards = round_.dealer
    total, soft = score(cards)
    if is_natural(cards):
        return msg("Dealer {total}", total=_BLACKJACK)
    if len(cards) == 1 and soft:
        return msg("Dealer {total}", total=msg_in("the dealer's only card", "ace"))
    return msg("Dealer {total}", total=total)


def own_lines(box: Box, round_: Round, style: Style) -> list[Text]:
    """Return the hands of a player who is alone at the table."""
    if len(box.hands) > 1:
        return seat_lines(box, round_, None, style)
    (hand,) = box.hands
    if hand.is_natural:
        return [style.line(hand.cards, msg("You: blackjack!"))]
    return [style.line(hand.cards, msg("You {total}", total=hand_total(hand)))]


def seat_lines(box: Box, round_: Round, name: Text | None, style: Style) -> list[Text]:
    """Return a seat's hands. Each split hand says its own result, or that it is the one in play."""
    if len(box.hands) == 1:
        return [style.line(box.hands[0].cards, hand_total(box.hands[0]), name)]
    lines = []
    for place, hand in enumerate(box.hands):
        # Without headings there is no room to repeat the name.
        owner = name if style.heading or not place else None
        label = owner if name else msg("Hand {number}", number=place + 1)
        after: Text | None = None
        if round_.phase is Phase.ENDED or hand.score.is_bust:
            outcome, net = hand_result(hand, round_)
            after = signed(net) if net else outcome_name(outcome)
        elif place == box.active and box in round_.awaited:
            label = joined([label, "👈"])
        lines.append(style.line(hand.cards, hand_total(hand), label, after))
    return lines


def hand_total(hand: PlayerHand) -> Text:
    if hand.is_natural:
        return _BLACKJACK
    return score_name(hand.score) if len(hand.cards) > 1 else str(hand.score.total)
