"""What counts as a server's removing the bot, and what becomes of its people."""

from types import SimpleNamespace
from unittest.mock import Mock

import discord
import pytest

from bot.casino import server_erasure
from bot.casino.scheduler import Scheduler
from bot.casino.servers import Servers
from bot.casino.shards import Shards
from bot.store.account import DAY_MS
from cogs.privacy.cog import departures
from cogs.privacy.cog.departures import Departures
from tests.store.pit import opened
from tests.unwatched import NoDiscord

APP, OTHER_APP = 1, 2
GONE, STAYS, ODD = 2 << 22, 4 << 22, 5 << 22  # of two shards, the last is on shard 1
NOT_A_MEMBER = discord.NotFound(Mock(), "")


class Run:
    """One process of the bot: its client, casino and clock. It checks daily, not hourly."""

    def __init__(self, pit, *guilds, application=APP):
        self.pit, self.ms, self.listed, self.answer = pit, 0, set(guilds), NOT_A_MEMBER
        self._started, self._timers, self.application_id = [], [], application
        self.database, self.servers = pit.database, Servers(pit.database, NoDiscord())
        self.clock, self.scheduler, self.shards = self, Scheduler(self), Shards(2, (0, 1))
        self.bot = Departures(Mock(client=self, casino=self))

    @property
    def guilds(self):
        return [SimpleNamespace(id=guild, shard_id=self.shards.of(guild)) for guild in self.listed]

    def get_guild(self, guild):
        return guild in self.listed

    async def fetch_guild(self, *_, **__):
        if self.answer:
            raise self.answer

    def now(self):
        return self.pit.now

    def elapsed(self):
        return self.ms

    def start(self, work):
        self._started.append(work)

    def later(self, _, work):
        self._timers.append(work)
        return Mock(cancel=self._timers.clear)

    async def days(self, count, connect=()):
        for shard in connect:
            await self.bot.on_shard_connect(shard)
        for day in range(count + 1):
            if day and self._timers:
                self.ms += DAY_MS
                await self._timers.pop()()
            while self._started:
                await self._started.pop()


async def held(pit):
    rows = await pit.sql("SELECT guild FROM players WHERE user_id IS NOT NULL ORDER BY guild")
    return [guild for (guild,) in rows]


@pytest.fixture
async def pit(database_url, monkeypatch):
    """A casino whose three servers the bot has been seen in."""
    monkeypatch.setattr(departures, "_CHECK_SECONDS", DAY_MS // 1000)
    async with opened(database_url) as pit:
        for guild in GONE, STAYS, ODD:
            await pit.change(1, guild=guild)
        await Run(pit, GONE, STAYS, ODD).days(0, connect=(0, 1))
        yield pit


async def test_only_thirty_days_of_the_right_shards_running_time_count(pit, caplog):
    run = Run(pit, STAYS)  # it was removed while the bot was off
    await run.days(15, connect=[0])
    pit.now += 400 * DAY_MS  # a wrong date
    await run.bot.on_shard_disconnect(0)
    await run.days(31)
    await run.bot.on_shard_resumed(0)
    await run.days(10)
    await Run(pit, application=OTHER_APP).days(32, connect=[0])
    (warning,) = [r.getMessage() for r in caplog.records if r.levelname == "WARNING"]
    assert f"(2 in all): {GONE}, {STAYS}." in warning
    await Run(pit, ODD).days(32, connect=[1])

    run = Run(pit, STAYS)
    await run.days(5, connect=[0])
    assert await held(pit) == [GONE, STAYS, ODD]
    run.answer = TimeoutError()  # Discord does not answer the last question
    await run.days(2)
    assert await held(pit) == [GONE, STAYS, ODD]
    run.answer = NOT_A_MEMBER
    await run.days(1)
    assert await held(pit) == [STAYS, ODD]
    assert await pit.sql("SELECT guild FROM memberships ORDER BY guild") == [(STAYS,), (ODD,)]
    assert await pit.problems() == []


async def test_a_return_starts_the_count_again_even_unannounced_or_at_the_last(pit, monkeypatch):
    monkeypatch.setattr(server_erasure, "_AT_ONCE", 1)
    await pit.change(2, guild=GONE)
    run, write, gone = Run(pit, STAYS), pit.database._write, SimpleNamespace(id=GONE)

    async def gone_30_days():
        await pit.sql("UPDATE memberships SET absent_ms = ? WHERE guild = ?", 30 * DAY_MS, GONE)

    await gone_30_days()
    await run.bot.on_guild_join(gone)
    await run.bot.on_guild_remove(gone)
    await run.days(3, connect=[0])
    assert (await held(pit)).count(GONE) == 2

    await gone_30_days()
    run.answer = None  # the news of its return was lost
    await run.days(1)
    run.answer = NOT_A_MEMBER
    await run.days(29)
    assert (await held(pit)).count(GONE) == 2

    async def returns_meanwhile(work):
        result = await write(work)
        if result == 1:
            run.listed.add(GONE)
        return result

    await gone_30_days()
    pit.database._write = returns_meanwhile
    await run.days(3)
    assert (await held(pit)).count(GONE) == 1
