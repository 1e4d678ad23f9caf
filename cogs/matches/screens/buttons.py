"""A match's buttons. Ids name the table, its latest round and its version, and never a pick."""

from typing import Any

import discord
from discord import ButtonStyle

from bot.casino.tables.live_table import LiveTable
from bot.engine import CHIP, chips
from bot.ui.buttons import Button, button, view
from bot.ui.table.buttons import move_buttons
from bot.words import Language, Text, msg_in
from cogs.matches.logic.match import MOST_SEATS, STAKES, Match, State

PREFIX = "m-"  # of every action at a match's table
_GO = ButtonStyle.success


def stake_action(stake: int) -> str:
    return f"{PREFIX}{stake // CHIP}"


def match_view(match: Match, live: LiveTable, hand: int | None, say: Language) -> discord.ui.View:
    """`hand` is the one that is being bet on or played, if any."""
    table = live.state
    at = table.number, table.seal.round, table.version

    def one(label: Text, action: str, **looks: Any) -> Button:
        return button(say(label), action, *at, **looks)

    leave = one(msg_in("button", "Leave"), "m-leave", row=1)
    if hand and table.live:
        return view([*move_buttons(live, table.live, at, say, PREFIX), leave])
    review = one(msg_in("button", "Review"), "m-review", row=1 if hand else 0)
    reviews = [review] if table.round else []
    if hand:
        stakes = [one(chips(s), stake_action(s), style=ButtonStyle.primary) for s in STAKES]
        return view([*stakes, *reviews, leave])
    join, rematch = msg_in("button", "Join"), msg_in("button", "Rematch")
    if match.ante:
        join = msg_in("button", "Join for {amount}", amount=chips(match.ante))
        rematch = msg_in("button", "Rematch for {amount}", amount=chips(match.ante))
    if match.state is not State.LOBBY:
        has_begun = any(seat.stack for seat in match.seats)
        return view([one(rematch, "m-rematch", style=_GO), *reviews] if has_begun else [])
    has_room, may_start = len(match.seats) < MOST_SEATS, len(match.seats) > 1
    buttons = [one(join, "m-join", style=ButtonStyle.primary, enabled=has_room)]
    if not match.ante:
        coach = msg_in("button", "Coach off") if match.has_coach else msg_in("button", "Coach")
        buttons.append(one(coach, "m-coach", enabled=match.has_coach or has_room))
    start = one(msg_in("button", "Start"), "m-start", style=_GO, row=1, enabled=may_start)
    return view([*buttons, start, leave])
