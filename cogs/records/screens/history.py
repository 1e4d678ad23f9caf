"""The list of a player's rounds, each with what its result was made of."""

from collections.abc import Iterator
from typing import Any

from bot.engine import Box, Move, Round, chips, signed
from bot.engine.hands import PlayerHand
from bot.engine.payout import hand_result, insurance_net, outcome_name, side_bets
from bot.store import Account
from bot.store.results import Result
from bot.ui.buttons import button, view
from bot.ui.embeds import text_embed
from bot.ui.pages import Page
from bot.words import Language, Message, Text, joined, msg, msg_in
from bot.words.times import countdown
from cogs.records.logic import Played

_SITTING_GAP_MS = 30 * 60 * 1000  # rounds at one table that are closer than this share a heading
_NOT_LISTED = msg(
    "Tournament hands are not listed here. You can download them with `/blackjack mydata`."
)


def history_screen(
    page: Page[Played], me: Account, user: int, is_personal: bool, say: Language
) -> dict[str, Any]:
    lines: list[Text] = []
    later = None
    for result, round_ in page.rows:
        if not (later and _same_sitting(result, later)):
            lines.append(_heading(result, is_personal))
        parts = _parts(box, round_) if round_ and (box := round_.box(me.id)) else ()
        lines.append(joined([f"`#{result.round}` **{say(signed(result.net))}**", *parts], " · "))
        later = result
    if me.entered and not page.number:
        lines.append(_NOT_LISTED)
    nothing = msg("No rounds yet. Matches are not listed here. Try `/blackjack play`.")
    hint = msg("Press a number to open that round") if page.rows else None
    footer = joined([page.footer(), hint], " · ")
    embed = text_embed(say, lines or [nothing], title=msg("Your rounds"), footer=footer)
    numbers = [result.round for result, _ in page.rows]
    buttons = [
        button(say(_label(r, numbers)), "past", user, r.channel, r.table, r.round, row=index // 5)
        for index, (r, _) in enumerate(page.rows)
    ]
    return {"embed": embed, "view": view(buttons + page.buttons(say, "history", user, row=2))}


def _label(result: Result, numbers: list[int]) -> Text:
    """Give a round the number that its table shows and `verify` takes. Tables share numbers."""
    table = msg("Table {table}", table=result.table) if numbers.count(result.round) > 1 else None
    return joined([f"#{result.round}", table], " · ")


def _same_sitting(one: Result, later: Result) -> bool:
    same_table = (one.channel, one.table) == (later.channel, later.table)
    return same_table and later.at - one.at < _SITTING_GAP_MS


def _heading(result: Result, is_personal: bool) -> Message:
    table, when, channel = result.table, countdown(result.at), f"<#{result.channel}>"
    if is_personal:  # a DM has no mention
        return msg("Table {table}, {when}", table=table, when=when)
    return msg("{channel} table {table}, {when}", channel=channel, table=table, when=when)


def _parts(box: Box, round_: Round) -> Iterator[Text]:
    """Yield how each hand and each other bet ended. Their amounts add up to the round's."""
    sides = side_bets(box, round_)
    if len(box.hands) == 1 and not (sides or box.insurance):
        (hand,) = box.hands
        yield outcome_name(hand_result(hand, round_)[0])
        bet, stake = chips(box.bet.main), chips(hand.stake)
        if hand.last is Move.DOUBLE:
            yield msg_in("a round in a list", "{bet} doubled to {stake}", bet=bet, stake=stake)
        else:
            yield msg_in("a round in a list", "bet {amount}", amount=bet)
        return
    for hand in box.hands:
        yield joined([_outcome(hand, round_), signed(hand_result(hand, round_)[1])])
    if box.insurance:
        yield msg_in("a round in a list", "insurance {net}", net=signed(insurance_net(box, round_)))
    if sides:
        net = signed(sum(side.net for side in sides))
        yield msg_in("a round in a list", "side bets {net}", net=net)


def _outcome(hand: PlayerHand, round_: Round) -> Message:
    outcome = outcome_name(hand_result(hand, round_)[0])
    if hand.last is Move.DOUBLE:
        return msg_in("a round in a list", "{outcome} (doubled)", outcome=outcome)
    return outcome
