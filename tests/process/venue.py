"""A real bot on the fake Discord, with known cards, and short ways to set a scene."""

import asyncio
import json
import sqlite3
from contextlib import asynccontextmanager, closing

import aiohttp

from bot.store import connect
from bot.store.audit import audit
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.loopback import payloads
from tests.loopback.fake import FakeDiscord
from tests.loopback.forked import ForkedBot
from tests.ports import free_port
from tests.process.crowd import bet_button
from tests.process.unhurried import PATIENCE


def callback(interaction):
    """Return the pattern of this interaction's first answer."""
    return f"POST /interactions/{interaction.id}/*"


def edits(channel):
    return f"PATCH /channels/{channel.id}/messages/*"


def posts(channel):
    return f"POST /channels/{channel.id}/messages"


def playable(channel):
    return [message for message in channel.messages if message.buttons]


async def said(interaction):
    """Return the text of a private answer."""
    await interaction
    user = interaction.user

    def answer():
        own = [interaction.original, *interaction.followups]
        return next((m for m in own if m in user.ephemeral and m.text), None)

    async with asyncio.timeout(PATIENCE):
        while not answer():  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return answer().text


class Venue:
    def __init__(self, discord, folder):
        self.discord, self.network, self.folder = discord, discord.network, folder
        self.port = free_port()
        self.path = folder / "data" / "cutcard.db"
        env = {"HTTP_PORT": str(self.port)}
        self.bot = ForkedBot(discord, "tests.process.low_cards", "run", cwd=folder, env=env)

    def until(self, condition):
        return self.discord.until(condition, PATIENCE, slack=0.05)

    async def shows(self, channel, text):
        """Wait until just one message has buttons, and says this. Return it."""
        await self.until(lambda: [text in m.text for m in playable(channel)] == [True])
        return playable(channel)[0]

    async def dealt(self, channel=None):
        """Return a new player, and their table with a hard 4 on it."""
        channel, user = channel or self.discord.add_channel(), self.discord.add_user()
        known = channel.messages
        await user.command(channel, "blackjack play", bet="100")
        new = await self.until(lambda: [m for m in playable(channel) if m not in known])
        return user, new[0]

    async def bet(self, user, table):
        await user.submit(await user.press(table, bet_button(table)), "50")

    async def full_table(self, seats=7):
        channel = self.discord.add_channel()
        users = [self.discord.add_user(f"Seat{n}") for n in range(seats)]
        await users[0].command(channel, "blackjack table")
        table = await self.shows(channel, "to sit down")
        await asyncio.gather(*(self.bet(user, table) for user in users))
        return users, await self.shows(channel, "turn ends")

    async def redraw_due(self, table):
        """Return a way to make the bot edit a table by its id: a friend takes back a bet."""
        friend = self.discord.add_user("Friend")
        await self.bet(friend, table)
        await self.shows(table.channel, "Friend")
        return lambda: friend.command(table.channel, "blackjack leave")

    async def set_rules(self, channel, **rules):
        manager = self.discord.add_user("Manager", permissions=payloads.MANAGE_GUILD)
        await manager.command(channel, "blackjack-admin rules", **rules)
        await self.until(
            lambda: self.sql("SELECT 1 FROM channel_rules WHERE channel = ?", channel.id)
        )

    def sql(self, statement, *parameters):
        with closing(sqlite3.connect(self.path, timeout=PATIENCE)) as database, database:
            return database.execute(statement, parameters).fetchall()

    def events(self, channel, kind):
        rows = self.sql("SELECT events FROM log WHERE channel = ?", channel.id)
        return sum(text.count(f'"{kind}"') for (text,) in rows)

    async def get(self, path):
        url = f"http://127.0.0.1:{self.port}{path}"
        async with aiohttp.ClientSession() as session, session.get(url) as response:
            return response.status, await response.text()

    async def metric(self, name):
        lines = (await self.get("/metrics"))[1].splitlines()
        return next(float(line.split()[-1]) for line in lines if line.startswith(f"{name} "))

    async def health(self, **expected):
        """Wait until /healthz says this, and return its status."""
        async with asyncio.timeout(PATIENCE):
            while json.loads((answer := await self.get("/healthz"))[1]) != expected:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        return answer[0]

    def take_violations(self):
        kinds = [violation.kind for violation in self.discord.violations]
        self.discord.violations.clear()
        return kinds


@asynccontextmanager
async def open_venue(folder, emojis=EMOJI_NAMES):
    """Run a bot. At the end, check Discord's verdict on it, its log and its books."""
    async with FakeDiscord(emojis=emojis, acknowledge_seconds=PATIENCE) as discord:
        discord.add_guild()
        venue = Venue(discord, folder)
        async with venue.bot as bot:
            try:
                await venue.until(lambda: discord.commands and "Connected" in bot.output)
                yield venue
            finally:
                print(bot.output)
        assert discord.violations == []
        assert discord.token not in bot.output
        assert not any(token in bot.output for token in discord.world.interactions)
        assert bot.output.count("Traceback") == bot.output.count("Unexpected error, reference")
    async with connect.existing(f"sqlite:///{venue.path}") as database:
        assert (await database.read(audit)).problems == []
