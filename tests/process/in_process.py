"""The bot of `cutcard run` on the fake Discord, inside the test and on a virtual clock."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from types import SimpleNamespace

import pytest

from bot.cli import run
from bot.host import gateway
from bot.store.audit import audit
from bot.ui.images.card_emojis import EMOJI_NAMES
from bot.ui.routing import dispatcher
from tests.english_commands import english_commands
from tests.loopback.fake import FakeDiscord
from tests.loopback.launch import redirections
from tests.new_casino import open_casino
from tests.process.low_cards import deal_low_cards
from tests.process.venue import Venue
from tests.virtual_time import virtual_time


@asynccontextmanager
async def venue_in_process(folder, translated=False, **options):
    """Like `open_venue`, but `venue.bot` is the client itself, and there is `restart`.

    Discord and the bot both keep their real deadlines. Slash commands are in English alone, unless
    they are to be `translated`.
    """
    commands = nullcontext() if translated else english_commands()
    with virtual_time() as clock, commands, pytest.MonkeyPatch.context() as patch:
        async with FakeDiscord(**{"emojis": EMOJI_NAMES} | options) as fake:
            fake.add_guild()
            venue = _Venue(fake, folder, clock)
            for setting in redirections(fake.url):
                patch.setattr(*setting)
            deal_low_cards(patch.setattr)
            patch.setattr(dispatcher, "_DRAIN_SECONDS", 0)
            # The usual wait is random, and could outlast a press that waits to be replayed.
            patch.setattr(gateway, "_LONGEST_BACKOFF_SECONDS", 0.5)
            async with venue.running:
                await venue.start()
                yield venue
            assert fake.violations == []


class _Venue(Venue):
    def __init__(self, fake, folder, clock):
        super().__init__(fake, folder)
        self.clock = clock
        self.running = AsyncExitStack()

    async def start(self):
        await self.running.enter_async_context(_running(self))

    async def restart(self):
        """Drop whatever is on its way to Discord, as a kill would, and start a new bot."""
        await self.running.aclose()
        for request in self.discord._rest.in_flight:
            request.cancel()
        self.network.heal()
        await self.start()


@asynccontextmanager
async def _running(venue):
    database = await open_casino(f"sqlite:///{venue.path}")
    try:
        async with run._Bot(database, SimpleNamespace(shard_count=1, shard_ids=[0])) as bot:
            venue.bot = bot
            bot.casino.slow_worker.stop()  # grading would start a process
            await bot.login(venue.discord.token)
            connection = asyncio.create_task(bot.connect())
            await venue.until(lambda: venue.discord.commands and bot.online_shards)
            try:
                yield
            finally:
                if connection.done():
                    connection.result()
                connection.cancel()
        assert (await database.read(audit)).problems == []
    finally:
        await database.close()
