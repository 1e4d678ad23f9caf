"""`cutcard setup` against the fake Discord. No test starts a real service."""

import getpass
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from bot.cli import _background as background
from bot.cli import setup
from bot.cli.setup import service
from tests.cli.test_doctor import aim_at
from tests.loopback import payloads
from tests.loopback.fake import FakeDiscord
from tests.store.commands import cutcard
from tests.store.pit import opened

TOKEN = FakeDiscord.token


@pytest.fixture
async def host(tmp_path, monkeypatch):
    """Has a terminal, and a systemd that only notes its commands and fails those in `failing`."""

    def command(words, **_):
        host.commands.append(" ".join(words))
        return subprocess.CompletedProcess(words, int(words[0] in host.failing), "", "Denied")

    async def types(*answers):
        left = list(answers)
        monkeypatch.setattr("builtins.input", lambda _: left.pop(0))
        monkeypatch.setattr(setup, "getpass", lambda _: left.pop(0))
        host.commands.clear()
        ran = await cutcard("", "setup", folder=tmp_path)
        assert (left, TOKEN in ran.out + ran.err) == ([], False)
        return ran

    monkeypatch.setattr(service.subprocess, "run", command)
    monkeypatch.setattr(service.platform, "system", lambda: "Linux")
    monkeypatch.setattr(getpass, "getuser", lambda: "no-such-user")
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    async with FakeDiscord() as discord:
        aim_at(discord, monkeypatch)
        monkeypatch.delenv("DISCORD_TOKEN")
        host = SimpleNamespace(types=types, commands=[], failing=(), discord=discord)
        host.env, host.unit = tmp_path / ".env", tmp_path / "systemd/user/cutcard.service"
        yield host
        assert discord.gateway.identifies == []


async def test_mistakes_are_named_and_the_token_joins_the_other_lines(host):
    host.env.write_text(
        "# Café\n\ndiscord_token=junk\nBACKUPS_KEPT=3 # few\nDISCORD_TOKEN=", "utf-16"
    )
    mistakes = str(payloads.APPLICATION_ID), "aB-_" * 8, "0f" * 32, "not.our.token", ""
    status, out, _ = await host.types(*mistakes, f' "{TOKEN}" ', "maybe", "n")
    said = "the application id", "the client secret", "the public key", "rejected", "client_id="
    assert (status, [words for words in said if words not in out]) == (0, [])
    assert host.env.read_text() == f"# Café\n\nDISCORD_TOKEN={TOKEN}\nBACKUPS_KEPT=3 # few\n"
    assert (host.env.stat().st_mode & 0o777, host.commands) == (0o600, [])


async def test_a_service_is_added_left_alone_and_removed(host):
    host.env.write_text("BACKUPS_KEPT=3")
    assert (await host.types(TOKEN, "y")).status == 0
    assert host.commands[::2] == ["loginctl enable-linger", "systemctl --user enable --now cutcard"]
    assert (await host.types("", "", "")).status == 0
    assert (host.commands, host.unit.exists()) == ([], True)
    assert (await host.types("", "", "y")).status == 0
    assert (host.commands, host.unit.exists()) == (
        ["systemctl --user disable --now cutcard"],
        False,
    )
    assert host.env.read_text() == f"BACKUPS_KEPT=3\nDISCORD_TOKEN={TOKEN}\n"


async def test_no_service_is_left_that_would_not_run(host, monkeypatch):
    host.failing = ["loginctl"]
    assert "`loginctl enable-linger` failed (Denied)" in (await host.types(TOKEN, "y")).err
    ours = [{"name": name, "description": "Old"} for name in ("blackjack", "blackjack-admin")]
    host.discord.commands += [{"id": "1", "application_id": "1", "type": 1} | one for one in ours]
    assert "NEW_CASINO=1" in (await host.types("", "y")).err
    monkeypatch.setenv("BACKUPS_KEPT", "3")
    assert "BACKUPS_KEPT is set in this terminal" in (await host.types("", "y")).err
    assert not host.unit.exists()


async def test_no_service_is_added_beside_a_copy_that_was_started_by_hand(host, tmp_path):
    async with opened(f"sqlite:///{tmp_path}/data/cutcard.db"):
        assert "already running" in (await host.types(TOKEN, "y")).err
    assert not host.unit.exists()
    assert ((await host.types("", "y")).status, host.unit.exists()) == (0, True)


async def test_with_no_terminal_it_says_what_to_set(tmp_path):
    status, _, err = await cutcard("", "setup", folder=tmp_path)
    assert (status, "DISCORD_TOKEN=" in err, list(tmp_path.iterdir())) == (2, True, [])


def test_systemd_accepts_the_unit(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd is not installed")
    (folder := tmp_path / "100% my bot").mkdir()
    (folder / "python").symlink_to(sys.executable)
    (unit := tmp_path / "cutcard.service").write_bytes(
        service.systemd(folder, folder / "python").content
    )
    verdict = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (verdict.returncode, "cutcard" in verdict.stderr) == (0, False), verdict.stderr


def test_the_other_systems_files_can_be_read_whatever_the_folder_is_called():
    folder = Path("/Ann & Bob's <café>")
    agent = plistlib.loads(service.launchd(folder, folder / "python").content)
    task = ElementTree.fromstring(service.scheduled_task(folder, folder / "python.exe").content)
    assert agent["WorkingDirectory"] == task.findtext(".//{*}WorkingDirectory") == str(folder)


def test_in_the_background_a_crash_is_retried_slowly_and_a_refusal_never(tmp_path, monkeypatch):
    statuses, waits = [1, 1, 2, 1], []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(background, "sys", streams := SimpleNamespace())
    monkeypatch.setattr(background, "time", SimpleNamespace(sleep=waits.append))
    monkeypatch.setattr(background, "main", lambda _: statuses.pop(0))
    background.keep_running()
    streams.stderr.close()
    assert (statuses, len(waits), streams.stderr.name) == ([1], 3, "cutcard.log")
    assert 86_400 / waits[-1] < 900
