"""Several real `cutcard run` processes on one PostgreSQL."""

import asyncio
import random

import pytest
from aiohttp import ClientSession

from bot.store.connect import existing
from tests.loopback.payloads import MANAGE_GUILD
from tests.ports import free_port
from tests.process.crowd import (
    PATIENCE,
    Crowd,
    bet_button,
    cutcard_run,
    deal,
    patient_discord,
    press,
)
from tests.process.recovery import check_recovery, screens
from tests.process.sight import on_screen, read
from tests.process.witness import Witness, cutcard, verify


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
async def discord():
    async with patient_discord() as fake:
        yield fake
    assert fake.violations == []


@pytest.fixture
def shard(discord, url, tmp_path):
    """Make a process for these shards. It starts under `async with`, and is not waited for."""

    def make(ids, count, **settings):
        settings |= {"SHARD_IDS": ids, "SHARD_COUNT": count}
        return cutcard_run(discord, tmp_path, url, ready=False, **settings)

    return make


def servers(discord, count):
    """Add servers, of which the nth is on shard n % SHARD_COUNT, and return a channel of each."""
    return [discord.add_guild().add_channel() for _ in range(count)]


async def all_ready(*bots):
    for bot in bots:
        await bot.ready()


async def shorten_countdowns(discord, url, *channels):
    await discord.until(lambda: discord.commands, PATIENCE)
    manager = discord.add_user("Manager", permissions=MANAGE_GUILD)
    for channel in channels:
        manager.command(channel, "blackjack-admin rules", bet_seconds=1)
    # The answer waits for the house edge, which a busy machine works out last of all.
    async with existing(url) as database, asyncio.timeout(PATIENCE):
        saved = ()
        while len(saved) < len(channels):
            saved = await database.read(lambda tx: tx.run("SELECT rules FROM channel_rules"))


async def makes_backups(port):
    async with ClientSession() as session, session.get(f"http://127.0.0.1:{port}/metrics") as page:
        return "cutcard_last_backup" in await page.text()


async def test_logins_are_paced_intruders_are_refused_and_one_backs_up(discord, shard):
    discord.gateway.set_logins(1000, max_concurrency=1)
    ports = str(free_port()), str(free_port())
    async with (
        shard("0", "2", HTTP_PORT=ports[0]) as first,
        shard("1", "2", HTTP_PORT=ports[1]) as second,
    ):
        [login] = await discord.until(lambda: discord.gateway.identifies[:1], PATIENCE)
        async with shard(str(login.shard), "2") as twin, shard("2", "3") as miscounted:
            assert [await twin.wait(PATIENCE), await miscounted.wait(PATIENCE)] == [2, 2]
        assert twin.output.startswith(
            f"cutcard: Another Cutcard is already running shard {login.shard} on this database."
        )
        assert miscounted.output.startswith(
            "cutcard: A running Cutcard has SHARD_COUNT=2, and this one has 3."
        )
        await all_ready(first, second)
        assert discord.gateway.shards == [0, 1]
        assert [await makes_backups(port) for port in ports] == [True, False]
    earlier, later = discord.gateway.identifies
    # The earlier turn was taken after its process asked for the login limits, so this holds
    # however long its IDENTIFY was on the way.
    asked = min(request.at for request in discord.requests if request.line == "GET /gateway/bot")
    assert later.at - asked >= 5.5
    assert earlier.shard != later.shard


async def test_a_process_runs_only_its_own_tables_and_timers(discord, shard, url):
    ours, theirs = servers(discord, 2)
    ann, witness = discord.add_user("Ann"), Witness(discord, url)

    async def start_countdown(channel):
        await ann.command(channel, "blackjack table")
        table = (await discord.until(lambda: on_screen(channel), PATIENCE))[1]
        await ann.submit(await ann.press(table, bet_button(table)), "100")
        return await table.until(lambda _: table.edits, PATIENCE)

    def dealt(table):
        return table.until(lambda _: read(table.picture).cards, PATIENCE)

    async with shard("0", "1") as whole:
        await whole.ready()
        await shorten_countdowns(discord, url, ours, theirs)
        orphan = await start_countdown(theirs)
    await witness.catch_up()
    left = witness.tables[theirs.id, 1]

    async with shard("0", "2") as first:
        # It finds the other shard's table unfinished, and by the end of its own countdown overdue.
        await first.ready()
        await dealt(await start_countdown(ours))
        await witness.catch_up()
        assert witness.tables[theirs.id, 1] == left

        async with shard("1", "2"):
            await dealt(orphan)
    await witness.compare()


async def test_a_kill_a_database_restart_and_a_new_count_lose_nothing(
    discord, shard, postgres, url, tmp_path
):
    channels, witness = servers(discord, 3), Witness(discord, url)
    crowd = Crowd(discord, channels, (1, 3), random.Random(1))
    ann = discord.add_user("Ann")

    async with shard("0", "2") as first, shard("1", "2") as second:
        await all_ready(first, second)
        await discord.until(lambda: discord.commands, PATIENCE)

        async with crowd.playing():
            await crowd.act(100)
            await second.kill()
        await press(ann, await deal(discord, ann, channels[0].guild.add_channel()), "Stand")
        before = screens(discord)
        await second.start()
        await check_recovery(discord, witness, before)

        hands = [await deal(discord, ann, channel.guild.add_channel()) for channel in channels[:2]]
        try:
            async with crowd.playing():
                await crowd.act(50)
                await asyncio.to_thread(postgres.stop)
            for table in hands:
                shown = read(table.picture)
                refusal = await ann.press(table, "Hit").answer(PATIENCE)
                assert refusal.ephemeral
                assert "database cannot be reached, so nothing was changed" in refusal.text
                assert read(table.picture) == shown
        finally:
            await asyncio.to_thread(postgres.start)
        assert (await check_recovery(discord, witness, screens(discord)))["hands in play"] >= 2

        for channel in channels:
            await deal(discord, ann, channel.guild.add_channel())
        assert [await first.terminate(), await second.terminate()] == [0, 0]

    before = screens(discord)
    async with shard("0,2", "3") as third, shard("1", "3") as fourth:
        await all_ready(third, fourth)
        assert (await check_recovery(discord, witness, before))["hands in play"] >= 3
    for bot in (first, second, third, fourth):
        assert "Traceback" not in bot.output, bot.output
    await cutcard(url, "audit")
    await verify(url, tmp_path, [channel.id for channel in channels])


async def test_a_hand_begun_on_sqlite_ends_on_postgresql(discord, url, tmp_path):
    sqlite, ann = f"sqlite:///{tmp_path / 'cutcard.db'}", discord.add_user("Ann")
    async with cutcard_run(discord, tmp_path, sqlite) as bot:
        table = await deal(discord, ann, discord.add_channel())
        assert await bot.terminate() == 0
    hand, stand = read(table.picture), table.button("Stand")

    assert (await cutcard(sqlite, "migrate", "--to", url)).startswith("Moved")

    async with cutcard_run(discord, tmp_path, url):
        await ann.press(table, stand)
        await table.until(lambda _: "Again" in table.labels, PATIENCE)
    result = read(table.picture)
    assert (result.round, result.cards[0], *result.cards[-2:]) == (hand.round, *hand.cards)
    assert table.channel.messages == [table]
    await Witness(discord, url).compare()
    await cutcard(url, "audit")
    await verify(url, tmp_path, [table.channel.id])
