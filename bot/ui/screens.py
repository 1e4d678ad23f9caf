"""Keeping each table's one message current.

A table's edits go one at a time, and each draws the newest state, so none overtakes another and
presses that wait share one.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import Any
from weakref import WeakKeyDictionary

import discord

from bot.casino.clock import Clock, Timer
from bot.casino.live import LiveTable
from bot.casino.tables import Tables
from bot.engine import commands
from bot.engine.refusal import Refusal
from bot.engine.table import Table
from bot.ui.buttons import table_view
from bot.ui.faces import Faces
from bot.ui.picture import table_embed
from bot.ui.reminders import Reminders
from bot.ui.reply import REQUEST_SECONDS, TROUBLE, Reply

log = logging.getLogger(__name__)

_RETRY_SECONDS = (2, 10, 60, 240, 480)
_RETRIES_WITHOUT_ACCESS = 2  # the last, slowest ones: refused requests count towards an IP ban
_SINKING_SECONDS = 180
_TOO_OLD_TO_EDIT_SECONDS = 55 * 60  # Discord rations edits of hour-old messages
_UNKNOWN_MESSAGE, _THREAD_ARCHIVED, _EDITS_RATIONED = 10008, 50083, 30046


class _Screen:
    __slots__ = ("begun", "checked", "failures", "lock", "mid_round", "retry", "shown", "version")

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.begun = 0  # how many drawings have begun
        self.shown = 0  # which of them last arrived
        self.version = 0
        self.mid_round = False
        self.failures = 0
        self.retry: Timer | None = None
        self.checked = 0


class Screens:
    def __init__(self, client: discord.Client, tables: Tables, clock: Clock, faces: Faces) -> None:
        self._client = client
        self._tables = tables
        self._clock = clock
        self._faces = faces
        self._reminders = Reminders(client, tables, clock)
        self._screens: WeakKeyDictionary[LiveTable, _Screen] = WeakKeyDictionary()
        self._offline: set[int] = set()

    async def answer(self, reply: Reply, live: LiveTable) -> None:
        """Answer a press on a table with its new picture."""
        screen, pressed = self._screen(live), reply.interaction.message
        arrived = screen.begun
        async with screen.lock:
            superseded = pressed is None or pressed.id < (live.message or 0)
            if (
                pressed
                and not superseded
                and (screen.shown <= arrived or pressed.id != live.message)
            ):
                state, parts = self._draw(live, screen)
                try:
                    await reply.update(**parts)
                except TROUBLE as error:
                    await self._fall_back(live, screen, error)
                else:
                    await self._arrived(live, screen, state, pressed.id)
                return
        if superseded:
            self.redraw(live)
            with suppress(*TROUBLE):
                await reply.update(view=None)
        else:
            await reply.acknowledge()

    async def bring_down(self, reply: Reply, live: LiveTable) -> None:
        """Answer with the table as a new message, at the bottom of the channel."""
        screen = self._screen(live)
        async with screen.lock:
            state, parts = self._draw(live, screen)
            try:
                message = await reply.public(**parts)
            except TROUBLE as error:
                await self._fall_back(live, screen, error, repost=True)
            else:
                await self._arrived(live, screen, state, message)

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
            async with asyncio.timeout(1):
                channel = await self._client.fetch_channel(live.address.channel)
            return getattr(channel, "last_message_id", None) != live.message
        return False

    def redraw(self, live: LiveTable) -> None:
        self._clock.start(self.can_see(live))

    async def can_see(self, live: LiveTable) -> bool:
        screen = self._screen(live)
        arrived = screen.begun
        async with screen.lock:
            return (
                screen.shown > arrived or not live.state.version or await self._show(live, screen)
            )

    def set_online(self, shard: int, online: bool) -> None:
        """While a shard is down its presses cannot arrive, so its tables count as unseen."""
        if not online:
            self._offline.add(shard)
        elif shard in self._offline:
            self._offline.remove(shard)
            for live in list(self._screens):
                if live.state.paused_until and self._shard(live) == shard:
                    self.redraw(live)

    def _screen(self, live: LiveTable) -> _Screen:
        return self._screens.get(live) or self._screens.setdefault(live, _Screen())

    def _shard(self, live: LiveTable) -> int:
        return (live.address.guild >> 22) % (self._client.shard_count or 1)

    def _age(self, message: int | None) -> float:
        made = discord.utils.snowflake_time(message or 0).timestamp()
        return self._clock.now() / 1000 - made

    def _draw(self, live: LiveTable, screen: _Screen) -> tuple[Table, dict[str, Any]]:
        screen.begun += 1
        embed = table_embed(live.state, live.players, self._faces, live.unit)
        return live.state, {"embed": embed, "view": table_view(live.state)}

    async def _fall_back(
        self, live: LiveTable, screen: _Screen, error: Exception, repost: bool = False
    ) -> None:
        log.warning("An answer at %s did not arrive: %r", live.address, error)
        await self._show(live, screen, repost)
        if not isinstance(error, discord.HTTPException):
            # With no word from Discord, the lost request may yet land on top of a newer picture.
            self._clock.later(2 * REQUEST_SECONDS, partial(self.can_see, live))

    async def _show(self, live: LiveTable, screen: _Screen, repost: bool = False) -> bool:
        """Show a table with no interaction to answer: by its message's id, or as a new one."""
        state, parts = self._draw(live, screen)
        channel = self._client.get_partial_messageable(live.address.channel)
        message = live.message
        try:
            if self._shard(live) in self._offline:
                raise ConnectionError("the gateway is down")
            editable = not repost and self._age(message) < _TOO_OLD_TO_EDIT_SECONDS
            if not (
                message and editable and await _edit(channel.get_partial_message(message), parts)
            ):
                if not repost and not state.deadline and screen.version == state.version:
                    return True  # nothing new, and nothing at stake: not worth a message
                # The same nonce after a crash or a lost reply makes Discord post it only once.
                nonce = sha256(f"{live.address}{state.seal.round}{message}".encode()).hexdigest()[
                    :25
                ]
                async with asyncio.timeout(REQUEST_SECONDS):
                    posted = await channel.send(nonce=nonce, **parts)
                message = posted.id
                if not posted.embeds or posted.embeds[0].description != parts["embed"].description:
                    await _edit(posted, parts)  # it was the earlier attempt, with an older picture
        except TROUBLE as error:
            await self._failed(live, screen, error)
            return False
        await self._arrived(live, screen, state, message)
        return True

    async def _arrived(self, live: LiveTable, screen: _Screen, state: Table, message: int) -> None:
        old, was_mid_round = live.message, screen.mid_round
        screen.shown, screen.version, screen.mid_round = (
            screen.begun,
            state.version,
            bool(state.deadline),
        )
        screen.failures = 0
        if screen.retry:
            screen.retry.cancel()
            screen.retry = None
        live.message, live.shown_round = message, state.next_seal.round
        if message != old:
            if old:
                self._clock.start(self._retire(live, old, was_mid_round))
            await self._tables.save_messages(live)
        self._reminders.follow(live)
        if live.state.paused_until:
            with suppress(Refusal):
                await self._tables.apply(live, commands.Resume())
                self.redraw(live)

    async def _failed(self, live: LiveTable, screen: _Screen, error: Exception) -> None:
        log.warning("Cannot show %s: %r", live.address, error)
        if isinstance(error, discord.Forbidden | discord.NotFound):
            screen.failures = max(screen.failures, len(_RETRY_SECONDS) - _RETRIES_WITHOUT_ACCESS)
        if screen.retry:
            screen.retry.cancel()
        if screen.failures < len(_RETRY_SECONDS):
            seconds = _RETRY_SECONDS[screen.failures]
            screen.retry = self._clock.later(seconds, partial(self.can_see, live))
        screen.failures += 1
        with suppress(Refusal):
            await self._tables.apply(live, commands.Pause())
        self._reminders.follow(live)

    async def _retire(self, live: LiveTable, message: int, was_mid_round: bool) -> None:
        """Take the buttons off an old message. If that fails, its next press does it."""
        old = self._client.get_partial_messageable(live.address.channel).get_partial_message(
            message
        )
        parts: dict[str, Any] = {"view": None}
        if was_mid_round:  # a result may stay, but an old hand and its countdown would mislead
            parts |= {"content": f"Table {live.address.number} has moved down.", "embed": None}
        with suppress(*TROUBLE):
            await _edit(old, parts)


async def _edit(message: discord.PartialMessage, parts: dict[str, Any]) -> bool:
    """Edit a message by its id. False: it can't be edited, but a new one may work."""
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            await message.edit(**parts)
    except discord.RateLimited:
        return False
    except discord.HTTPException as error:
        if error.code in (_UNKNOWN_MESSAGE, _THREAD_ARCHIVED, _EDITS_RATIONED):
            return False
        raise
    return True
