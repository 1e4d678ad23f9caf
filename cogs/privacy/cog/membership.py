"""Telling the casino which servers the bot is in."""

from functools import partial
from typing import Any

import discord
from discord.ext import commands

from bot.casino.casino import Casino
from bot.ui.delivery.reply import TROUBLE
from cogs.privacy.logic.departures import Departures


def watch_membership(bot: commands.AutoShardedBot, casino: Casino) -> None:
    """Read the gateway's own events, in their order.

    discord.py's cache will not do: it keeps a server that removed the bot between two sessions.
    That is mended here too, since the cache decides which wallet a command uses.
    """
    departures = Departures(
        casino.database, casino.servers, casino.clock, casino.shards, partial(_is_in, bot)
    )
    parsers = bot._connection.parsers

    def ready(data: Any) -> None:
        guilds = [int(guild["id"]) for guild in data["guilds"]]
        departures.listed(bot.application_id or 0, data["shard"][0], guilds)
        listed = set(guilds)
        for known in bot.guilds:
            if casino.shards.of(known.id) == data["shard"][0] and known.id not in listed:
                bot._connection._remove_guild(known)

    def created(data: Any) -> None:
        departures.joined(int(data["id"]))

    def deleted(data: Any) -> None:
        if not data.get("unavailable"):  # which means an outage
            departures.removed(int(data["id"]))

    def read(parse: Any, note: Any, data: Any) -> None:
        parse(data)
        note(data)

    for event, note in ("READY", ready), ("GUILD_CREATE", created), ("GUILD_DELETE", deleted):
        parsers[event] = partial(read, parsers[event], note)

    async def set_online(online: bool, shard: int) -> None:
        departures.set_online(shard, online)

    bot.add_listener(partial(set_online, False), "on_shard_disconnect")
    bot.add_listener(partial(set_online, True), "on_shard_resumed")


async def _is_in(bot: discord.Client, guild: int) -> bool | None:
    try:
        await bot.fetch_guild(guild, with_counts=False)
    except (discord.NotFound, discord.Forbidden):
        return False
    except TROUBLE:
        return None
    return True
