"""Starting where a casino was lost, or would be."""

import math
from contextlib import AsyncExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.cli import run
from bot.engine.refusal import Refusal
from bot.host.lost_casino import Lost, check_disk, check_not_lost
from bot.host.settings import Settings
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.cli.test_doctor import aim_at, problems
from tests.loopback.fake import FakeDiscord
from tests.loopback.forked import ForkedBot
from tests.process.venue import PATIENCE
from tests.store.commands import cutcard
from tests.store.pit import opened


async def refused_start(discord, url):
    with pytest.raises(Refusal) as refusal:
        async with AsyncExitStack() as opened:
            await run._serve(Settings(discord.token, url, 1, (0,), None), opened, print)
    return str(refusal.value)


async def test_after_a_wipe_every_start_is_refused_until_the_host_chooses(tmp_path, monkeypatch):
    url = f"sqlite:///{tmp_path}/data/cutcard.db"
    async with FakeDiscord(emojis=EMOJI_NAMES) as discord:
        aim_at(discord, monkeypatch)
        old = {"id": "1", "application_id": "1", "type": 1, "description": "From before the wipe"}
        discord.commands += [old | {"name": name} for name in ("blackjack", "blackjack-admin")]
        message = await refused_start(discord, url)
        assert all(way in message for way in ("cutcard restore", "DATABASE_URL", "NEW_CASINO=1"))
        assert not list(tmp_path.iterdir())  # so the next try meets the same refusal
        assert (await problems(url))["Casino"] == message

        env = {"NEW_CASINO": "1"}
        async with ForkedBot(discord, "bot.cli", "run", cwd=tmp_path, env=env) as bot:
            await discord.until(lambda: "Slash commands updated" in bot.output, PATIENCE)
        assert "new, empty casino" in bot.output
        assert await problems(url) == {}


async def test_no_casino_is_made_while_discord_cannot_say_whether_there_was_one(
    tmp_path, monkeypatch
):
    async with FakeDiscord() as discord:
        aim_at(discord, monkeypatch)
        discord.network.fail("GET /applications/*/commands", 403, times=math.inf)
        assert "HTTP status 403" in await refused_start(discord, f"sqlite:///{tmp_path}/a.db")
    assert not list(tmp_path.iterdir())


async def test_commands_that_another_process_has_just_registered_are_no_loss(database_url):
    def client(*names, meanwhile=None):
        async def request(*_, **__):
            if meanwhile:
                await meanwhile()
            return [{"name": name} for name in names]

        return SimpleNamespace(application_id=1, http=SimpleNamespace(request=request))

    async def other_process_starts():
        async with opened(database_url):
            pass

    settings, ours = Settings("", database_url, 2, (1,), None), ("blackjack", "blackjack-admin")
    with pytest.raises(Lost):
        await check_not_lost(settings, client(*ours))
    await check_not_lost(settings, client("blackjack"))  # another program's
    await check_not_lost(settings, client(*ours, meanwhile=other_process_starts))


@pytest.mark.parametrize(
    ("mounts", "lasts"),
    [
        ({}, False),
        ({"/app/data": "ext4"}, True),
        ({"/app": "nfs"}, True),
        ({"/app/data": "tmpfs"}, False),
        ({"/app": "ext4", "/app/data": "tmpfs"}, False),
        ({"/app/dat": "ext4", "/app/data/backups": "ext4"}, False),
        ({"/app/data/cutcard.db": "ext4"}, False),
    ],
)
def test_the_image_needs_a_disk_under_the_databases_folder(monkeypatch, mounts, lasts):
    listed = [
        SimpleNamespace(mountpoint=place, fstype=kind)
        for place, kind in ({"/": "overlay"} | mounts).items()
    ]
    monkeypatch.setattr("psutil.disk_partitions", lambda **_: listed)

    def is_refused(url, needs_disk=True):
        try:
            check_disk(Settings("", url, 1, (0,), None, needs_disk=needs_disk))
        except Refusal as refusal:
            return "--volume cutcard:/app/data" in str(refusal)
        return False

    assert is_refused("sqlite:////app/data/cutcard.db") != lasts
    assert not is_refused("sqlite:////app/data/cutcard.db", needs_disk=False)
    assert not is_refused("postgresql://db/casino")


async def test_the_image_refuses_to_start_without_a_disk(monkeypatch):
    dockerfile = (Path(__file__).parents[2] / "Dockerfile").read_text()
    assert ("IMAGE_NEEDS_DISK=1" in dockerfile, "VOLUME" in dockerfile) == (True, False)
    monkeypatch.setenv("IMAGE_NEEDS_DISK", "1")
    async with FakeDiscord() as discord:
        aim_at(discord, monkeypatch)
        status, _, err = await cutcard("sqlite:////no-such-folder/cutcard.db", "run")
    assert (status, "not on a mounted disk" in err) == (2, True)


async def test_the_image_names_its_user_when_the_disk_is_anothers(monkeypatch, tmp_path):
    disk = SimpleNamespace(mountpoint=tmp_path.resolve(), fstype="ext4")
    monkeypatch.setattr("psutil.disk_partitions", lambda **_: [disk])
    monkeypatch.setattr("os.access", lambda *_: False)  # as tests may run as root
    monkeypatch.setenv("IMAGE_NEEDS_DISK", "1")
    async with FakeDiscord() as discord:
        aim_at(discord, monkeypatch)
        status, _, err = await cutcard(f"sqlite:///{tmp_path}/cutcard.db", "run")
    assert (status, f"10001, cannot write to {disk.mountpoint}." in err) == (2, True)
