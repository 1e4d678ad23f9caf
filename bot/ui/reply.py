"""Answering one interaction: exactly once, and inside Discord's three seconds."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import aiohttp
import discord

log = logging.getLogger(__name__)

# Every way in which a request to Discord fails. discord.py lets connection errors through raw.
TROUBLE = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
# discord.py would sit out a rate limit or retry for far longer, while the picture grew old.
REQUEST_SECONDS = 8


class Reply:
    """Acknowledges by itself after `patience` seconds, if no answer has started by then.

    A command is acknowledged privately, because its answer may yet be a refusal.
    """

    def __init__(self, interaction: discord.Interaction, patience: float) -> None:
        self.interaction = interaction
        self._is_command = interaction.type is discord.InteractionType.application_command
        self._started = False
        self._deferral: asyncio.Task[None] | None = None
        self._watchdog = asyncio.get_running_loop().call_later(patience, self._defer)

    async def acknowledge(self) -> None:
        """Take a press without changing anything on screen."""
        self._defer()
        await self._take_first()

    async def private(self, content: str | None = None, **parts: Any) -> None:
        """Tell the asker alone. If Discord fails, they will see that and can ask again."""
        try:
            async with asyncio.timeout(2 * REQUEST_SECONDS):
                if await self._take_first():
                    await self.interaction.response.send_message(content, ephemeral=True, **parts)
                else:
                    await self.interaction.followup.send(content or "", ephemeral=True, **parts)
        except TROUBLE as error:
            log.warning("A private answer did not arrive: %r", error)

    async def public(self, **parts: Any) -> int:
        """Post a message that everyone sees, and return its id."""
        interaction = self.interaction
        async with asyncio.timeout(REQUEST_SECONDS):
            if await self._take_first():
                try:
                    sent = await interaction.response.send_message(**parts)
                except TROUBLE as error:
                    if isinstance(error, discord.NotFound | discord.Forbidden):
                        raise
                    # It may have arrived all the same, and must not be posted twice.
                    return (await interaction.original_response()).id
                return sent.message_id or (await interaction.original_response()).id
            if self._is_command:
                # Until it is filled, the private placeholder would swallow the follow-up.
                await interaction.edit_original_response(content="Here it is:")
            return (await interaction.followup.send(wait=True, **parts)).id

    async def update(self, **parts: Any) -> None:
        """Edit the message that was pressed."""
        async with asyncio.timeout(REQUEST_SECONDS):
            if await self._take_first():
                await self.interaction.response.edit_message(**parts)
            else:
                await self.interaction.edit_original_response(**parts)

    async def form(self, modal: discord.ui.Modal) -> None:
        if await self._take_first():
            await self.interaction.response.send_modal(modal)
        else:  # only a first answer can be a form
            await self.private("That took too long to open. Press the button again.")

    def abandon(self) -> None:
        self._started = True
        self._watchdog.cancel()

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

    async def _send_deferral(self) -> None:
        with suppress(*TROUBLE):
            async with asyncio.timeout(REQUEST_SECONDS):
                await self.interaction.response.defer(ephemeral=True, thinking=self._is_command)
