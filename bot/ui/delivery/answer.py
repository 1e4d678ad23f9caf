"""A message that answered an interaction, and that its token can edit for 15 minutes.

For a private message, and wherever the bot is no member, there is no other way to edit one.
"""

import asyncio
from dataclasses import dataclass
from typing import Any

import discord

from bot.ui.delivery.command_mentions import with_mentions

TOKEN_MS = 14 * 60_000  # a minute short, for a slow request
_EDIT_SECONDS = 8


@dataclass(frozen=True)
class Answer:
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
        async with asyncio.timeout(_EDIT_SECONDS):
            if self.is_follow_up:
                await self.interaction.followup.edit_message(self.id, **parts)
            else:
                await self.interaction.edit_original_response(**parts)
