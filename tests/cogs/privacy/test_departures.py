"""What counts as a server's removing the bot, and what becomes of its people."""

import logging
from unittest.mock import Mock

import pytest

from bot.casino import server_erasure
from bot.casino.scheduler import Scheduler
from bot.casino.servers import Servers
from bot.casino.shards import Shards
from bot.store.account import DAY_MS
from bot.store.database import unchanged
from cogs.privacy.logic import departures
from cogs.privacy.logic.departures import Departures
from tests.store.pit import opened

APP, OTHER_APP = 1, 2
GONE, STAYS, ODD = 2 << 22, 4 << 22, 5 << 22  # of two shards, the last is on shard 1


class Run:
    """One process of the bot: its casino and clock. It checks once a day, not once an hour."""

    def __init__(self, pit, shard_ids=(0,)):
        self.pit, self.ms, self.member = pit, 0, False
        self._started, self._timers = [], []
        self.database, self.servers = pit.database, Servers(pit.database)
        self.clock, self.scheduler, self.shards = self, Scheduler(self), Shards(2, shard_ids)
        self.bot = Departures(self, self._is_member)

    def now(self):
        return self.pit.now

    def elapsed(self):
        return self.ms

    def start(self, work):
        self._started.append(work)

    def later(self, _, work):
        self._timers.append(work)
        return Mock(cancel=self._timers.clear)

    async def days(self, count):
        while self._started:
            await self._started.pop()
        for _ in range(count):
            self.ms += DAY_MS
            if self._timers:
                await self._timers.pop()()
            await self.days(0)

    async def _is_member(self, _):
        return self.member


async def held(pit):
    rows = await pit.sql("SELECT guild FROM players WHERE user_id IS NOT NULL")
    return {guild for (guild,) in rows}


@pytest.fixture
async def pit(database_url, monkeypatch):
    """A casino whose three servers the bot has been seen in."""
    monkeypatch.setattr(departures, "_CHECK_SECONDS", DAY_MS // 1000)
    async with opened(database_url) as pit:
        for guild in GONE, STAYS, ODD:
            await pit.change(1, guild=guild)
        run = Run(pit, (0, 1))
        run.bot.listed(APP, 0, [GONE, STAYS])
        run.bot.listed(APP, 1, [ODD])
        await run.days(0)
        yield pit


async def test_only_thirty_days_of_the_right_shards_running_time_count(pit, caplog):
    run = Run(pit)
    run.bot.listed(APP, 0, [STAYS])  # it was removed while the bot was off
    await run.days(15)
    pit.now += 400 * DAY_MS  # a wrong date
    run.bot.set_online(0, False)
    await run.days(31)
    run.bot.set_online(0, True)
    await run.days(10)

    stranger = Run(pit)
    stranger.bot.listed(OTHER_APP, 0, [])
    await stranger.days(31)
    (warning,) = [r.getMessage() for r in caplog.records if r.levelno >= logging.WARNING]
    assert f"(2 in all): {GONE}, {STAYS}." in warning
    other_shard = Run(pit, (0, 1))  # of which shard 0 never connects
    other_shard.bot.listed(APP, 1, [ODD])
    await other_shard.days(31)

    run = Run(pit)
    run.bot.listed(APP, 0, [STAYS])
    await run.days(0)
    run.ms += 100 * DAY_MS  # asleep, which counts as two checks at most
    await run.days(3)
    assert await held(pit) == {GONE, STAYS, ODD}
    run.member = None  # Discord does not answer the last question
    await run.days(2)
    assert await held(pit) == {GONE, STAYS, ODD}
    run.member = False
    await run.days(1)
    assert await held(pit) == {STAYS, ODD}
    assert await pit.sql("SELECT guild FROM memberships ORDER BY guild") == [(STAYS,), (ODD,)]
    assert await pit.problems() == []


async def test_a_return_starts_the_count_again_even_unsaved_unannounced_or_at_the_last(
    pit, monkeypatch
):
    monkeypatch.setattr(server_erasure, "_AT_ONCE", 1)
    await pit.change(2, guild=GONE)
    run, write = Run(pit), pit.database.write
    run.bot.listed(APP, 0, [GONE, STAYS])

    async def gone_29_days():
        run.bot.removed(GONE)
        await run.days(0)
        await pit.sql("UPDATE memberships SET absent_ms = ? WHERE guild = ?", 29 * DAY_MS, GONE)

    async def people():
        return len(await pit.sql("SELECT 1 FROM players WHERE guild = ? AND user_id > 0", GONE))

    await gone_29_days()
    pit.database.write = Mock(side_effect=unchanged("is locked", "a test"))
    run.bot.joined(GONE)
    run.bot.removed(GONE)
    await run.days(0)
    pit.database.write = write
    await run.days(3)
    assert await people() == 2

    await gone_29_days()
    run.member = True
    await run.days(1)
    run.member = False
    await run.days(31)
    assert await people() == 2

    async def returns_meanwhile(work):
        result = await write(work)
        if result == 1:
            run.bot.joined(GONE)
        return result

    await gone_29_days()
    pit.database.write = returns_meanwhile
    await run.days(3)
    assert await people() == 1
