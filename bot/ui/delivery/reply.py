"""Answering one interaction: exactly once, and inside Discord's three seconds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import aiohttp
import discord

from bot.ui.delivery.command_mentions import with_mentions
from bot.ui.delivery.patience import Patience
from bot.words import Text, language, msg

log = logging.getLogger(__name__)
T = TypeVar("T")

TOKEN_MS = 14 * 60_000  # a minute short, for a slow request
# Every way in which a request to Discord fails. discord.py lets connection errors through raw.
TROUBLE = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
# discord.py would sit out a rate limit or retry for far longer, while the picture grew old.
REQUEST_SECONDS = 8
_UPLOAD_SECONDS = 120
_FIRST_ANSWER_SECONDS = 3.5  # by then it has arrived, or it never will
_QUEUED_SECONDS = 0.4
_TOO_LATE, _ALREADY_ANSWERED, _INVALID_BODY = 10062, 40060, 50035


@dataclass(frozen=True)
class Answer:
    """A message that answered an interaction, and that its token can edit for 15 minutes.

    For a private message, and wherever the bot is no member, there is no other way to edit one.
    """

    interaction: discord.Interaction
    id: int
    is_private: bool
    is_follow_up: bool = False

    @property
    def link(self) -> str:
        guild, channel = self.interaction.guild_id or "@me", self.interaction.channel_id
        return f"https://discord.com/channels/{guild}/{channel}/{self.id}"

    def has_lapsed(self, now: int) -> bool:
        return now - self.interaction.created_at.timestamp() * 1000 >= TOKEN_MS

    async def edit(self, **parts: Any) -> None:
        parts = with_mentions(self.interaction.client, parts)
        async with asyncio.timeout(REQUEST_SECONDS):
            if self.is_follow_up:
                await self.interaction.followup.edit_message(self.id, **parts)
            else:
                await self.interaction.edit_original_response(**parts)


def is_our_fault(error: Exception) -> bool:
    return isinstance(error, discord.HTTPException) and error.code == _INVALID_BODY


class Reply:
    """Acknowledges by itself if no answer has started when `patience` runs out.

    A command is acknowledged privately, because its answer may yet be a refusal. An answer with a
    file is always acknowledged first, because an upload counts against the three seconds.
    """

    def __init__(self, interaction: discord.Interaction, patience: Patience) -> None:
        self.interaction = interaction
        self.say = language(interaction.locale)  # for what only the asker sees
        self.is_personal = is_personal(interaction)
        self.say_publicly = self.say if self.is_personal else language(interaction.guild_locale)
        self.latest: Answer | None = None  # the last message that this posted or changed
        self._is_command = interaction.type is discord.InteractionType.application_command
        self._started = False
        self._deferral: asyncio.Task[None] | None = None
        self._placeholder = False  # a private "thinking…" message waits to be filled
        self._told: list[Callable[[], Awaitable[None]]] = []  # how to delete each private answer
        self._patience = patience
        self._loop = asyncio.get_running_loop()
        self._watchdog = self._loop.call_later(patience.seconds(interaction.id), self._defer)

    @property
    def deferred(self) -> bool:
        """Say whether a bare acknowledgement has taken the first answer's place."""
        return self._deferral is not None

    @property
    def has_told(self) -> bool:
        """Say whether a private answer has arrived."""
        return bool(self._told)

    async def take_back(self) -> None:
        """Delete the private answers. Discord allows that for 15 minutes."""
        async with asyncio.timeout(REQUEST_SECONDS):
            while self._told:
                await self._told.pop()()

    def hurry(self) -> None:
        """Acknowledge sooner, because the answer must wait for another request to Discord.

        If that request is slow, the acknowledgement will be too, and needs most of the time left.
        """
        if not self._started and self._watchdog.when() > self._loop.time() + _QUEUED_SECONDS:
            self._watchdog.cancel()
            self._watchdog = self._loop.call_later(_QUEUED_SECONDS, self._defer)

    async def acknowledge(self) -> None:
        """Take a press without changing anything on screen."""
        self._defer()
        await self._take_first()

    async def private(self, text: Text | None = None, **parts: Any) -> None:
        """Tell the asker alone. If Discord fails, they will see that and can ask again."""
        if text:
            parts["content"] = self.say(text)
        parts = with_mentions(self.interaction.client, parts)
        content, response = parts.pop("content", None), self.interaction.response
        if _has_files(parts):
            self._defer(placeholder=True)
        try:
            if await self._take_first():
                send = partial(response.send_message, content, ephemeral=True, **parts)
                sent = await self._answer(send, REQUEST_SECONDS)
                self.latest = Answer(self.interaction, (sent and sent.message_id) or 0, True)
                self._told.append(self.interaction.delete_original_response)
            else:
                async with asyncio.timeout(_seconds_for(parts, 2 * REQUEST_SECONDS)):
                    await self._tell_later(content, **parts)
        except TROUBLE as error:
            if is_our_fault(error):
                raise
            log.warning("A private answer did not arrive: %r", error)
            if _has_files(parts):
                await self.private(msg("Discord did not accept the file. Try again in a moment."))

    async def public(self, **parts: Any) -> int:
        """Post a message for everyone, and return its id.

        Outside the bot's servers Discord may make it private all the same: `latest` says.
        """
        interaction = self.interaction
        parts = with_mentions(interaction.client, parts)
        if _has_files(parts):
            self._defer()
        if first := await self._take_first():
            with suppress(TimeoutError, aiohttp.ClientError, discord.DiscordServerError):
                sent = await self._answer(lambda: interaction.response.send_message(**parts))
                if sent and sent.message_id:
                    self.latest = Answer(interaction, sent.message_id, sent.is_ephemeral())
                    return sent.message_id
        async with asyncio.timeout(_seconds_for(parts, 2 * REQUEST_SECONDS)):
            if first:  # it may have arrived all the same, and must not be posted twice
                original = await interaction.original_response()
                # Our own acknowledgement is private too, but empty.
                if not original.flags.ephemeral or original.components:
                    self.latest = Answer(interaction, original.id, original.flags.ephemeral)
                    return original.id
            elif self._placeholder:  # until it is filled, it would swallow the follow-up
                await self._tell_later(self.say(msg("Here it is:")))
            posted = await interaction.followup.send(wait=True, **parts)
        self.latest = Answer(interaction, posted.id, posted.flags.ephemeral, is_follow_up=True)
        return posted.id

    async def update(self, **parts: Any) -> None:
        """Edit the message that was pressed."""
        parts = with_mentions(self.interaction.client, parts)
        if _has_files(parts):
            self._defer()
        send = partial(self.interaction.response.edit_message, **parts)
        sent = await self._answer(send) if await self._take_first() else None
        if not sent:
            async with asyncio.timeout(_seconds_for(parts, REQUEST_SECONDS)):
                await self.interaction.edit_original_response(**parts)
        if pressed := self.interaction.message:
            self.latest = Answer(self.interaction, pressed.id, pressed.flags.ephemeral)

    async def form(self, modal: discord.ui.Modal) -> None:
        if await self._take_first():
            await self._answer(lambda: self.interaction.response.send_modal(modal))
        else:  # only a first answer can be a form
            await self.private(msg("That took too long to open. Press the button again."))

    def abandon(self) -> None:
        self._started = True
        self._watchdog.cancel()

    def cancel(self) -> None:
        """Give up even an acknowledgement that is on its way."""
        self.abandon()
        if self._deferral:
            self._deferral.cancel()

    async def _take_first(self) -> bool:
        """Say whether the caller's is the first answer. If not, the first has been given."""
        first = not self._started
        self.abandon()
        if self._deferral:
            await asyncio.shield(self._deferral)
        return first

    def _defer(self, placeholder: bool = False) -> None:
        if not self._started:
            self.abandon()
            self._start_deferral(placeholder)

    def _start_deferral(self, placeholder: bool = False) -> None:
        self._placeholder = placeholder or self._is_command
        self._deferral = asyncio.create_task(self._send_deferral())

    async def _tell_later(self, content: str | None, **parts: Any) -> None:
        """Send a private message after the first answer: into the placeholder, if there is one."""
        if not self._placeholder:
            followup = self.interaction.followup
            sent = await followup.send(content or "", ephemeral=True, wait=True, **parts)
            self._told.append(sent.delete)
            self.latest = Answer(self.interaction, sent.id, True, is_follow_up=True)
            return
        files = parts.pop("files", None) or list(filter(None, [parts.pop("file", None)]))
        edit = self.interaction.edit_original_response
        filled = await edit(content=content, attachments=files, **parts)
        self.latest = Answer(self.interaction, filled.id, True)
        self._placeholder = False
        self._told.append(self.interaction.delete_original_response)

    async def _answer(
        self, send: Callable[[], Awaitable[T]], seconds: float = _FIRST_ANSWER_SECONDS
    ) -> T | None:
        """Send the first answer. None: an earlier attempt, which seemed lost, had arrived."""
        began = self._loop.time()
        try:
            async with asyncio.timeout(seconds):
                try:
                    return await send()
                except aiohttp.ClientConnectionError:
                    return await send()  # Discord takes only one, so this cannot double it
        except discord.HTTPException as error:
            if error.code == _ALREADY_ANSWERED:
                return None
            if error.status in (400, 403, 404) and error.code != _TOO_LATE and not self.deferred:
                # The content was refused, as in an archived thread, but the asker still waits.
                self._start_deferral()
            raise
        finally:
            self._patience.note_request(self._loop.time() - began)

    async def _send_deferral(self) -> None:
        response = self.interaction.response
        with suppress(*TROUBLE):
            await self._answer(lambda: response.defer(ephemeral=True, thinking=self._placeholder))


def _has_files(parts: dict[str, Any]) -> bool:
    return bool(parts.get("file") or parts.get("files") or parts.get("attachments"))


def _seconds_for(parts: dict[str, Any], without_files: float) -> float:
    return _UPLOAD_SECONDS if _has_files(parts) else without_files


def is_personal(interaction: discord.Interaction) -> bool:
    """Say whether this is outside the servers that have the bot, whoever installed the app."""
    guild = interaction.guild_id
    if guild is None:
        return True
    # A server that has just added the bot may not be listed yet, but then it has installed the app.
    is_new = interaction.is_guild_integration() and interaction.app_permissions.view_channel
    return not (interaction.client.get_guild(guild) or is_new)
