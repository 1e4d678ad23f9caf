"""The one real ping that a player gets before friends stop waiting. Edits notify nobody.

A table has one ping at a time. It names everyone whose time is nearly up, and goes when they have
all moved.
"""

from functools import partial
from typing import Protocol
from weakref import WeakKeyDictionary

import discord

from bot.casino.clock import Clock, Timer
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.table_runner import TableRunner
from bot.engine.table import Table, Turn
from bot.words import Language, listed, plural

_NOTICE_SECONDS = 20
_TOGETHER_MS = 5000  # turns that end this close to each other share a ping


class Pings(Protocol):
    """How a ping reaches the place where a table is."""

    def link(self, live: LiveTable) -> str | None: ...

    def language(self, live: LiveTable) -> Language: ...

    async def ping(
        self, live: LiveTable, key: str, content: str, mentions: discord.AllowedMentions
    ) -> int | None:
        """Post a ping, and return its id if that worked. `key` is the same for the same ping."""

    async def delete_ping(self, live: LiveTable, ping: int) -> None: ...


class _Watch:
    def __init__(self) -> None:
        self.pinged: set[Turn] = set()  # turns still running that have had their ping
        self.named: set[Turn] = set()  # those of them that the ping on screen names
        self.latest: int | None = None  # the last ping's message, even once it is deleted
        self.next: tuple[int, Timer] | None = None  # the deadline that the timer is for


class Reminders:
    def __init__(self, pings: Pings, tables: TableRunner, clock: Clock) -> None:
        self._pings = pings
        self._tables = tables
        self._clock = clock
        self._watches: WeakKeyDictionary[LiveTable, _Watch] = WeakKeyDictionary()

    def follow(self, live: LiveTable) -> None:
        """Tidy away a ping whose turns are over, and set the next."""
        running = _running_turns(live.state)
        if not (running or live.ping or live in self._watches):
            return
        watch = self._watches.setdefault(live, _Watch())
        watch.pinged &= running
        watch.named &= running
        if not watch.named:
            self._tidy_away(live)
        due = min([turn.deadline or 0 for turn in running - watch.pinged], default=None)
        if watch.next and watch.next[0] != due:
            watch.next[1].cancel()
            watch.next = None
        if due and not watch.next and live.state.live:
            notice = min(_NOTICE_SECONDS, live.state.live.rules.turn_seconds / 2)
            wait = max((due - self._clock.now()) / 1000 - notice, 0)
            watch.next = due, self._clock.later(wait, partial(self._ping, live, watch, due))

    def latest_ping(self, live: LiveTable) -> int | None:
        return watch.latest if (watch := self._watches.get(live)) else None

    async def _ping(self, live: LiveTable, watch: _Watch, due: int) -> None:
        waiting = _running_turns(live.state) - watch.pinged
        turns = {turn for turn in waiting if (turn.deadline or 0) <= due + _TOGETHER_MS}
        watch.pinged |= turns
        watch.next = None
        users = [user for turn in sorted(turns) if (user := live.players[turn.player].user)]
        if users and (ping := await self._post(live, users, due)):
            self._tidy_away(live)
            live.ping, watch.latest, watch.named = ping, ping, turns
            await self._tables.save_messages(live)
        self.follow(live)

    async def _post(self, live: LiveTable, users: list[int], due: int) -> int | None:
        if not (link := self._pings.link(live)):
            return None
        text = plural(
            "{players}, your move at [table {table}]({link}): {count} second left.",
            "{players}, your move at [table {table}]({link}): {count} seconds left.",
            max(round((due - self._clock.now()) / 1000), 1),
            players=listed([f"<@{user}>" for user in users]),
            table=live.address.number,
            link=link,
        )
        content = self._pings.language(live)(text)
        only_them = discord.AllowedMentions.none()
        only_them.users = [discord.Object(user) for user in users]
        return await self._pings.ping(live, f"{live.address}{users}{due}", content, only_them)

    def _tidy_away(self, live: LiveTable) -> None:
        if ping := live.ping:
            live.ping = None
            self._clock.start(self._delete(live, ping))

    async def _delete(self, live: LiveTable, ping: int) -> None:
        await self._pings.delete_ping(live, ping)
        await self._tables.save_messages(live)


def _running_turns(table: Table) -> set[Turn]:
    if not table.live or table.is_solo or table.paused_until:
        return set()
    return {turn for turn in table.turns if turn.deadline}
