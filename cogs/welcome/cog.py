"""Greeting a server in its system channel, when it adds the bot."""

import logging

import discord

from bot.ui.buttons import button, view
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE
from bot.ui.routing import BaseCog, Parts
from bot.ui.shortcuts import OPEN_SETUP, match_button, play_button
from bot.words import msg, msg_in

log = logging.getLogger(__name__)

# Discord can announce a server anew after an outage, so only the time of joining tells them apart.
# Inside this time, the post's key keeps a second one out.
_JUST_JOINED_MS = 2 * 60_000
_WELCOME = msg(
    "## 🃏 Blackjack is here\n**Play** deals you a hand, for free. **Match** starts a "
    "short game against your friends. New to blackjack? Try `/blackjack help`.\n"
    "-# Managers can change the rules and channels with **Setup**."
)


class Welcome(BaseCog):
    @BaseCog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        channel, joined_at = guild.system_channel, guild.me and guild.me.joined_at
        if not (channel and joined_at and channel.permissions_for(guild.me).send_messages):
            return
        if self.casino.clock.now() - joined_at.timestamp() * 1000 > _JUST_JOINED_MS:
            return

        async def greet() -> None:
            server = await self.casino.servers.get(guild.id)
            say = posts.language_of(self.client, guild.id, server.settings)
            setup = button(say(msg_in("button", "Setup")), OPEN_SETUP)
            buttons = view([play_button(say), match_button(say), setup])
            key = f"welcome {guild.id} {joined_at}"
            try:
                await posts.post(self.client, channel.id, key, content=say(_WELCOME), view=buttons)
            except TROUBLE as error:  # it is not tried again, as it may have arrived
                log.warning("Cannot post the welcome in server %d: %r", guild.id, error)

        self.casino.scheduler.in_turn(("Welcoming server", guild.id), greet)


def setup(parts: Parts) -> list[BaseCog]:
    return [Welcome(parts)]
