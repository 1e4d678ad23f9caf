"""The Discord client: the cogs, the casino and the tables' messages, brought together."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands
from prometheus_client import CollectorRegistry

from bot.casino.casino import Casino
from bot.casino.clock import Clock
from bot.casino.scheduler import NotYet
from bot.casino.shards import Shards
from bot.casino.tables.live_table import LiveTable
from bot.engine import Chance
from bot.host.slash_commands import offer_outside_servers, sync_if_changed
from bot.host.steady_time import SteadyTime, follow_id
from bot.signals import Signal
from bot.store import Database, Fault
from bot.store.backups import restores
from bot.store.shares import features
from bot.ui.access import install_link
from bot.ui.channels import is_deleted, parent_of
from bot.ui.delivery.presenter import Presenter
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.routing import BaseCog, ManagerCog, Parts
from bot.ui.routing.dispatcher import Dispatcher

log = logging.getLogger(__name__)

_CANCEL_SECONDS = 0.3


def now() -> int:
    """Return Unix milliseconds by discord.py's clock, which a simulator can wind on."""
    return int(discord.utils.utcnow().timestamp() * 1000)


def connector() -> aiohttp.TCPConnector:
    """Look names up as the system does. aiodns, if it is installed, can fail where that works."""
    return aiohttp.TCPConnector(limit=0, resolver=aiohttp.ThreadedResolver())


class Cutcard(commands.AutoShardedBot):
    """It is also the casino's `Outside`."""

    def __init__(
        self,
        database: Database,
        chance: Chance,
        shard_count: int = 1,
        shard_ids: Collection[int] = (0,),
        time: SteadyTime | None = None,
    ) -> None:
        """Without a `time`, it goes by discord.py's clock, as a simulator needs."""
        self._time = time
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            connector=connector(),
            max_ratelimit_timeout=30,
            shard_count=shard_count,
            shard_ids=list(shard_ids),
        )
        # For requests that no player waits for. A real bot has a second client for them.
        self.background: discord.Client = self
        self._is_first = 0 in shard_ids  # one process looks after what all of them share
        self._awaited_shards = set(shard_ids)
        self.online_shards: set[int] = set()
        self._awaited_guilds: dict[int, set[int]] = {}  # by shard, at the start of its session
        self._guilds_when_cut_off: dict[int, list[discord.Guild]] = {}  # by shard
        self._left: dict[int, discord.Guild] = {}
        self.command_ids: dict[str, str] = {}  # read by bot/ui/delivery/command_mentions.py
        self.cards = CardEmojis()
        self.registry = CollectorRegistry()
        self.interacted = Signal[discord.Interaction]()
        shards = Shards(shard_count, shard_ids)
        clock = Clock(time.now, time.elapsed) if time else Clock(now)
        self.casino = Casino(database, clock, chance, shards, outside=self)
        if time:
            time.corrected.listen(self.casino.start_over)  # deadlines were set by the wrong time
        self.dispatcher = Dispatcher(self.casino, self.registry)
        self.presenter = Presenter(self, self.casino, self.dispatcher.time_to_see)
        self.tree.error(self.dispatcher.unreadable)

    async def setup_hook(self) -> None:
        self.casino.restored_at = await self.casino.database.write(
            restores.reopened_at, self.casino.clock.now()
        )
        await self.add_commands()
        self._publish()

    async def add_commands(self) -> None:
        players = app_commands.Group(name="blackjack", description="Play blackjack")
        offer_outside_servers(players, user_installs=install_link(self) is not None)
        managers = app_commands.Group(
            name="blackjack-admin",
            description="Run this server's casino",
            default_permissions=discord.Permissions(manage_guild=True),
        )
        parts = Parts(self, self.casino, self.dispatcher, self.presenter, self.cards)
        for feature in features():
            for cog in import_module(f"{feature}.cog").setup(parts):
                await self._add(cog, managers if isinstance(cog, ManagerCog) else players)
        self.tree.add_command(players)
        self.tree.add_command(managers)

    def dispatch(self, event_name: str, /, *args: Any, **kwargs: Any) -> None:
        if self._time and event_name == "interaction":  # here it is before any handler starts
            follow_id(self._time, args[0].id)
        super().dispatch(event_name, *args, **kwargs)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        self.interacted.send(interaction)
        await self.dispatcher.press(interaction)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        with suppress(Fault):  # it has been logged, and nobody is sent to the channel anyway
            await self.casino.servers.drop_channel(channel.guild.id, channel.id)

    def get_guild(self, guild_id: int, /) -> discord.Guild | None:
        """Leave out a server that removed the bot between two sessions, which discord.py keeps."""
        guild = super().get_guild(guild_id)
        return None if guild is self._left.get(guild_id) else guild

    async def on_shard_connect(self, shard: int) -> None:
        # A new session has made a new object for each server that Discord still lists.
        for old in self._guilds_when_cut_off.pop(shard, ()):
            if old is self.get_guild(old.id):
                self._left[old.id] = old
        # Tables wait for their servers to arrive, as a server says which language they speak.
        self._awaited_guilds[shard] = {
            guild.id for guild in self.guilds if guild.shard_id == shard and guild.unavailable
        }
        if not self._awaited_guilds[shard]:
            await self.on_shard_ready(shard)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if awaited := self._awaited_guilds.get(guild.shard_id):
            awaited.discard(guild.id)
            if not awaited:
                await self.on_shard_ready(guild.shard_id)

    async def on_shard_ready(self, shard: int) -> None:
        """discord.py calls it too, when it stops waiting for servers that are in an outage."""
        if shard in self._awaited_guilds:
            await self.on_shard_resumed(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self._awaited_guilds.pop(shard, None)
        self.online_shards.add(shard)
        self.casino.visibility.set_online(shard, True)
        if self._awaited_shards == {shard}:
            log.info("Connected to Discord as %s", self.user)
            self.casino.open()
        self._awaited_shards.discard(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self._guilds_when_cut_off[shard] = [g for g in self.guilds if g.shard_id == shard]
        self._awaited_guilds.pop(shard, None)
        self.online_shards.discard(shard)
        self.casino.visibility.set_online(shard, False)

    async def close(self) -> None:
        """Let answers that are under way arrive, then stop. Every hand is saved already."""
        self.casino.stop_workers()  # first, so that those who wait for them are told
        await self.dispatcher.close()
        with suppress(TimeoutError):  # discord.py sits out a rate limit even when cancelled
            await asyncio.wait_for(self.casino.close(), _CANCEL_SECONDS)
        await super().close()

    async def show(self, live: LiveTable) -> bool:
        return await self.presenter.show(live)

    def has_drawn(self, live: LiveTable) -> bool:
        return self.presenter.screen(live).begun > 0

    async def is_alive(self, shard: int) -> bool:
        return True  # only a real gateway can go silent

    def is_behind(self) -> bool:
        return self.dispatcher.backlog.is_behind

    def is_deleted(self, guild: int, channel: int) -> bool:
        return is_deleted(self.get_guild(guild), channel)

    def parent_of(self, guild: int, thread: int) -> int | None:
        return parent_of(self.get_guild(guild), thread)

    async def _add(self, cog: BaseCog, group: app_commands.Group) -> None:
        """Add a cog, with its commands under the name of a group that other cogs share."""
        await self.add_cog(cog)
        for command in cog.get_app_commands():
            self.tree.remove_command(command.name)
            group.add_command(command)

    def _publish(self, seconds: float = 0) -> None:
        """Put up the commands and the card art, after a wait. Each is tried until it works."""
        fetch = partial(self.cards.fetch, self.background, upload=self._is_first)
        self.casino.scheduler.after(seconds, ("Registering the commands",), self._sync_commands)
        self.casino.scheduler.after(seconds, ("Getting the cards' pictures",), fetch)

    async def _sync_commands(self) -> None:
        self.command_ids = await sync_if_changed(self.tree, may_change=self._is_first)
        if not self.command_ids:
            raise NotYet
