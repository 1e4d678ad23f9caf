"""What the owner is told, and how seldom an idle bot asks PostgreSQL, on a virtual clock."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from bot.cli import run
from bot.host.backups import daily
from bot.host.settings import Settings
from bot.store import DAY_MS
from bot.store.backends.postgres import Postgres
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests import virtual_time
from tests.cli.test_doctor import aim_at, problems
from tests.english_commands import english_commands
from tests.host.backups.test_daily import fill_disk
from tests.loopback import payloads
from tests.loopback.fake import FakeDiscord
from tests.ports import free_port
from tests.process.low_cards import deal_low_cards
from tests.process.venue import Venue, said
from tests.store.commands import cutcard


class Host:
    """Runs the bot as `cutcard run` does."""

    def __init__(self, discord, url, folder):
        self.discord, self.url = discord, url
        self.venue = Venue(discord, folder)
        self.bots = []

    @asynccontextmanager
    async def running(self, backups_kept=0, shards=(1, (0,))):
        port = self.venue.port if 0 in shards[1] else free_port()
        settings = Settings(self.discord.token, self.url, *shards, port, backups_kept)
        async with AsyncExitStack() as opened:
            known = len(self.bots)
            serving = asyncio.create_task(run._serve(settings, opened, print))
            await self.venue.until(lambda: self.bots[known:] and self.bots[known].command_ids)
            await self.venue.until(lambda: self.bots[known].online_shards)
            try:
                yield self.bots[known]
            finally:
                serving.cancel()

    async def hears(self, seconds=60, owner=payloads.OWNER_ID):
        """Return the messages that the owner has after a wait."""
        await asyncio.sleep(seconds)
        chat = self.discord.world.dms.get(owner)
        return [message.text for message in chat.messages] if chat else []


@pytest.fixture
async def host(request, tmp_path, monkeypatch):
    def note(bot, *arguments):
        make(bot, *arguments)
        bot.casino.slow_worker.stop()  # grading would start a process
        host.bots.append(bot)

    make, url = run._Bot.__init__, f"sqlite:///{tmp_path}/data/cutcard.db"
    if "postgres" in request.fixturenames:
        url = request.getfixturevalue("postgres").new_database()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run._Bot, "__init__", note)
    monkeypatch.setattr(virtual_time, "_LONGEST_SKIP", 10)
    deal_low_cards(monkeypatch.setattr)
    with virtual_time.virtual_time(), english_commands():
        async with FakeDiscord(emojis=EMOJI_NAMES, rate_limits=False) as discord:
            discord.add_guild()
            aim_at(discord, monkeypatch)
            yield (host := Host(discord, url, tmp_path))


def marks(messages):
    return "".join(text[0] for text in messages)


async def test_one_message_a_day_across_restarts_and_one_when_it_is_over(host, monkeypatch):
    fill_disk(monkeypatch, 120 * 10**6)
    async with host.running():
        (warning,) = await host.hears()
        assert "120 MB is left" in warning
    async with host.running() as bot:
        assert await host.hears() == [warning]
        fill_disk(monkeypatch, 10**10)
        assert marks(await host.hears()) == "⚠✅"
        fill_disk(monkeypatch, 10**6)
        assert marks(await host.hears()) == "⚠✅"
        now = bot.casino.clock.now
        bot.casino.clock.now = lambda: now() + DAY_MS
        assert marks(await host.hears()) == "⚠✅⚠"


async def test_closed_dms_are_logged_once_and_doctor_says_so(host, monkeypatch, caplog):
    host.discord.world.closed_dms.add(payloads.OWNER_ID)
    fill_disk(monkeypatch, 120 * 10**6)
    for _ in range(2):
        async with host.running():
            assert await host.hears(120) == []
    assert caplog.text.count("could not send its owner a DM") == 1
    assert host.discord.count(status=403) == 3
    assert "direct messages" in (await problems(host.url))["Owner"]
    host.discord.world.closed_dms.clear()
    async with host.running():
        assert marks(await host.hears()) == "M⚠"
    assert "Owner" not in await problems(host.url)


async def test_a_team_hears_of_a_failed_backup_in_its_language_and_without_its_cause(
    host, monkeypatch
):
    async def fail(*_):
        return True, "hunter2"

    ann, _, cy = users = [host.discord.add_user(permissions=payloads.MANAGE_GUILD) for _ in "abc"]
    members = [
        {"user": user.payload(), "role": role, "membership_state": state}
        for user, role, state in zip(
            users, ("developer", "read_only", "admin"), (2, 2, 1), strict=True
        )
    ]
    host.discord.world.portal["team"] = {"id": "1", "name": "Us", "icon": None, "members": members}
    monkeypatch.setattr(daily, "_run_command", fail)
    async with host.running(backups_kept=7):
        channel, ann.locale = host.discord.add_channel(), "de"
        await ann.command(channel, "blackjack daily")
        (warning,) = await host.hears(120, ann.id)
        assert ("fehlgeschlagen" in warning, "hunter2" in warning) == (True, False)
        assert list(host.discord.world.dms) == [ann.id]
        ann.locale = "en-US"
        seen = [await said(user.command(channel, "blackjack-admin status")) for user in (ann, cy)]
        assert ["Last backup" in text for text in seen] == [True, False]


async def test_with_backups_off_the_audit_still_runs_once_a_day_across_restarts(host, monkeypatch):
    async def run_here(url, *words):  # virtual time would not wait for another process
        ran.append(await cutcard(url, *words))
        return bool(ran[-1].status), ran[-1].out

    ran = []
    monkeypatch.setattr(daily, "_run_command", run_here)
    async with host.running():
        await (
            host.discord.add_user().command(host.discord.add_channel(), "blackjack daily").answer()
        )
        host.venue.sql("UPDATE players SET balance = balance + 1")
        (warning,) = await host.hears(120)
        assert ("audit failed" in warning, "out of place" in ran[0].out) == (True, True)
    host.venue.sql("UPDATE players SET balance = balance - 1")
    async with host.running():
        assert (await host.hears(120), len(ran)) == ([warning], 1)
    async with host.running() as bot:
        yesterday = bot.casino.clock.now() - DAY_MS
        host.venue.sql(f"UPDATE meta SET value = {yesterday} WHERE key = 'last_audit'")
        assert marks(await host.hears(120)) == "⚠✅"
    assert not (host.venue.path.parent / "backups").exists()


async def test_a_damaged_table_is_named_until_it_is_released(host, monkeypatch):
    monkeypatch.setattr(daily, "_FIRST_LOOK_SECONDS", 3600)  # or the audit would tell of it too
    async with host.running():
        await host.venue.dealt()
    host.venue.sql("UPDATE log SET crc = 0")
    async with host.running():
        (warning,) = await host.hears()
    async with host.running():
        assert (await cutcard(host.url, *warning.split("`")[1].split()[1:])).status == 0
        assert marks(await host.hears()) == "⚠✅"


async def test_two_processes_send_one_message_once_the_database_is_five_minutes_away(
    postgres, host
):
    async with host.running(shards=(2, (0,))), host.running(shards=(2, (1,))):
        await asyncio.to_thread(postgres.stop)
        try:
            assert await host.hears(290) == []
            assert marks(await host.hears(70)) == "⚠"
            assert await host.venue.health(gateway=True, database=False) == 503
        finally:
            await asyncio.to_thread(postgres.start)
        assert marks(await host.hears()) == "⚠✅"


async def test_an_idle_bot_lets_postgresql_sleep_and_locks_before_it_writes(
    postgres, host, monkeypatch
):
    async def count(*arguments):
        minutes.add(round((loop.time() - began) / 60))
        return await transact(*arguments)

    monkeypatch.setattr("bot.store.backends.postgres._WATCH_SECONDS", 20)  # to wind on faster
    loop, minutes, transact = asyncio.get_running_loop(), set(), Postgres._transact
    async with host.running(backups_kept=7) as bot:
        began, manager = loop.time(), host.discord.add_user(permissions=payloads.MANAGE_GUILD)
        channel = host.discord.add_channel()
        await manager.command(channel, "blackjack-admin tournament", duration="2 days")
        await host.venue.until(lambda: channel.messages)
        await asyncio.sleep(300)
        await asyncio.to_thread(postgres.end_sessions, host.url)
        monkeypatch.setattr(Postgres, "_transact", count)
        for _ in range(75):
            assert '"database": true' in (await host.venue.get("/healthz"))[1]
            await asyncio.sleep(60)
        assert max(minutes) - min(minutes) <= 3, minutes  # it woke just once
        await asyncio.to_thread(postgres.end_sessions, host.url)
        await host.venue.dealt()
        locks = (
            "SELECT COUNT(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"
        )
        assert await bot.casino.database.write(lambda tx: tx.value(locks)) == 2
