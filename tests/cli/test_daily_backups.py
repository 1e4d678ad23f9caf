import gzip
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from prometheus_client import CollectorRegistry

from bot.cli.run.backups import DailyBackups, migrate_with_backup
from bot.engine.refusal import Refusal
from bot.store import connect, schema
from bot.store.backups import backup_files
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


def schema_of(path):
    with closing(sqlite3.connect(path)) as database:
        return int(database.execute("SELECT value FROM meta WHERE key = 'schema'").fetchone()[0])


async def test_a_backup_comes_once_a_day_and_a_failure_spares_the_earlier_ones(
    tmp_path, caplog, monkeypatch
):
    path, registry = tmp_path / "cutcard.db", CollectorRegistry()
    async with opened(f"sqlite:///{path}") as pit:
        daily = DailyBackups(pit.database, 1, lambda: pit.now, registry)
        assert await daily.back_up_if_due()
        assert backup_files.listed(path) == []  # nobody has played

        await pit.play(*await pit.join(1), WIN)
        backup_files.prepare_folder(path)
        (tmp_path / "backups/.cutcard-backup-killed").mkdir()
        casino = await pit.database.read(backup_files.casino_tag)
        backup_files.new_name(path, casino, MONDAY / 1000 - DAY).touch()
        for _ in range(2):
            assert await daily.back_up_if_due()
            pit.now += DAY * 1000 - 1000
        (backup,) = (tmp_path / "backups").iterdir()
        assert backup.name == f"cutcard-2026-01-05-000000-{casino}.db.gz"
        assert b"Player 1" in gzip.decompress(backup.read_bytes())
        assert backup.stat().st_mode & 0o777 == 0o600

        with monkeypatch.context() as patch:
            patch.setattr(sys, "executable", str(tmp_path / "missing"))
            assert not await daily.back_up_if_due()
        assert list(backup.parent.iterdir()) == [backup]
        assert "daily backup failed" in caplog.text
        assert registry.get_sample_value("cutcard_last_backup_timestamp_seconds") == MONDAY / 1000

        await pit.damage()
        backup_files.marked_damaged(backup).touch()
        for _ in range(2):
            assert await daily.back_up_if_due()
    damaged, sound = backup_files.listed(path)
    assert (damaged.is_damaged, damaged.at, sound.path) == (True, pit.now / 1000, backup)
    assert "checksum" in caplog.text
    assert registry.get_sample_value("cutcard_backup_failures_total") == 2


def test_pruning_spares_another_casinos_backups_and_the_hosts_own(tmp_path):
    path = tmp_path / "cutcard.db"
    backup_files.prepare_folder(path)
    ours = {day: backup_files.new_name(path, "aaaaaa", day * DAY) for day in (1, 2, 3, 4, 9000)}
    spared = {backup_files.new_name(path, "bbbbbb", 0), tmp_path / "backups/mine.db.gz"}
    for file in (*ours.values(), *spared):
        file.touch()
    backup_files.prune(path, ours[4], 3)
    assert set((tmp_path / "backups").iterdir()) == {ours[2], ours[3], ours[4], *spared}


async def test_no_migration_runs_without_its_backup(tmp_path, monkeypatch):
    path = tmp_path / "cutcard.db"
    url = f"sqlite:///{path}"
    await released.restore(url)
    with monkeypatch.context() as patch:
        fill_disk(patch, 10**6)
        with pytest.raises(Refusal, match=r"50 MB of free disk space is needed.*BACKUPS_KEPT=0"):
            await start(url)
        status, _, err = await cutcard(url, "backup", tmp_path / "copy.db")
        assert (status, "free disk space" in err) == (2, True)
    assert (schema_of(path), backup_files.listed(path)) == (1, [])

    await start(url)
    await start(url)
    (backup,) = backup_files.listed(path)
    (tmp_path / "before.db").write_bytes(gzip.decompress(backup.path.read_bytes()))
    assert (schema_of(tmp_path / "before.db"), schema_of(path)) == (1, schema.latest())


async def test_backups_can_be_turned_off(tmp_path):
    await released.restore(url := f"sqlite:///{tmp_path}/cutcard.db")
    await start(url, kept=0)
    assert not (tmp_path / "backups").exists()


async def test_a_new_casino_is_logged_and_does_not_pass_for_a_sound_one(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "data/cutcard.db"
    (tmp_path / "data/backups").mkdir(parents=True)
    found = [backup_files.new_name(path, "aaaaaa", 0), tmp_path / "cutcard.db"]
    for file in found:
        file.touch()
    for _ in range(2):
        await start("sqlite:///data/cutcard.db")
    created, advice = caplog.messages
    assert created == f"Created a new, empty casino in {path}"
    assert f": {found[0]}, {found[1]}. " in advice
    status, out, err = await cutcard(f"sqlite:///{path}", "audit")
    assert (status, out) == (2, "")
    assert f"Nobody has ever held a chip in {path}" in err
