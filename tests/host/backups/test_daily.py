import asyncio
import gzip
import shutil
import sys
from unittest.mock import Mock

import pytest
from prometheus_client import CollectorRegistry

from bot.engine.refusal import Refusal
from bot.host.backups import files
from bot.host.backups.daily import DailyBackups, migrate_with_backup
from bot.store import connect, schema
from bot.store.backups.checks import casino_tag
from tests.fixtures import released
from tests.store.commands import cutcard
from tests.store.pit import MONDAY, WIN, opened

DAY = 86_400


def fill_disk(monkeypatch, free):
    usage = shutil.disk_usage(".")._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)


async def start(url, kept=7):
    database = await connect.connect(url)
    try:
        await migrate_with_backup(database, url, kept)
    finally:
        await database.close()


async def schema_of(url):
    async with connect.existing(url, or_older=True) as database:
        return await database.read(schema.version)


async def test_a_backup_comes_once_a_day_and_a_failure_spares_the_earlier_ones(
    database_url, tmp_path, caplog, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    path, registry = files.home_of(database_url), CollectorRegistry()
    folder = files.folder_of(path)
    async with opened(database_url) as pit:
        daily = DailyBackups(pit.database, pit.url, 1, lambda: pit.now)
        daily.start(Mock(), registry)
        await daily.back_up_if_due()
        assert files.listed(path) == []  # nobody has played

        await pit.play(*await pit.join(1), WIN)
        files.prepare_folder(path)
        (folder / ".cutcard-backup-killed").mkdir()
        casino = await pit.database.read(casino_tag)
        files.new_name(path, casino, MONDAY / 1000 - DAY).touch()
        (aside := files.name_to_set_aside(path, MONDAY / 1000 - DAY)).touch()
        for _ in range(2):
            await daily.back_up_if_due()
            pit.now += DAY * 1000 - 1000
        (backup,) = folder.iterdir()
        assert not aside.exists()
        assert backup.name == f"cutcard-2026-01-05-000000-{casino}.db.gz"
        assert b"Player 1" in gzip.decompress(backup.read_bytes())
        assert backup.stat().st_mode & 0o777 == 0o600

        with monkeypatch.context() as patch:
            patch.setattr(sys, "executable", str(tmp_path / "missing"))
            await daily.back_up_if_due()
        assert daily.has_failed == {"backup": True, "audit": False}
        assert list(backup.parent.iterdir()) == [backup]
        assert "daily backup failed" in caplog.text
        assert registry.get_sample_value("cutcard_last_backup_timestamp_seconds") == MONDAY / 1000

        await pit.damage()
        files.marked_damaged(backup).touch()
        for _ in range(2):
            await daily.back_up_if_due()
    damaged, sound = files.listed(path)
    assert (damaged.is_damaged, damaged.at, sound.path) == (True, pit.now / 1000, backup)
    assert "checksum" in caplog.text
    assert daily.has_failed == {"backup": False, "audit": True}
    assert registry.get_sample_value("cutcard_backup_failures_total") == 2


def test_pruning_spares_another_casinos_backups_and_the_hosts_own(tmp_path):
    path = tmp_path / "cutcard.db"
    files.prepare_folder(path)
    ours = {day: files.new_name(path, "aaaaaa", day * DAY) for day in (1, 2, 3, 4, 9000)}
    spared = {files.new_name(path, "bbbbbb", 0), tmp_path / "backups/mine.db.gz"}
    for file in (*ours.values(), *spared):
        file.touch()
    files.prune(path, ours[4], 3)
    assert set((tmp_path / "backups").iterdir()) == {ours[2], ours[3], ours[4], *spared}


async def test_no_migration_runs_without_its_backup(database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    url, path = database_url, files.home_of(database_url)
    await released.restore(url)
    with monkeypatch.context() as patch:
        fill_disk(patch, 10**6)
        with pytest.raises(Refusal, match=r"MB of free disk space is needed.*BACKUPS_KEPT=0"):
            await start(url)
        status, _, err = await cutcard(url, "backup", tmp_path / "copy.db")
        assert (status, "free disk space" in err) == (2, True)
    assert (await schema_of(url), files.listed(path)) == (1, [])

    processes = 1 if connect.sqlite_path(url) else 3
    await asyncio.gather(*[start(url) for _ in range(processes)])
    await start(url)
    (backup,) = files.listed(path)
    (tmp_path / "before.db").write_bytes(gzip.decompress(backup.path.read_bytes()))
    assert (await schema_of("sqlite:///before.db"), await schema_of(url)) == (1, schema.latest())


async def test_backups_can_be_turned_off(tmp_path):
    await released.restore(url := f"sqlite:///{tmp_path}/cutcard.db")
    await start(url, kept=0)
    assert not (tmp_path / "backups").exists()


async def test_a_new_casino_is_logged_and_does_not_pass_for_a_sound_one(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "data/cutcard.db"
    for _ in range(2):
        await start("sqlite:///data/cutcard.db")
    assert caplog.messages == [f"Created a new, empty casino in {path}"]
    status, out, err = await cutcard(f"sqlite:///{path}", "audit")
    assert (status, out) == (2, "")
    assert f"Nobody has played in {path}" in err
