"""Keeping a personal table current, by interactions' tokens alone: its channel is closed to us.

A table has one public message, and one more for each player whose answer Discord made private.
Each is edited through the latest press on it. Tokens are never stored, so once one has lapsed, or
after a restart, the table plays on unseen until the next press.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from weakref import WeakKeyDictionary

import discord

from bot.casino.casino import Casino
from bot.casino.last_restore import LastRestore
from bot.casino.tables.live_table import LiveTable
from bot.engine.table import Table
from bot.ui.delivery import posts
from bot.ui.delivery.answer import Answer
from bot.ui.delivery.drawing import Drawing, cannot_show, moved_down
from bot.ui.delivery.reminders import Reminders
from bot.ui.delivery.reply import REQUEST_SECONDS, TROUBLE, Reply
from bot.words import Language, Message, language, msg

log = logging.getLogger(__name__)

_EVERYONE = 0  # in place of a user's id
# Discord allows five follow-ups to a token. Answering takes up to three: the table and two notes.
_PINGS_PER_TOKEN = 2


class _Copy:
    """One message of a table."""

    def __init__(self, answer: Answer, state: Table) -> None:
        self.answer = answer
        self.state = state  # which it shows
        self.pings = 0


class _Copies:
    def __init__(self) -> None:
        self.by_viewer: dict[int, _Copy] = {}
        self.say = language(discord.Locale.american_english)  # until a press brings its own
        self.pings: dict[int, discord.WebhookMessage] = {}


class PersonalMessages:
    def __init__(self, casino: Casino, drawing: Drawing, last_restore: LastRestore) -> None:
        self._tables = casino.tables
        self._visibility = casino.visibility
        self._clock = casino.clock
        self._drawing = drawing
        self._last_restore = last_restore
        self._reminders = Reminders(self, casino.tables, casino.clock)
        self._copies: WeakKeyDictionary[LiveTable, _Copies] = WeakKeyDictionary()

    async def answer(self, reply: Reply, live: LiveTable) -> bool:
        """Answer a press on a table with its new picture, and say whether that is on screen."""
        return await self._answer(reply, live, reply.interaction.message)

    async def bring_down(self, reply: Reply, live: LiveTable) -> None:
        """Answer with the table as a new message."""
        await self._answer(reply, live, None)

    async def look_for_chat(self, reply: Reply, live: LiveTable) -> None:
        """Do nothing: we cannot see what lies below the table."""

    async def show(self, live: LiveTable, but: _Copy | None = None) -> bool:
        """Show a table that no press is waiting for. False: it has paused instead."""
        async with self._drawing.screen(live).lock:
            copies = self._reachable(live)
            try:
                for viewer, copy in list(copies.items()):
                    if copy is not but:
                        await self._edit(live, viewer, copy)
            except TROUBLE as error:
                log.warning("Cannot show %s: %r", live.address, error)
            else:
                if copies:
                    await self._shown(live, min(copy.state.version for copy in copies.values()))
                    return True
                # A hand may time out unseen, but a countdown to a deal must pause.
                if live.state.live or not live.state.bets:
                    self._reminders.follow(live)
                    self._visibility.out_of_reach(live)
                    return True
            await self._visibility.failed(live)
        return False

    def link(self, live: LiveTable) -> str | None:
        public = self._of(live).by_viewer.get(_EVERYONE)
        return public.answer.link if public else None

    def language(self, live: LiveTable) -> Language:
        return self._of(live).say

    async def ping(
        self, live: LiveTable, key: str, content: str, mentions: discord.AllowedMentions
    ) -> int | None:
        """Follow up on the latest press, once: a follow-up has no nonce to make a retry safe."""
        public = self._reachable(live).get(_EVERYONE)
        if not public or public.pings >= _PINGS_PER_TOKEN:
            return None
        press = public.answer.interaction
        if press.guild_id and not press.permissions.use_external_apps:
            return None  # only the presser would see it
        public.pings += 1
        with suppress(*TROUBLE):
            async with asyncio.timeout(REQUEST_SECONDS):
                sent = await press.followup.send(content, allowed_mentions=mentions, wait=True)
            self._of(live).pings[sent.id] = sent
            return sent.id
        return None

    async def delete_ping(self, live: LiveTable, ping: int) -> None:
        if sent := self._of(live).pings.pop(ping, None):
            with suppress(*TROUBLE):
                await asyncio.wait_for(sent.delete(), REQUEST_SECONDS)

    async def _answer(self, reply: Reply, live: LiveTable, pressed: discord.Message | None) -> bool:
        screen = self._drawing.screen(live)
        if screen.lock.locked():
            reply.hurry()
        async with screen.lock:
            self._of(live).say = reply.say
            try:
                drawn = await self._deliver(reply, live, pressed)
            except TROUBLE as error:
                log.warning("An answer at %s did not arrive: %r", live.address, error)
            else:
                if any(copy is not drawn for copy in self._reachable(live).values()):
                    self._clock.start(self.show(live, but=drawn))
                return True
        if await self.show(live):  # by an earlier token
            if self._reachable(live):
                return True
            await self._visibility.failed(live)
        await reply.private(cannot_show(live))
        return False

    async def _deliver(
        self, reply: Reply, live: LiveTable, pressed: discord.Message | None
    ) -> _Copy | None:
        """Draw the table on the pressed message or a new one. None: it has a newer one already."""
        user = reply.interaction.user.id
        if pressed:
            current = self._reachable(live).get(user if pressed.flags.ephemeral else _EVERYONE)
            if current and current.answer.id > pressed.id:
                await reply.update(content=reply.say(self._moved(live)), embed=None, view=None)
                return None
            if self._last_restore.came_after(posts.made_at(pressed.id)):
                await reply.update(content=reply.say(_moved_on(live)), embed=None, view=None)
                pressed = None
        state, parts = self._drawing.draw(live, reply.say)
        await (reply.update(content=None, **parts) if pressed else reply.public(**parts))
        assert reply.latest
        viewer, copies = user if reply.latest.is_private else _EVERYONE, self._reachable(live)
        old = copies.get(viewer)
        copies[viewer] = new = _Copy(reply.latest, state)
        if old and old.answer.id != reply.latest.id:
            self._clock.start(self._retire(live, old, state))
        await self._shown(live, state.version)
        return new

    async def _edit(self, live: LiveTable, viewer: int, copy: _Copy) -> None:
        state, parts = self._drawing.draw(live, self.language(live))
        try:
            await copy.answer.edit(**parts)
        except discord.HTTPException as error:
            if error.status not in (401, 403, 404):
                raise
            self._of(live).by_viewer.pop(viewer, None)  # its token has ended, or it is gone
        else:
            copy.state = state

    async def _retire(self, live: LiveTable, old: _Copy, new: Table) -> None:
        """Take the buttons off a message that the table has left. An earlier result may stay."""
        was = old.state
        keeps_result = not (was.deadline or was.gathering) and was.seal.round < new.seal.round
        text = _moved_on(live) if old.answer.is_private else self._moved(live)
        edit = partial(old.answer.edit, content=self.language(live)(text), view=None)
        with suppress(*TROUBLE):  # its next press does the same
            await (edit() if keeps_result else edit(embed=None))

    async def _shown(self, live: LiveTable, version: int) -> None:
        live.shown_version = max(live.shown_version, version)
        self._reminders.follow(live)
        await self._tables.note_shown_rules(live, self._drawing.screen(live).rules)
        await self._visibility.shown(live)

    def _moved(self, live: LiveTable) -> Message:
        return moved_down(live, link) if (link := self.link(live)) else _moved_on(live)

    def _of(self, live: LiveTable) -> _Copies:
        return self._copies.get(live) or self._copies.setdefault(live, _Copies())

    def _reachable(self, live: LiveTable) -> dict[int, _Copy]:
        """Return a table's messages by who sees them, dropping those whose tokens have lapsed."""
        copies, now = self._of(live).by_viewer, self._clock.now()
        for viewer in [viewer for viewer, copy in copies.items() if copy.answer.has_lapsed(now)]:
            del copies[viewer]
        return copies


def _moved_on(live: LiveTable) -> Message:
    return msg("Table {table} has moved down.", table=live.address.number)
