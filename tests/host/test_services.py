"""Where Discord, the network and a hosted PostgreSQL do not behave as one would guess."""

import asyncio
import socket

import pytest

from bot.cli import run
from bot.host.logins import logged_in
from bot.host.settings import Settings
from bot.store.backends import postgres as backend
from bot.ui.buttons import Option
from bot.ui.forms import Field, form
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.cli.test_doctor import aim_at
from tests.english_commands import english_commands
from tests.loopback import limits, payloads
from tests.loopback.errors import ApiError
from tests.loopback.fake import FakeDiscord
from tests.process.in_process import venue_in_process
from tests.process.venue import PATIENCE, said
from tests.store.pit import opened
from tests.virtual_time import virtual_time


async def test_an_entry_point_command_is_kept(tmp_path):
    async with venue_in_process(tmp_path) as venue:
        fake = venue.discord
        launch = {"name": "launch", "description": "Play", "type": 4, "handler": 2}
        fake.commands[:] = [{"id": "1", "application_id": str(payloads.APPLICATION_ID)} | launch]
        for _ in range(2):
            await venue.restart()
            await venue.until(lambda: venue.bot.command_ids)
        assert [command["name"] for command in fake.commands][1:] == ["blackjack-admin", "launch"]
        assert fake.count("PUT *") == 2  # one of them before there was such a command


async def test_after_a_restart_tables_are_redrawn_in_their_language_and_in_dms_too(tmp_path):
    async with venue_in_process(tmp_path) as venue:
        fake, ann = venue.discord, venue.discord.add_user("Ann")
        fake.world.guilds[0].locale, ann.locale = "de", "fr"
        await venue.restart()
        places = fake.add_channel(), fake.add_chat(with_bot=True)
        tables = [await ann.command(at, "blackjack play", bet="100").answer() for at in places]
        await fake.settle()
        labels = [table.labels for table in tables]
        assert not any("Hit" in each for each in labels)
        fake.gateway.guild_seconds = 1
        await venue.restart()
        await venue.until(lambda: all(table.edits for table in tables))
        assert [table.labels for table in tables] == labels


async def test_the_hosts_privacy_policy_takes_the_place_of_the_built_in_one(tmp_path):
    async with venue_in_process(tmp_path) as venue:
        ann, channel = venue.discord.add_user(), venue.discord.add_channel()
        assert "reads no messages" in await said(ann.command(channel, "blackjack mydata"))
        venue.discord.world.portal["privacy_policy_url"] = link = "https://example.com/privacy"
        await venue.restart()
        assert link in await said(ann.command(channel, "blackjack mydata"))
        assert link in await said(ann.command(channel, "blackjack help"))


async def test_a_forms_select_may_be_left_empty():
    field = Field("pick", "Pick", options=[Option("a", "A")], required=False)
    sent = form("Title", "action", fields=[field]).to_dict()
    limits.check_modal(sent, {})
    sent["components"][0]["component"]["required"] = True
    with pytest.raises(ApiError, match="min_values"):
        limits.check_modal(sent, {})


async def test_names_are_looked_up_by_the_system(monkeypatch):
    def look_up(name, *details):
        asked.append(name)
        return usual("127.0.0.1", *details)

    asked, usual = [], socket.getaddrinfo
    async with FakeDiscord() as discord:
        aim_at(discord, monkeypatch)
        base = discord.url.replace("127.0.0.1", "localhost")
        monkeypatch.setattr("discord.http.Route.BASE", f"{base}/api/v10")
        monkeypatch.setattr(socket, "getaddrinfo", look_up)
        async with logged_in(discord.token):
            assert asked == ["localhost"]


async def test_a_ban_of_the_address_is_waited_out(tmp_path, monkeypatch, caplog):
    with virtual_time(), english_commands():
        async with FakeDiscord(emojis=EMOJI_NAMES) as discord:
            aim_at(discord, monkeypatch)
            discord.network.ban_address(retry_after=0)
            settings = Settings(discord.token, f"sqlite:///{tmp_path}/a.db", 1, (0,), None)
            running = asyncio.create_task(run._run(settings, waits=False))
            await discord.until(lambda: discord.gateway.identifies, PATIENCE)
            assert ("token is fine" in caplog.text, "ERROR" in caplog.text) == (True, False)
            running.cancel()
            await asyncio.wait([running])


async def test_a_silent_failover_refuses_no_reader_and_no_writer(postgres, monkeypatch):
    async with opened(postgres.new_database()) as pit:
        await pit.join(1)
        assert await pit.problems() == []
        monkeypatch.setattr(backend, "PATIENCE_SECONDS", 0.5)
        lines = pit.database._reader, pit.database._writer
        for line in lines:  # no answer arrives, and no news of the end
            line.connection._transport.pause_reading()
        postgres.end_sessions(pit.url)
        assert await asyncio.gather(pit.problems(), pit.problems(), pit.join(2)) == [[], [], [2]]
