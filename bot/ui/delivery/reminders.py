"""The one real ping that a player gets before friends stop waiting. Edits notify nobody.

A table has one ping at a time. It names everyone whose time is nearly up, and goes when they have
all moved.
"""

from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

import discord

from bot.casino.clock import Clock
from bot.casino.place_names import table_name
from bot.casino.scheduler import Scheduler
from bot.casino.tables.live_table import LiveTable
from bot.engine import Table
from bot.engine.table import Turn
from bot.ui.delivery.screen import Transport
from bot.words import listed, plural

_NOTICE_SECONDS = 20
_TOGETHER_MS = 5000  # turns that end this close to each other share a ping


@dataclass
class _Pinged:
    turns: set[Turn] = field(default_factory=set)  # still running, and have had their ping
    on_screen: set[Turn] = field(default_factory=set)  # those of them that the last ping names


class Reminders:
    def __init__(self, scheduler: Scheduler, clock: Clock) -> None:
        self._scheduler = scheduler
        self._clock = clock
        self._pinged: WeakKeyDictionary[LiveTable, _Pinged] = WeakKeyDictionary()

    def follow(self, live: LiveTable, transport: Transport) -> None:
        """Delete a ping whose turns are over, and schedule the next."""
        running, round_ = _running_turns(live.state), live.state.live
        if not (running or transport.screen.ping or live in self._pinged):
            return
        pinged, key = self._pinged.setdefault(live, _Pinged()), ("Pinging at", live.address)
        pinged.turns &= running
        pinged.on_screen &= running
        if transport.screen.ping and not pinged.on_screen:
            self._clock.start(transport.set_ping(None))
        due = min([turn.deadline or 0 for turn in running - pinged.turns], default=None)
        if due and round_:
            notice = min(_NOTICE_SECONDS, round_.rules.turn_seconds / 2)
            wait = (due - self._clock.now()) / 1000 - notice
            self._scheduler.after(wait, key, partial(self._ping, live, transport, due))
        else:
            self._scheduler.cancel(key)

    async def _ping(self, live: LiveTable, transport: Transport, due: int) -> None:
        pinged, link = self._pinged[live], transport.link()
        waiting = _running_turns(live.state) - pinged.turns
        turns = {turn for turn in waiting if (turn.deadline or 0) <= due + _TOGETHER_MS}
        pinged.turns |= turns
        users = [user for turn in sorted(turns) if (user := live.players[turn.player].user)]
        if users and link:
            text = plural(
                "{players}, your move at [{table}]({link}): {count} second left.",
                "{players}, your move at [{table}]({link}): {count} seconds left.",
                max(round((due - self._clock.now()) / 1000), 1),
                players=listed([f"<@{user}>" for user in users]),
                table=table_name(live.address, in_sentence=True),
                link=link,
            )
            only_them = discord.AllowedMentions.none()
            only_them.users = [discord.Object(user) for user in users]
            key, content = f"{live.address}{users}{due}", transport.language(live)(text)
            if ping := await transport.ping(key, content, only_them):
                pinged.on_screen = turns
                await transport.set_ping(ping)
        self.follow(live, transport)


def _running_turns(table: Table) -> set[Turn]:
    if not table.live or table.is_solo or table.paused_until:
        return set()
    return {turn for turn in table.turns if turn.deadline}
