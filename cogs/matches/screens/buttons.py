"""A match's buttons. Ids name the table, its latest round and its version, and never a pick."""

import discord
from discord import ButtonStyle

from bot.casino.tables.live_table import LiveTable
from bot.engine import CHIP, Round, Table, chips
from bot.ui.buttons import Button, button, view
from bot.ui.table.buttons import move_buttons
from bot.words import Language, msg_in
from cogs.matches.logic.match import MOST_SEATS, STAKES, Match

PREFIX = "m-"  # of every action at a match's table
_GO = ButtonStyle.success


def stake_action(stake: int) -> str:
    return f"{PREFIX}{stake // CHIP}"


def in_lobby(match: Match, table: Table, say: Language) -> discord.ui.View:
    at, is_full = _at(table), len(match.seats) >= MOST_SEATS
    join, coach = msg_in("button", "Join"), msg_in("button", "Coach")
    if match.ante:
        join = msg_in("button", "Join for {amount}", amount=chips(match.ante))
    if has_coach := len(match.people) < len(match.seats):
        coach = msg_in("button", "Coach off")
    toggle = button(say(coach), "m-coach", *at, enabled=has_coach or not is_full)
    may_start = len(match.seats) > 1
    return view(
        [
            button(say(join), "m-join", *at, style=ButtonStyle.primary, enabled=not is_full),
            *([] if match.ante else [toggle]),
            button(
                say(msg_in("button", "Start")), "m-start", *at, style=_GO, row=1, enabled=may_start
            ),
            _leave(table, say),
        ]
    )


def betting(match: Match, table: Table, say: Language) -> discord.ui.View:
    at = table.number, match.played, table.version
    stakes = [
        button(say(chips(stake)), stake_action(stake), *at, style=ButtonStyle.primary)
        for stake in STAKES
    ]
    return view([*stakes, *_review(table, say, row=1), _leave(table, say)])


def in_play(live: LiveTable, round_: Round, say: Language) -> discord.ui.View:
    moves = move_buttons(live, round_, _at(live.state), say, PREFIX)
    return view([*moves, _leave(live.state, say)])


def at_the_end(match: Match, table: Table, say: Language) -> discord.ui.View:
    label = msg_in("button", "Rematch")
    if match.ante:
        label = msg_in("button", "Rematch for {amount}", amount=chips(match.ante))
    rematch = button(say(label), "m-rematch", *_at(table), style=_GO)
    has_begun = any(seat.stack for seat in match.seats)
    return view([rematch, *_review(table, say, row=0)] if has_begun else [])


def _review(table: Table, say: Language, row: int) -> list[Button]:
    label = say(msg_in("button", "Review"))
    return [button(label, "m-review", *_at(table), row=row)] if table.round else []


def _leave(table: Table, say: Language) -> Button:
    return button(say(msg_in("button", "Leave")), "m-leave", *_at(table), row=1)


def _at(table: Table) -> tuple[int, int, int]:
    return table.number, table.seal.round, table.version
