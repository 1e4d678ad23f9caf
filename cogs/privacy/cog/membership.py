"""Telling the casino which servers the bot is in."""

from functools import partial

import discord
from discord.ext import commands

from bot.casino.casino import Casino
from bot.ui.delivery.reply import TROUBLE
from cogs.privacy.logic.departures import Departures


def watch_membership(bot: commands.AutoShardedBot, casino: Casino) -> None:
    departures = Departures(casino, partial(_is_in, bot))

    @bot.listen()
    async def on_shard_connect(shard: int) -> None:
        # `guilds` keeps a server that removed the bot between two sessions. `get_guild` does not.
        guilds = [g.id for g in bot.guilds if g.shard_id == shard and bot.get_guild(g.id)]
        departures.listed(bot.application_id or 0, shard, guilds)

    @bot.listen()
    async def on_shard_disconnect(shard: int) -> None:
        departures.set_online(shard, False)

    @bot.listen()
    async def on_shard_resumed(shard: int) -> None:
        departures.set_online(shard, True)

    @bot.listen()
    @bot.listen("on_guild_available")
    async def on_guild_join(guild: discord.Guild) -> None:
        departures.joined(guild.id)

    @bot.listen()
    async def on_guild_remove(guild: discord.Guild) -> None:
        departures.removed(guild.id)


async def _is_in(bot: discord.Client, guild: int) -> bool | None:
    try:
        await bot.fetch_guild(guild, with_counts=False)
    except (discord.NotFound, discord.Forbidden):
        return False
    except TROUBLE:
        return None
    return True
