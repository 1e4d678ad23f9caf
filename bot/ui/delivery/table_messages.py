"""Keeping each table's one message current.

A table's edits go one at a time, and each draws the newest state, so none overtakes another and
presses that wait share one.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import discord

from bot.casino.casino import Casino
from bot.casino.live_table import LiveTable
from bot.engine.table import Table
from bot.ui.delivery import posts
from bot.ui.delivery.reminders import Reminders
from bot.ui.delivery.reply import TROUBLE, Reply
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.table.buttons import table_view
from bot.ui.table.embed import table_embed

log = logging.getLogger(__name__)

_SINKING_SECONDS = 180
_TOO_OLD_TO_EDIT_SECONDS = 55 * 60  # Discord rations edits of hour-old messages
_RECHECK_SECONDS = 15


class _Screen:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.begun = 0  # how many drawings have begun
        self.shown = 0  # which of them last arrived
        self.version = 0
        self.mid_round = False
        self.unsure = False  # a request was given up on, and may yet land on a newer picture
        self.checked = 0


class TableMessages:
    def __init__(self, client: discord.Client, casino: Casino, emojis: CardEmojis) -> None:
        self._client = client
        self._tables = casino.tables
        self._visibility = casino.visibility
        self._clock = casino.clock
        self._emojis = emojis
        self._reminders = Reminders(client, casino.tables, casino.clock)
        self._screens: WeakKeyDictionary[LiveTable, _Screen] = WeakKeyDictionary()

    async def answer(self, reply: Reply, live: LiveTable) -> None:
        """Answer a press on a table with its new picture."""
        screen, pressed = self._screen(live), reply.interaction.message
        arrived = screen.begun
        async with screen.lock:
            superseded = pressed is None or pressed.id < (live.message or 0)
            shared = screen.shown > arrived and pressed and pressed.id == live.message
            if pressed and not (superseded or shared):
                state, parts = self._draw(live, screen)
                try:
                    await reply.update(**parts)
                except TROUBLE as error:
                    if await self._fall_back(live, screen, error):
                        return
                else:
                    await self._arrived(live, screen, state, pressed.id)
                    return
        if superseded:
            self._tables.redraw(live)
            with suppress(*TROUBLE):
                await reply.update(**_moved(live))
        elif shared:
            await reply.acknowledge()
        else:
            await reply.private(_cannot_show(live))

    async def bring_down(self, reply: Reply, live: LiveTable) -> None:
        """Answer with the table as a new message, at the bottom of the channel."""
        screen = self._screen(live)
        async with screen.lock:
            if reply.deferred:  # a follow-up has no nonce, so a retry could post it twice
                shown = await self._show(live, screen, repost=True)
            else:
                shown = await self._post_as_answer(reply, live, screen)
        if not shown:
            await reply.private(_cannot_show(live))
        elif reply.deferred and not reply.interaction.message:
            guild, channel, number = live.address
            link = f"https://discord.com/channels/{guild}/{channel}/{live.message}"
            await reply.private(f"Table {number} is here: {link}")

    async def has_sunk(self, live: LiveTable) -> bool:
        """Say whether a table's message is minutes old and no longer the channel's last."""
        screen, now = self._screen(live), self._clock.now()
        if (
            self._age(live.message) < _SINKING_SECONDS
            or now - screen.checked < _SINKING_SECONDS * 1000
        ):
            return False
        # With no message intent the cache cannot tell, so ask, but only once in a while.
        screen.checked = now
        with suppress(*TROUBLE):
            asking = self._client.fetch_channel(live.address.channel)
            channel = await posts.within(1, self._client, asking)
            return getattr(channel, "last_message_id", None) != live.message
        return False

    async def show(self, live: LiveTable) -> bool:
        """Show a table that no press is waiting for. Say whether that worked."""
        screen = self._screen(live)
        arrived = screen.begun
        async with screen.lock:
            return screen.shown > arrived or await self._show(live, screen)

    def _screen(self, live: LiveTable) -> _Screen:
        return self._screens.get(live) or self._screens.setdefault(live, _Screen())

    def _age(self, message: int | None) -> float:
        made = ((message or 0) >> 22) + discord.utils.DISCORD_EPOCH
        return (self._clock.now() - made) / 1000

    def _draw(self, live: LiveTable, screen: _Screen) -> tuple[Table, dict[str, Any]]:
        screen.begun += 1
        embed = table_embed(live.state, live.players, self._emojis, live.settings)
        return live.state, {"embed": embed, "view": table_view(live.state)}

    async def _post_as_answer(self, reply: Reply, live: LiveTable, screen: _Screen) -> bool:
        state, parts = self._draw(live, screen)
        try:
            message = await reply.public(**parts)
        except TROUBLE as error:
            return await self._fall_back(live, screen, error, repost=True)
        if message <= (live.message or 0):  # a redelivery, which the last run answered
            return await self._show(live, screen)
        await self._arrived(live, screen, state, message)
        return True

    async def _fall_back(
        self, live: LiveTable, screen: _Screen, error: Exception, repost: bool = False
    ) -> bool:
        log.warning("An answer at %s did not arrive: %r", live.address, error)
        screen.unsure |= not posts.is_final(error)
        return await self._show(live, screen, repost)

    async def _show(self, live: LiveTable, screen: _Screen, repost: bool = False) -> bool:
        """Show a table with no interaction to answer: by its message's id, or as a new one."""
        state, parts = self._draw(live, screen)
        client, channel, message = self._client, live.address.channel, live.message
        if not (screen.shown or repost):
            screen.mid_round = bool(state.deadline)  # as the last run left it
        try:
            editable = not repost and self._age(message) < _TOO_OLD_TO_EDIT_SECONDS
            if not (message and editable and await posts.edit(client, channel, message, **parts)):
                if not repost and not state.deadline and screen.version == state.version:
                    return True  # nothing new, and nothing at stake: not worth a message
                # The same key after a crash or a lost reply makes Discord post it only once.
                key = f"{live.address}{state.seal.round}{message}"
                posted = await posts.post(client, channel, key, **parts)
                message = posted.id
                if not posted.embeds or posted.embeds[0].description != parts["embed"].description:
                    await posts.edit(client, channel, message, **parts)  # it is the earlier one
        except TROUBLE as error:
            await self._failed(live, screen, error)
            return False
        await self._arrived(live, screen, state, message)
        return True

    async def _arrived(self, live: LiveTable, screen: _Screen, state: Table, message: int) -> None:
        old, was_mid_round = live.message, screen.mid_round
        screen.shown, screen.version = screen.begun, state.version
        screen.mid_round = bool(state.deadline or state.gathering)
        if screen.unsure:
            screen.unsure = False
            self._clock.later(_RECHECK_SECONDS, partial(self._visibility.retry, live))
        # The next step saves what was shown, but a round that ended as it was dealt has none.
        unsaved = live.shown_round < state.next_seal.round and not state.deadline
        live.message, live.shown_round = message, state.next_seal.round
        if message != old:
            if old:
                self._clock.start(self._retire(live, old, was_mid_round))
            await self._tables.save_messages(live)
        elif unsaved:
            self._clock.start(self._tables.save_messages(live))
        self._reminders.follow(live)
        await self._visibility.shown(live)

    async def _failed(self, live: LiveTable, screen: _Screen, error: Exception) -> None:
        log.warning("Cannot show %s: %r", live.address, error)
        screen.unsure |= isinstance(error, TimeoutError)
        await self._visibility.failed(live, isinstance(error, discord.Forbidden | discord.NotFound))
        self._reminders.follow(live)

    async def _retire(self, live: LiveTable, message: int, was_mid_round: bool) -> None:
        """Take the buttons off an old message. If that fails, its next press does it."""
        where = self._client, live.address.channel, message
        # A result may stay, but an old hand, countdown or invitation would mislead.
        parts = _moved(live) if was_mid_round else {"view": None}
        with suppress(*TROUBLE):
            if await posts.edit(*where, **parts):
                return
        if was_mid_round:
            await posts.delete(*where)


def _moved(live: LiveTable) -> dict[str, Any]:
    return {"content": f"Table {live.address.number} has moved down.", "embed": None, "view": None}


def _cannot_show(live: LiveTable) -> str:
    return (
        f"Table {live.address.number} is saved, but Discord won't let me show it just now. "
        "Any hand in play waits for up to 15 minutes. Try `/blackjack table` in a moment."
    )
