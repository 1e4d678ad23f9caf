"""Reaching a table's message by interactions' tokens alone, where its channel is no use.

A table has at most one public message, and one more for each player who sees it in private. Each is
edited through the latest press on it. Tokens are never stored, so once one has lapsed, or after a
restart, the table plays on unseen until the next press. Only in a DM with the bot can its message
then be edited by its id.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import discord

from bot.casino.casino import Casino
from bot.casino.tables.live_table import LiveTable
from bot.store import Unavailable, table_messages
from bot.store.table_messages import Direct
from bot.ui.delivery import posts
from bot.ui.delivery.reply import REQUEST_SECONDS, TROUBLE, Answer, Reply
from bot.ui.delivery.screen import Rest, Screen, Transport, moved_down
from bot.words import ENGLISH, Language, language

_EVERYONE = 0  # in place of a user's id
# Discord allows five follow-ups to a token. Answering takes up to three: the table and two notes.
_PINGS_PER_TOKEN = 2


@dataclass(slots=True)
class _Copy:
    """One message of the table."""

    answer: Answer
    drawing: int  # the number of the one that it shows
    pings: int = 0


class ByToken(Transport):
    def __init__(self, client: discord.Client, casino: Casino, screen: Screen) -> None:
        self.screen = screen
        self._client = client
        self._in_dm: Direct | None = None
        self._casino = casino
        self._copies: dict[int, _Copy] = {}  # by who sees them
        self._say = ENGLISH  # until a press brings its own
        self._pings: dict[int, discord.WebhookMessage] = {}

    async def answer(self, reply: Reply, live: LiveTable, begun: int) -> Rest:
        if pressed := reply.interaction.message:
            viewer = reply.interaction.user.id if pressed.flags.ephemeral else _EVERYONE
            current = self._reachable().get(viewer)
            if current and current.answer.id > pressed.id and not live.place.is_private:
                self._casino.tables.redraw(live)
                return partial(self._leave_link, reply, live, self.link())
            if posts.made_at(pressed.id) >= self._casino.restored_at:
                return await self._send(reply, live, anew=False)
            await self._leave_link(reply, live, None)
        return await self._send(reply, live, anew=True)

    async def answer_anew(self, reply: Reply, live: LiveTable, begun: int) -> Rest:
        return await self._send(reply, live, anew=True)

    async def show(self, live: LiveTable, begun: int) -> bool:
        if live.place.is_personal and not self._reachable():
            return await self._show_in_dm(live)
        state, parts = self.screen.draw(live, self._say) if self._reachable() else (live.state, {})
        for viewer, copy in list(self._copies.items()):
            try:
                if copy.drawing <= begun:
                    await copy.answer.edit(**parts)
                    copy.drawing = self.screen.begun
            except TROUBLE as error:
                if getattr(error, "status", 0) in (401, 403, 404):
                    del self._copies[viewer]  # its token has ended, or it is gone
                elif not live.place.is_private:
                    raise
        # A private table counts as seen in any case, since its player can always call it up again.
        if is_shown := bool(self._copies) or live.place.is_private:
            self.screen.arrived(state)
        return is_shown

    def link(self) -> str | None:
        public = self._copies.get(_EVERYONE)
        return public.answer.link if public else None

    def language(self, live: LiveTable) -> Language:
        return self._say

    async def ping(self, key: str, content: str, mentions: discord.AllowedMentions) -> int | None:
        """Follow up on the latest press, once: a follow-up has no nonce to make a retry safe."""
        public = self._reachable().get(_EVERYONE)
        if not public or public.pings >= _PINGS_PER_TOKEN:
            return None
        press = public.answer.interaction
        if press.guild_id and not press.permissions.use_external_apps:
            return None  # only the presser would see it
        public.pings += 1
        with suppress(*TROUBLE):
            async with asyncio.timeout(REQUEST_SECONDS):
                sent = await press.followup.send(content, allowed_mentions=mentions, wait=True)
            self._pings[sent.id] = sent
            return sent.id
        return None

    async def set_ping(self, ping: int | None) -> None:
        old, self.screen.ping = self._pings.pop(self.screen.ping or 0, None), ping
        if old:
            with suppress(*TROUBLE):
                await asyncio.wait_for(old.delete(), REQUEST_SECONDS)

    async def _send(self, reply: Reply, live: LiveTable, anew: bool) -> Rest:
        self._say = reply.say
        state, parts = self.screen.draw(live, reply.say)
        if not anew:
            await reply.update(**{"content": None} | parts)
        else:
            await (reply.private if live.place.is_private else reply.public)(**parts)
        if not (answer := reply.latest):
            return None  # a private answer was lost, as its asker can see
        viewer = reply.interaction.user.id if answer.is_private else _EVERYONE
        old = self._reachable().get(viewer)
        self._copies[viewer] = _Copy(answer, self.screen.begun)
        if old and old.answer.id != answer.id and not live.place.is_private:
            self._casino.clock.start(self._retire(live, old.answer, self.screen.may_stay(state)))
        self.screen.arrived(state)
        if reply.interaction.context.dm_channel and viewer == _EVERYONE:
            await self._remember(live, Direct(answer.id, reply.interaction.locale.value))
        if len(self._copies) > 1:
            self._casino.clock.start(self._show_others(live, self.screen.begun - 1))
        return None

    async def _remember(self, live: LiveTable, shown: Direct) -> None:
        if shown != self._in_dm:
            with suppress(Unavailable):  # its next press tries again
                await self._casino.database.write(table_messages.save_direct, live.address, shown)
                self._in_dm = shown

    async def _show_in_dm(self, live: LiveTable) -> bool:
        """Edit the message by its id, if it is in a DM with the bot. Say whether that worked."""
        with suppress(Unavailable, *TROUBLE):
            shown = self._in_dm or await self._casino.database.read(
                table_messages.load_direct, live.address
            )
            if shown and posts.made_at(shown.message) >= self._casino.restored_at:
                self._in_dm, self._say = shown, language(shown.locale)
                state, parts = self.screen.draw(live, self._say)
                if await posts.edit(self._client, live.address.channel, shown.message, **parts):
                    self.screen.arrived(state)
                    return True
        return False

    async def _show_others(self, live: LiveTable, begun: int) -> None:
        async with self.screen.lock:
            try:
                await self.show(live, begun)
            except TROUBLE:
                await self._casino.visibility.failed(live)

    async def _leave_link(self, reply: Reply, live: LiveTable, link: str | None) -> None:
        await reply.update(content=reply.say(moved_down(live, link)), embed=None, view=None)

    async def _retire(self, live: LiveTable, old: Answer, keeps_result: bool) -> None:
        """Take the buttons off a message that the table has left."""
        text = moved_down(live, None if old.is_private else self.link())
        edit = partial(old.edit, content=self._say(text), view=None)
        with suppress(*TROUBLE):  # its next press does the same
            await (edit() if keeps_result else edit(embed=None))

    def _reachable(self) -> dict[int, _Copy]:
        """Return the table's messages, having dropped those whose tokens have lapsed."""
        now = self._casino.clock.now()
        self._copies = {v: c for v, c in self._copies.items() if not c.answer.has_lapsed(now)}
        return self._copies
