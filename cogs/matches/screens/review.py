"""A player's match, hand by hand, with what the coach would have bet on the last one."""

from collections.abc import Sequence
from typing import Any

import discord

from bot.casino.place_names import table_name
from bot.engine import chips
from bot.store.results import Result
from bot.ui.buttons import button, view
from bot.ui.embeds import FELT
from bot.words import Language, Message, joined, msg, msg_in
from cogs.matches.logic.match import STACK, Match
from cogs.matches.screens.table import net

_IN_A_ROW = 5


def review(
    match: Match, user: int, played: Sequence[Result], advice: Message | None, say: Language
) -> dict[str, Any]:
    """Each hand's button opens the ordinary review of that round, which leads on to Verify."""
    lines, stack = [], STACK
    for hand in played:
        stack += hand.net
        figures = {"bet": chips(hand.bet), "result": net(hand.net), "stack": chips(stack)}
        lines.append(
            msg("Hand {number}: bet {bet} · {result} · **{stack}**", number=hand.round, **figures)
        )
    how = msg("Press a hand's number to review your moves and verify the cards.")
    if not played:
        how = msg(
            "You didn't play any hands in this match. Press a hand's number to verify the cards."
        )
    text = joined([advice, joined(lines, "\n"), how], "\n\n")
    title = msg("Review of {table}", table=table_name(match.address, in_sentence=True))
    at, last = (user, *match.address[1:]), match.played
    buttons = [
        button(str(hand), "past-review", *at, hand, row=(hand - 1) // _IN_A_ROW)
        for hand in range(1, last + 1)
    ]
    label = msg_in("button", "Verify hand {number}", number=last)
    buttons.append(button(say(label), "past-verify", *at, last, row=(last - 1) // _IN_A_ROW + 1))
    embed = discord.Embed(title=say(title), description=say(text), colour=FELT)
    return {"embed": embed, "view": view(buttons)}


def coachs_advice(stake: int, mine: int, others: tuple[int, ...]) -> Message:
    """Say why the coach would have bet this stake, given the stacks before the last hand."""
    lead = mine - max(others)
    gap = chips(abs(lead))
    if lead > stake:
        why = msg("you led by {gap}, and that bet risks less than your lead", gap=gap)
    elif lead > 0:
        why = msg("you led by {gap}, and a rival who bet more could pass you", gap=gap)
    elif lead == 0:
        why = msg("you were tied with the leader, and that bet wins most often from there")
    elif -lead < stake:
        why = msg("you were behind by {gap}, and winning that bet closes the gap", gap=gap)
    else:
        why = msg(
            "you were behind by {gap}, so you needed a double, or the leader to lose", gap=gap
        )
    said = msg(
        "On the last hand, the coach would have bet **{stake}** in your place: {why}.",
        stake=chips(stake),
        why=why,
    )
    return joined(["🤖", said])
