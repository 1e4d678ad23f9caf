"""The one real ping that a player gets before friends stop waiting. Edits notify nobody.

A table has one ping at a time. It names everyone whose time is nearly up, and goes when they have
all moved.
"""

from functools import partial

import discord

from bot.casino.casino import Casino
from bot.casino.place_names import table_name
from bot.casino.tables.live_table import LiveTable
from bot.engine import Table
from bot.engine.table import Turn
from bot.ui.delivery.screen import Transport
from bot.words import listed, plural

_NOTICE_SECONDS = 20
_TOGETHER_MS = 5000  # turns that end this close to each other share a ping


def follow(casino: Casino, live: LiveTable, transport: Transport) -> None:
    """Delete a ping whose turns are over, and schedule the next."""
    screen, running, round_ = transport.screen, _running_turns(live.state), live.state.live
    screen.pinged &= running
    screen.in_ping &= running
    if screen.ping and not screen.in_ping:
        casino.clock.start(transport.set_ping(None))
    key = "Pinging at", live.address
    if round_ and (waiting := running - screen.pinged):
        due = min([turn.deadline or 0 for turn in waiting])
        notice = min(_NOTICE_SECONDS, round_.rules.turn_seconds / 2)
        wait = (due - casino.clock.now()) / 1000 - notice
        casino.scheduler.after(wait, key, partial(ping, casino, live, transport, due))
    elif key in casino.scheduler:
        casino.scheduler.cancel(key)


async def ping(casino: Casino, live: LiveTable, transport: Transport, due: int) -> None:
    """Ping those whose turns end at about `due`."""
    screen, link = transport.screen, transport.link()
    waiting = _running_turns(live.state) - screen.pinged
    turns = {turn for turn in waiting if (turn.deadline or 0) <= due + _TOGETHER_MS}
    screen.pinged |= turns
    users = [user for turn in sorted(turns) if (user := live.players[turn.player].user)]
    if users and link:
        text = plural(
            "{players}, your move at [{table}]({link}): {count} second left.",
            "{players}, your move at [{table}]({link}): {count} seconds left.",
            max(round((due - casino.clock.now()) / 1000), 1),
            players=listed([f"<@{user}>" for user in users]),
            table=table_name(live.address, in_sentence=True),
            link=link,
        )
        only_them = discord.AllowedMentions.none()
        only_them.users = [discord.Object(user) for user in users]
        key, content = f"{live.address}{users}{due}", transport.language(live)(text)
        if posted := await transport.ping(key, content, only_them):
            screen.in_ping = turns
            await transport.set_ping(posted)
    follow(casino, live, transport)


def _running_turns(table: Table) -> set[Turn]:
    if not table.live or table.is_solo or table.paused_until:
        return set()
    return {turn for turn in table.turns if turn.deadline}
