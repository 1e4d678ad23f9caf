"""Answering one interaction: exactly once, and inside Discord's three seconds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import aiohttp
import discord

from bot.words import Text, language, msg

log = logging.getLogger(__name__)
T = TypeVar("T")

# Every way in which a request to Discord fails. discord.py lets connection errors through raw.
TROUBLE = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
# discord.py would sit out a rate limit or retry for far longer, while the picture grew old.
REQUEST_SECONDS = 8
_FIRST_ANSWER_SECONDS = 3.5  # by then it has arrived, or it never will
_TOO_LATE, _ALREADY_ANSWERED, _INVALID_BODY = 10062, 40060, 50035


def is_our_fault(error: Exception) -> bool:
    return isinstance(error, discord.HTTPException) and error.code == _INVALID_BODY


class Reply:
    """Acknowledges by itself after `patience` seconds, if no answer has started by then.

    A command is acknowledged privately, because its answer may yet be a refusal.
    """

    def __init__(self, interaction: discord.Interaction, patience: float) -> None:
        self.interaction = interaction
        self.say = language(interaction.locale)  # for what only the asker sees
        self.say_publicly = language(interaction.guild_locale)
        self._is_command = interaction.type is discord.InteractionType.application_command
        self._started = False
        self._deferral: asyncio.Task[None] | None = None
        self._watchdog = asyncio.get_running_loop().call_later(patience, self._defer)

    @property
    def deferred(self) -> bool:
        """Say whether a bare acknowledgement has taken the first answer's place."""
        return self._deferral is not None

    async def acknowledge(self) -> None:
        """Take a press without changing anything on screen."""
        self._defer()
        await self._take_first()

    async def private(self, text: Text | None = None, **parts: Any) -> None:
        """Tell the asker alone. If Discord fails, they will see that and can ask again."""
        content = self.say(text) if text else None

        def send() -> Awaitable[object]:
            for file in parts.get("files") or filter(None, [parts.get("file")]):
                file.reset()  # an earlier attempt has read it
            return self.interaction.response.send_message(content, ephemeral=True, **parts)

        try:
            if await self._take_first():
                await self._answer(send, REQUEST_SECONDS)
            else:
                async with asyncio.timeout(2 * REQUEST_SECONDS):
                    await self.interaction.followup.send(content or "", ephemeral=True, **parts)
        except TROUBLE as error:
            if is_our_fault(error):
                raise
            log.warning("A private answer did not arrive: %r", error)

    async def public(self, **parts: Any) -> int:
        """Post a message that everyone sees, and return its id."""
        interaction = self.interaction
        if first := await self._take_first():
            with suppress(TimeoutError, aiohttp.ClientError, discord.DiscordServerError):
                sent = await self._answer(lambda: interaction.response.send_message(**parts))
                if sent and sent.message_id:
                    return sent.message_id
        async with asyncio.timeout(REQUEST_SECONDS):
            if first:  # it may have arrived all the same, and must not be posted twice
                original = await interaction.original_response()
                if not original.flags.ephemeral:
                    return original.id
            elif self._is_command:
                # Until it is filled, the private placeholder would swallow the follow-up.
                await interaction.edit_original_response(content=self.say(msg("Here it is:")))
            return (await interaction.followup.send(wait=True, **parts)).id

    async def update(self, **parts: Any) -> None:
        """Edit the message that was pressed."""
        if await self._take_first():
            sent = await self._answer(lambda: self.interaction.response.edit_message(**parts))
            if sent:
                return
        async with asyncio.timeout(REQUEST_SECONDS):
            await self.interaction.edit_original_response(**parts)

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

    def _defer(self) -> None:
        if not self._started:
            self.abandon()
            self._deferral = asyncio.create_task(self._send_deferral())

    async def _answer(
        self, send: Callable[[], Awaitable[T]], seconds: float = _FIRST_ANSWER_SECONDS
    ) -> T | None:
        """Send the first answer. None: Discord has one, from an attempt that seemed lost."""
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
                self._deferral = asyncio.create_task(self._send_deferral())
            raise

    async def _send_deferral(self) -> None:
        response = self.interaction.response
        with suppress(*TROUBLE):
            await self._answer(lambda: response.defer(ephemeral=True, thinking=self._is_command))
