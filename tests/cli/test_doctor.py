"""`doctor` and `health`, only ever against the fake Discord on loopback."""

import asyncio
import math
import sqlite3
import time
from contextlib import closing

import pytest
from aiohttp import ClientSession

from bot.engine.fairness import Chance
from bot.host.backups import files as backup_files
from bot.host.client import Cutcard
from bot.host.health import DatabaseCheck, serve_health
from bot.store.backends.sqlite import Sqlite
from bot.store.backups.checks import casino_tag
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.english_commands import english_commands
from tests.host.backups.test_daily import fill_disk
from tests.loopback.fake import FakeDiscord
from tests.loopback.launch import redirections
from tests.ports import free_port
from tests.process.venue import PATIENCE, open_venue
from tests.store.commands import cutcard
from tests.store.pit import WIN, opened


def aim_at(discord, monkeypatch):
    for setting in redirections(discord.url):
        monkeypatch.setattr(*setting)
    monkeypatch.setenv("DISCORD_TOKEN", discord.token)


@pytest.fixture
async def discord(monkeypatch):
    async with FakeDiscord(emojis=list(EMOJI_NAMES)[1:]) as discord:
        aim_at(discord, monkeypatch)
        with english_commands():
            yield discord
        assert discord.gateway.identifies == []
        assert discord.count() == discord.count("GET *")


async def problems(url):
    """Return what `doctor` finds wrong, by subject."""
    status, out, err = await cutcard(url, "doctor")
    found = dict(line[6:].split(": ", 1) for line in out.splitlines() if line.startswith("WRONG"))
    assert (status, err) == (int(bool(found)), "")
    assert FakeDiscord.token not in out
    assert "hunter2" not in out
    return found


async def test_beside_a_running_bot_nothing_is_wrong_and_no_login_is_used(tmp_path, monkeypatch):
    async with open_venue(tmp_path) as venue:
        discord, url = venue.discord, f"sqlite:///{tmp_path}/data/cutcard.db"
        aim_at(discord, monkeypatch)
        await venue.dealt()
        await discord.until(lambda: discord.commands, PATIENCE)
        status, out, _ = await cutcard(url, "doctor")
        assert (status, out.splitlines()[-1]) == (0, "Nothing is wrong."), out
        assert "oauth2/authorize?client_id=" in out
        assert "cutcard.db opens" in out
        assert ("&integration_type=1" in out, "Privacy Policy URL" in out) == (True, True)
        discord.world.user_installs = False  # and the bot has not been restarted since
        discord.world.portal["privacy_policy_url"] = "https://example.com/privacy"
        out = (await cutcard(url, "doctor")).out
        assert ("chat, tick User Install" in out, "Privacy Policy URL" in out) == (True, False)
        assert "restart the bot, which registers them" in " ".join(out.split())
        assert len(discord.gateway.identifies) == 1

        monkeypatch.setenv("HTTP_PORT", str(venue.port))
        assert (await cutcard(url, "health")).status == 0
        with closing(sqlite3.connect(tmp_path / "data/cutcard.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            await asyncio.sleep(1)  # the bot repeats its last answer for that long
            status, out, _ = await cutcard(url, "health")
        assert (status, '"database": false' in out) == (1, True)
        monkeypatch.setenv("HTTP_PORT", str(free_port()))
        assert (await cutcard(url, "health")).status == 1


async def test_what_is_wrong_at_discord_is_named(discord, tmp_path, monkeypatch):
    url = f"sqlite:///{tmp_path}/data/cutcard.db"
    found = await problems(url)
    assert (set(found), "57 of 58" in found["Card art"]) == ({"Commands", "Card art"}, True)
    assert not list(tmp_path.iterdir())

    changes = {"bot_require_code_grant": True, "interactions_endpoint_url": "https://example.com"}
    discord.world.portal |= changes
    discord.gateway.set_logins(99, reset_after=3600)
    found = await problems(url)
    assert "99 of today's logins" in found["Token"]
    assert "Endpoint URL" in found["Commands"]
    assert "Code Grant" in found["Invite link"]

    monkeypatch.setenv("DISCORD_TOKEN", "hunter2.not.ours")
    assert "Reset Token" in (await problems(url))["Token"]
    discord.network.ban_address()
    assert "token is fine" in (await problems(url))["Discord"]
    discord.network.reset("*", times=math.inf)
    assert "cannot be reached" in (await problems(url))["Discord"]


async def test_what_is_wrong_on_the_machine_is_named(discord, tmp_path, monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN")
    path = tmp_path / "cutcard.db"
    async with opened(url := f"sqlite:///{path}") as pit:
        pit.now = int(time.time() - 3 * 86_400) * 1000
        await pit.play(*await pit.join(1), WIN)
        casino = await pit.database.read(casino_tag)
    assert "none yet" in (await problems(url))["Backups"]
    backup_files.prepare_folder(path)
    backup_files.new_name(path, casino, time.time() - 48 * 3600).touch()
    (by_a_wrong_clock := backup_files.new_name(path, casino, time.time() + 10**8)).touch()
    assert "48 h old" in (await problems(url))["Backups"]
    by_a_wrong_clock.unlink()
    backup_files.marked_damaged(backup_files.new_name(path, casino, time.time() - 60)).touch()
    assert "failed its audit" in (await problems(url))["Backups"]
    (latest := backup_files.new_name(path, casino, time.time())).touch()
    assert set(await problems(url)) == {"Token"}

    with monkeypatch.context() as patch:
        fill_disk(patch, 0)
        assert "0 MB is free" in (await problems(url))["Disk"]
        patch.setattr(sqlite3, "sqlite_version_info", (3, 31, 0))
        assert "needs 3.32.0" in (await problems(url))["Database"]
    path.write_text("not a database" * 99)
    assert "not a SQLite file" in (await problems(url))["Database"]
    path.unlink()
    assert f"cutcard restore {latest}" in (await problems(url))["Database"]
    assert "Database" in await problems(f"postgresql://me:hunter2@127.0.0.1:{free_port()}/hunter2")
    monkeypatch.setenv("BACKUPS_KEPT", "hunter2")
    assert "BACKUPS_KEPT must be" in (await problems(url))["Settings"]


@pytest.mark.parametrize("table", ["meta", "ledger"])
async def test_a_broken_file_is_met_with_how_to_restore(table, tmp_path, monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    path = tmp_path / "cutcard.db"
    async with opened(url := f"sqlite:///{path}") as pit:
        await pit.play(*await pit.join(1), WIN)
    with closing(sqlite3.connect(path)) as database:
        query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        page, size = database.execute(query, [table]).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"x" * size)
    assert "cutcard restore FILE" in (await problems(url))["Database"]
    assert "cutcard restore FILE" in (await cutcard(url, "audit")).err


async def test_postgresql_needs_its_backups_where_shard_0_runs(postgres, monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    async with opened(postgres.new_database()) as pit:
        await pit.join(1)
    assert "none yet" in (await problems(pit.url))["Backups"]
    monkeypatch.setenv("SHARD_COUNT", "2")
    monkeypatch.setenv("SHARD_IDS", "1")
    assert "Backups" not in await problems(pit.url)


async def test_an_altered_schema_is_met_with_its_own_way_to_restore(database_url, monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    async with opened(database_url) as pit:
        await pit.database.write(lambda tx: tx.run("ALTER TABLE players ADD COLUMN extra TEXT"))
    way = "cutcard restore" if database_url.startswith("sqlite") else "into an empty database"
    assert way in (await problems(database_url))["Database"]


async def test_a_hosting_services_port_serves_no_metrics(discord, tmp_path):
    port, bot = free_port(), Cutcard(Sqlite(tmp_path), Chance())
    check = DatabaseCheck(Sqlite(tmp_path), bot.casino.clock, "health")
    async with serve_health(bot, check, port, metrics=False), ClientSession() as web:
        answers = [await web.get(f"http://127.0.0.1:{port}/{p}") for p in ("healthz", "metrics")]
    assert [answer.status for answer in answers] == [503, 404]
