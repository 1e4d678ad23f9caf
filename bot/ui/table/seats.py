"""The lines of the dealer and of each seat: cards, and under them the stake or the result.

A hand's cards, owner and total always share one line.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from bot.cards import Card
from bot.engine import CHIP, Bet, Box, Move, Phase, Round, chips, signed
from bot.engine.events import Forced
from bot.engine.hands import PlayerHand, is_natural, score, score_name
from bot.engine.payout import Outcome, hand_result, insurance_net, outcome_name, side_bets
from bot.store.latest import Paid
from bot.words import Language, Message, Text, joined, msg, msg_in, plural

DOT = " · "
_BLACKJACK = msg_in("a hand's total", "blackjack")
_LEAST_STREAK = 3
_MILESTONES = (10, 25, 50, 100, 250, 500)  # rounds played; after these, every thousand
_OUT_OF_TIME = msg("out of time")
_LINE_WIDTH = 31.5  # of a phone's line, in digits
_NARROW = " \u00a0\u202f·,.!fijlrtı"  # each about half as wide as a digit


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


def stake_line(box: Box, round_: Round, balance: int | None, is_alone: bool) -> Message:
    """Describe a seat in a round in play. Among friends it also says who is awaited."""
    stake = chips(sum([hand.stake for hand in box.hands]))
    if box.active is not None or box.insurance is None or is_alone:
        mark = "👉" if box in round_.awaited and not is_alone else None
        funds = None if balance is None else msg("balance {balance}", balance=chips(balance))
        return joined([mark, joined([msg("Bet {stake}", stake=stake), funds], DOT)])
    return joined([_finished(box), msg("bet {stake}", stake=stake)], DOT)


def result_line(
    box: Box, round_: Round, paid: Paid | None, waiting: Bet | None, balance: int, say: Language
) -> Message:
    """Describe a seat in a finished round. `balance` is the player's now."""
    parts: list[Text | None] = [result(box, round_)]
    if waiting:
        parts.append(next_bet(waiting))
    elif paid and (balance < paid.balance or paid.balance < round_.rules.min_bet * CHIP <= balance):
        # Again could stake more of it than they expect, or they are no longer out of chips.
        parts.append(msg("balance now {balance}", balance=chips(balance)))
    elif paid:
        parts.append(msg("balance {balance}", balance=chips(paid.balance)))
    if box.forced is Forced.IDLE:
        parts.append(_OUT_OF_TIME)
    elif not waiting and (remark := _moment(box, round_, paid)):
        with_remark = joined([*parts, remark], DOT)
        if fits_a_line(say(with_remark)):
            return with_remark
    return joined(parts, DOT)


def fits_a_line(text: str) -> bool:
    """Estimate whether a phone shows a text on one line. A second line would move the buttons."""
    shown = text.replace("**", "")
    return len(shown) - sum(map(shown.count, _NARROW)) / 2 <= _LINE_WIDTH


def result(box: Box, round_: Round) -> Message:
    """Say what a seat won or lost in all, side bets and insurance included."""
    outcomes = {hand_result(hand, round_)[0] for hand in box.hands}
    amount = chips(abs(box.net))
    if box.net > 0:
        mark = "🎉" if Outcome.NATURAL in outcomes else "🏆"
        # Translators: Stands under "You" or a name, on a line that must not wrap. "+100" will do.
        return joined([mark, msg("**Won {amount}**", amount=amount)])
    if not box.net:
        is_push = outcomes == {Outcome.PUSH} and box.staked == sum([h.stake for h in box.hands])
        return joined(["🤝", msg("**Push**, bet returned") if is_push else msg("**Broke even**")])
    if outcomes == {Outcome.BUST}:
        return joined(["💥", msg("**Bust, lost {amount}**", amount=amount)])
    if outcomes == {Outcome.SURRENDER}:
        return joined(["🏳️", msg("**Gave up {amount}**", amount=amount)])
    return joined(["💸", msg("**Lost {amount}**", amount=amount)])


def next_bet(bet: Bet) -> Message:
    # Translators: Stands beside the current bet, so keep "next".
    return msg("next bet {amount}", amount=chips(bet.total))


def side_results(box: Box, round_: Round) -> list[Text]:
    """Return how each side bet and any insurance went, as soon as that is known."""
    parts: list[Text] = []
    for side in side_bets(box, round_):
        how = side.line.name if side.line else None
        values = {"bet": side.name, "result": joined([how, signed(side.net)])}
        parts.append(msg("{bet}: {result}", **values))
    if box.insurance:
        if round_.phase is Phase.ENDED or (round_.rules.peek and round_.phase is Phase.PLAYING):
            parts.append(msg("Insurance: {net}", net=signed(insurance_net(box, round_))))
        else:
            parts.append(msg("Insured for {amount}", amount=chips(box.insurance)))
    if parts and round_.phase is Phase.ENDED:  # so that the parts add up to the result
        on_hands = sum([hand_result(hand, round_)[1] for hand in box.hands])
        parts.insert(0, msg("Main bet: {net}", net=signed(on_hands)))
    return parts


def _finished(box: Box) -> Message:
    """Say how a player's part ended, while others still play."""
    last = box.hands[-1]
    if box.forced is Forced.IDLE:
        return msg("Out of time, stands")
    if last.is_natural:
        return joined(["🎉", msg("Blackjack!")])
    if len(box.hands) > 1:
        return msg("Done")
    if last.score.is_bust:
        return joined(["💥", msg("Bust")])
    if last.last is Move.SURRENDER:
        return msg("Surrendered")
    return msg("Doubled") if last.last is Move.DOUBLE else msg("Stands")


def _moment(box: Box, round_: Round, paid: Paid | None) -> Message | None:
    """Pick the one thing worth a remark. A loss gets none: nothing should egg a loser on."""
    if box.net <= 0:
        return None
    if paid and paid.wins == 1:
        return msg("first win!")
    if paid and paid.is_best_win:
        return msg("best win!")
    if paid and paid.streak >= _LEAST_STREAK:
        return plural("{count} in a row", "{count} in a row", paid.streak)
    if paid and paid.rounds and (paid.rounds in _MILESTONES or not paid.rounds % 1000):
        return plural("{count} round", "{count} rounds", paid.rounds)
    if score(round_.dealer).is_bust:
        # Translators: Stands under a player's name, so keep the word for the dealer.
        return msg("dealer bust")
    return msg("doubled") if box.hands[0].last is Move.DOUBLE else None
