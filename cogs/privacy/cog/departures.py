"""Noticing that a server has removed the bot, and erasing its people 30 days later.

A server is absent only while its own shard is connected, Discord does not list it, and this very
application was the last to be seen in it. Each hourly check that finds it still absent adds an
hour. So no outage, other token, other shard or wrong date can add to the count.
"""

import logging
from functools import partial

import discord

from bot.casino.server_erasure import erase_everyone
from bot.engine import Refusal
from bot.store import DAY_MS
from bot.ui.delivery.reply import TROUBLE
from bot.ui.routing import BaseCog, Parts
from cogs.privacy import queries

log = logging.getLogger(__name__)

_GRACE_DAYS = 30
_CHECK_SECONDS = 3600


class Departures(BaseCog):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._application = parts.client.application_id or 0
        self._online: set[int] = set()  # shards
        self._noted: set[int] = set()  # servers, so that each costs one write

    @BaseCog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        self._online.add(shard)
        known = [guild.id for guild in self.client.guilds if guild.shard_id == shard]
        self._note_present(("shard", shard), [g for g in known if not self._is_absent(g)])
        warn = partial(self._warn_of_unknown_servers, shard)
        self.casino.scheduler.after(0, ("Looking for unknown servers on shard", shard), warn)
        self._check_later()

    @BaseCog.listener()
    async def on_shard_resumed(self, shard: int) -> None:
        self._online.add(shard)
        self._check_later()

    @BaseCog.listener()
    async def on_shard_disconnect(self, shard: int) -> None:
        self._online.discard(shard)

    @BaseCog.listener()
    @BaseCog.listener("on_guild_available")
    async def on_guild_join(self, guild: discord.Guild) -> None:
        if guild.id not in self._noted:
            self._note_present(("server", guild.id), [guild.id])

    @BaseCog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._noted.discard(guild.id)
        log.info(
            "Server %d removed the bot. Unless it returns, its people will be erased after "
            "%d days of running time.",
            guild.id,
            _GRACE_DAYS,
        )
        self._check_later()

    def _is_absent(self, guild: int) -> bool:
        return self.casino.shards.of(guild) in self._online and not self.client.get_guild(guild)

    def _note_present(self, source: tuple[str, int], guilds: list[int]) -> None:
        self._noted.update(guilds)
        write = partial(self.casino.database.write, queries.note_present, self._application, guilds)
        self.casino.scheduler.after(0, ("Noting that the bot is in", *source), write)

    def _check_later(self) -> None:
        key = ("Checking which servers have removed the bot",)
        self.casino.scheduler.within(_CHECK_SECONDS, key, self._check)

    async def _check(self) -> None:
        database = self.casino.database
        stored = await database.read(queries.absences, self._application)
        if not (absent := [guild for guild in stored if self._is_absent(guild)]):
            return
        self._check_later()
        self._noted.difference_update(absent)
        await database.write(queries.add_absence, absent, _CHECK_SECONDS * 1000)
        for guild in absent:
            if stored[guild] >= _GRACE_DAYS * DAY_MS and await self._is_surely_gone(guild):
                await self._erase(guild)

    async def _is_surely_gone(self, guild: int) -> bool:
        """Ask Discord, since erasing cannot be undone and the news of a return can get lost."""
        try:
            await self.client.fetch_guild(guild, with_counts=False)
        except TROUBLE as error:
            return isinstance(error, discord.NotFound | discord.Forbidden)
        self._note_present(("server", guild), [guild])
        return False

    async def _erase(self, guild: int) -> None:
        casino, still_gone = self.casino, partial(self._is_absent, guild)
        try:
            people = await erase_everyone(casino.database, guild, casino.clock.now(), still_gone)
        except Refusal as refusal:
            log.warning("The people of server %d were not erased: %s", guild, refusal.message)
            return
        finally:
            casino.servers.forget(guild)
        log.info("Server %d removed the bot long ago. People erased: %d", guild, people)
        if still_gone():
            await casino.database.write(queries.drop, guild)

    async def _warn_of_unknown_servers(self, shard: int) -> None:
        unknown = await self.casino.database.read(queries.unknown, self._application)
        found = [g for g in unknown if self.casino.shards.of(g) == shard and self._is_absent(g)]
        if found:
            log.warning(
                "The database holds people of servers that this bot is not in, and has no record "
                "of leaving (%d in all): %s. Is DISCORD_TOKEN the right application's? If they "
                "are gone permanently, use `cutcard erase --server ID --everyone`.",
                len(found),
                ", ".join(map(str, found[:10])),
            )
