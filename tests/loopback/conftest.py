"""A fake with one channel and one user, and a small discord.py bot that the test itself steers."""

import asyncio

import aiohttp
import discord
import pytest
from discord import app_commands

from tests.loopback.fake import FakeDiscord
from tests.loopback.launch import redirections
from tests.virtual_time import virtual_time


class InertTree(app_commands.CommandTree):
    async def interaction_check(self, interaction):
        return False


class Puppet(discord.Client):
    """It answers nothing by itself: `receive` hands each interaction to the test."""

    def __init__(self):
        super().__init__(
            intents=discord.Intents(guilds=True), guild_ready_timeout=0.01, max_ratelimit_timeout=30
        )
        self.inbox = asyncio.Queue()
        self.tree = InertTree(self)

        @self.tree.command(description="Do nothing.")
        async def ping(interaction: discord.Interaction): ...

    async def setup_hook(self):
        await self.tree.sync()

    async def before_identify_hook(self, shard_id, *, initial=False):
        """Skip discord.py's five seconds between logins."""

    async def on_interaction(self, interaction):
        self.inbox.put_nowait(interaction)

    async def receive(self):
        return await asyncio.wait_for(self.inbox.get(), 5)

    def at(self, channel):
        return self.get_partial_messageable(channel.id)


@pytest.fixture
async def fake(monkeypatch):
    with virtual_time():
        async with FakeDiscord(emojis=["ace"], rate_limits=False) as fake:
            for setting in redirections(fake.url):
                monkeypatch.setattr(*setting)
            yield fake
    assert [v for v in fake.violations if v.kind == "fake failed"] == []


@pytest.fixture
def channel(fake):
    return fake.add_channel()


@pytest.fixture
def ann(fake):
    return fake.add_user("Ann")


@pytest.fixture
async def bot(fake, channel):
    async with Puppet() as bot:
        await bot.login(fake.token)
        running = asyncio.create_task(bot.connect())
        await asyncio.wait_for(bot.wait_until_ready(), 10)
        yield bot
        running.cancel()
        await asyncio.wait([running])


@pytest.fixture
async def table(bot, channel):
    """A message of the bot's, with Hit enabled and Split disabled."""
    view = discord.ui.View(timeout=None)
    view.add_item(discord.ui.Button(label="Hit me", custom_id="hit:1"))
    view.add_item(discord.ui.Button(label="Split", custom_id="split:1", disabled=True))
    await bot.at(channel).send(embed=discord.Embed(title="Table", description="16"), view=view)
    return channel.messages[-1]


@pytest.fixture
async def http(fake):
    """A bare client, for what discord.py would retry or never send."""
    headers = {"Authorization": f"Bot {fake.token}"}
    async with aiohttp.ClientSession(headers=headers) as session:

        async def request(method, path, body=None):
            async with session.request(method, f"{fake.url}/api/v10{path}", json=body) as response:
                response.data = await response.json() if response.status != 204 else None
                return response

        request.session = session
        yield request


@pytest.fixture
def kinds(fake):
    return lambda: [violation.kind for violation in fake.violations]
