"""Starting, refusing to start, stopping and starting again."""

import asyncio
import math
import re
import socket
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import discord as discord_py
import pytest

from bot.store import connect
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.loopback.fake import FakeDiscord
from tests.loopback.forked import ForkedBot
from tests.loopback.process import BotProcess
from tests.ports import free_port
from tests.process.venue import PATIENCE, edits, open_venue, posts, said
from tests.process.witness import cutcard

SYNC, UPLOAD = "PUT /applications/*/commands", "POST /applications/*/emojis"
on_linux = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="reads /proc")


def cutcard_run(discord, folder, kind=ForkedBot, **env):
    return kind(discord, "bot.cli", "run", cwd=folder, env=env, ready=False)


async def refusal(bot):
    """Return the one message that a bot exits with."""
    async with bot:
        assert await bot.wait(PATIENCE) == 2, bot.output
    (message,) = [line for line in bot.output.splitlines() if "new, empty casino" not in line]
    assert message.startswith("cutcard: ")
    assert not bot.env["DISCORD_TOKEN"] or bot.env["DISCORD_TOKEN"] not in message
    return message


def children(pid):
    listed = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for file in listed for child in file.read_text().split()]


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


async def start_workers(venue):
    """Ask for a hint and some charts, and return the bot's children once both workers exist."""
    user, table = await venue.dealt()
    user.press(table, "Hint")
    for _ in range(5):
        user.command(table.channel, "blackjack rules")
    await venue.until(lambda: len(children(venue.bot.pid)) == 2)
    return children(venue.bot.pid)


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "not.the-right.token"}, "Discord rejected DISCORD_TOKEN"),
        ({"SHARD_COUNT": "many"}, "SHARD_COUNT must be a whole number"),
        ({"DATABASE_URL": "sqlite:///a-file/cutcard.db"}, "a-file/cutcard.db cannot be opened"),
    ],
)
async def test_a_bad_setting_gives_one_plain_message(tmp_path, env, words):
    (tmp_path / "a-file").touch()
    async with FakeDiscord() as discord:
        assert words in await refusal(cutcard_run(discord, tmp_path, **env))
        assert discord.gateway.identifies == []


async def test_discord_out_of_reach_gives_one_plain_message(tmp_path):
    async with FakeDiscord() as discord:
        discord.network.reset("*", times=math.inf)
        assert "Discord cannot be reached" in await refusal(cutcard_run(discord, tmp_path))


async def test_a_newer_database_gives_one_plain_message(tmp_path):
    url = f"sqlite:///{tmp_path}/new.db"
    database = await connect.connect(url)
    await connect.migrate(database)
    await database.close()
    with closing(sqlite3.connect(tmp_path / "new.db")) as newer, newer:
        newer.execute("UPDATE meta SET value = '999' WHERE key = 'schema'")
    async with FakeDiscord() as discord:
        assert "newer Cutcard" in await refusal(cutcard_run(discord, tmp_path, DATABASE_URL=url))


async def test_a_port_in_use_gives_one_plain_message(tmp_path):
    port = free_port()
    with socket.create_server(("127.0.0.1", port)):
        async with FakeDiscord() as discord:
            message = await refusal(cutcard_run(discord, tmp_path, HTTP_PORT=str(port)))
    assert f"Port {port} cannot be used" in message


async def test_with_few_logins_left_it_waits_and_can_be_stopped(tmp_path):
    async with FakeDiscord(emojis=EMOJI_NAMES) as discord:
        discord.gateway.set_logins(99, reset_after=3600)
        async with cutcard_run(discord, tmp_path, kind=BotProcess) as bot:
            await discord.until(lambda: "Only 99 of today's logins" in bot.output, PATIENCE)
            assert await bot.terminate() == 0
            assert discord.gateway.identifies == []
            discord.network.on_request(
                "GET /gateway/bot", lambda: discord.gateway.set_logins(98, reset_after=0.5)
            )
            await bot.start()
        assert "Only 98" in bot.output
        assert "Traceback" not in bot.output
        assert len(discord.gateway.identifies) == 1


async def test_commands_and_card_art_go_up_only_when_needed(tmp_path):
    async with open_venue(tmp_path, emojis=list(EMOJI_NAMES)[2:]) as venue:
        discord, bot = venue.discord, venue.bot
        granted = discord_py.Permissions(int(re.search(r"permissions=(\d+)", bot.output)[1]))
        assert {name for name, value in granted if value} == {
            *("read_messages", "send_messages", "send_messages_in_threads"),
            *("embed_links", "attach_files"),
        }
        assert "scope=bot+applications.commands" in bot.output
        assert [(c["contexts"], c["integration_types"]) for c in discord.commands] == [
            ([0, 1, 2], [0, 1]),
            ([0], [0]),
        ]
        await venue.until(lambda: len(discord.emojis) == 58)
        async with asyncio.timeout(PATIENCE):  # until it has heard that the last one arrived
            while "<:2" not in (await venue.dealt())[1].text:
                pass
        assert (discord.count(SYNC), discord.count(UPLOAD)) == (1, 2)
        assert "already running" in await refusal(cutcard_run(discord, tmp_path))

        assert await bot.terminate() == 0
        del discord.emojis["back"]
        held = venue.network.hang(UPLOAD)
        await bot.start()
        await venue.until(lambda: held.hits)
        assert "`2" in (await venue.dealt())[1].text
        assert discord.count(SYNC) == 1

        await bot.kill()
        discord.commands[0]["options"][0]["options"][0]["description"] = "From an older release"
        venue.network.fail(UPLOAD, 403, code=50013)
        await bot.start()
        await venue.until(lambda: "Playing with text cards" in bot.output)
        assert "`2" in (await venue.dealt())[1].text
        assert discord.count(SYNC) == 2


@on_linux
async def test_sigterm_with_busy_workers_and_a_hung_discord(tmp_path):
    async with open_venue(tmp_path) as venue:
        user, table = await venue.dealt()
        venue.discord.rate_limits.buckets["PATCH /channels/*/messages/*"] = 1, 25.0
        await (await venue.redraw_due(table))()
        await venue.until(lambda: venue.discord.count(edits(table.channel), status=200))
        workers = await start_workers(venue)
        hung = venue.network.hang("*", times=math.inf)
        user.press(table, "Hit")
        await venue.until(lambda: hung.hits and venue.events(table.channel, "moved"))
        assert await venue.bot.terminate() == 0
        await venue.until(lambda: not any(map(is_running, workers)))
        assert venue.discord.gateway.shards == []
        assert not re.search("ERROR|without waiting|leaked", venue.bot.output)


@on_linux
async def test_after_a_kill(tmp_path):
    """No worker is left, nothing is done twice, and one damaged log stops only its own table."""
    async with open_venue(tmp_path) as venue:
        discord, bot = venue.discord, venue.bot
        ann, table = await venue.dealt()
        channel = table.channel
        bob, damaged = await venue.dealt(channel)
        done = [await ann.press(table, "Hit"), await ann.command(channel, "blackjack daily")]
        done.append(await ann.command(channel, "blackjack table"))
        table = await venue.until(lambda: done[-1].message)
        workers = await start_workers(venue)
        await bot.kill()
        await venue.until(lambda: not any(map(is_running, workers)))
        for unanswered in list(discord.world.unacknowledged):
            unanswered.stop_waiting()
        venue.sql("UPDATE log SET crc = 0 WHERE channel = ? AND table_no = 2", channel.id)
        books = venue.sql("SELECT COUNT(*) FROM ledger")

        await bot.start()
        for interaction in done:
            interaction.redeliver()
        assert "is damaged" in await said(bob.press(damaged, "Hit"))
        await discord.settle(within=PATIENCE)
        assert set(venue.take_violations()) <= {"double acknowledgement"}
        assert venue.sql("SELECT COUNT(*) FROM ledger") == books
        assert discord.count(posts(channel)) == 0
        await ann.press(table, "Hit")
        await table.until(lambda _: "You 8" in table.text, PATIENCE)

        assert f"channel {channel.id}, table 2" in bot.output
        release = "release", "--channel", channel.id, "--table", 2
        assert "Refunded 100" in await cutcard(f"sqlite:///{venue.path}", *release)
        await bob.press(damaged, "Hit")
        await damaged.until(lambda _: "Hit" not in damaged.labels, PATIENCE)
        await venue.bet(bob, damaged)
        await damaged.until(lambda _: "Hit" in damaged.labels, PATIENCE)
