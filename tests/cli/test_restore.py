import gzip
import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from bot.cli.restore import swap_in
from bot.engine.hands import Move
from bot.engine.money import CHIP
from bot.engine.refusal import Refusal
from bot.store import event_log
from bot.store.backups import copying
from tests.fixtures import released
from tests.store.commands import cutcard
from tests.store.pit import CHANNEL, GUILD, WIN, opened

FIRST_RELEASE = Path(released.__file__).with_name("schema-1.db")


@pytest.fixture
def live(tmp_path):
    return tmp_path / "data" / "cutcard.db"


def rows(path, query="SELECT * FROM ledger"):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


async def test_a_restore_refunds_stakes_and_replaces_secrets(tmp_path, database_url):
    url, backup = database_url, tmp_path / "b.db.gz"
    async with opened(url) as pit:
        ann, bob = await pit.join(1, 2)
        await pit.deal(ann, "8S 9H 8D 8C 2D 3D")
        await pit.do(pit.moving(ann, Move.SPLIT))
        await pit.do(pit.betting(bob, 30, alone=False))
        before = pit.state()
        assert (await cutcard(url, "backup", backup)).status == 0
        await pit.join(3)
        status, _, err = await cutcard(url, "restore", backup)
        assert (status, "Stop it first" in err) == (2, True)

    status, out, _ = await cutcard(url, "restore", backup, folder=tmp_path)
    assert (status, "Bets refunded: 2, worth 50." in out) == (0, True)
    (aside,) = tmp_path.rglob("cutcard-before-restore-*")
    assert len(rows(aside, "SELECT id FROM players")) == 3
    assert aside.stat().st_mode & 0o777 == 0o600
    async with opened(url) as pit:
        state = pit.states[1] = (await pit.load()).state
        assert (state.stakes, state.next_seal.round) == ({}, 2)
        assert state.next_seal.secret not in (before.seal.secret, before.next_seal.secret)
        assert [(await pit.account(p)).balance for p in (ann, bob)] == [1000 * CHIP] * 2
        pit.interactions = count(1)
        await pit.play(ann, WIN)
        for number, is_kept in ((1, False), (2, True)):
            where = GUILD, CHANNEL, 1, number
            lines = await pit.database.read(lambda tx, at=where: event_log.read_round(tx, *at))
            assert bool(lines) is is_kept
    status, out, _ = await cutcard(url, "audit")
    assert (status, "secrets replaced, 50 refunded" in out) == (0, True)


async def test_the_first_releases_casino_restores_to_an_empty_machine_and_verifies(tmp_path, live):
    url, log = f"sqlite:///{live}", tmp_path / "log.jsonl"
    for _ in range(2):
        assert (await cutcard(url, "restore", FIRST_RELEASE)).status == 0
    refunded = rows(live, "SELECT channel, table_no FROM ledger WHERE reason = 'restore'")
    assert (
        {*rows(live, "SELECT channel, table_no FROM tables WHERE unshown")} == {*refunded} != set()
    )
    assert rows(live, "SELECT SUM(staked) FROM players") == [(0,)]
    chips = "SELECT id, balance + staked FROM players"
    assert rows(live, chips) == rows(shutil.copy(FIRST_RELEASE, tmp_path), chips)
    channels = rows(live, "SELECT DISTINCT channel FROM tables")
    text = "".join([(await cutcard(url, "export", "--channel", c)).out for (c,) in channels])
    log.write_text(text)
    status, out, _ = await cutcard(url, "verify", log)
    assert status == 0
    assert out.count("The host restored a backup") == len(rows(live, "SELECT * FROM tables"))
    assert "Round 8 was cancelled" in out
    assert ", replaced unchecked: " in out  # the play that was lost may have used that seal

    events = [json.loads(line) for line in text.splitlines()]
    at = next(at for at, event in enumerate(events) if event.get("refunds"))
    short = [refund | {"amount": refund["amount"] - 1} for refund in events[at]["refunds"]]
    for place, change, why in (
        (at, {"refunds": short}, "not what was at stake"),
        (at, {"refunds": []}, "not what was at stake"),
        (at + 1, {"round": 99}, "out of turn"),
    ):
        log.write_text(json.dumps([*events[:place], events[place] | change, *events[place + 1 :]]))
        status, out, _ = await cutcard(url, "verify", log)
        assert (status, why in out) == (1, True)


async def test_a_bad_backup_changes_nothing(tmp_path, live):
    sound, file = FIRST_RELEASE.read_bytes(), tmp_path / "backup"

    def changed(statement):
        file.write_bytes(sound)
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(statement)
        return file.read_bytes()

    live.parent.mkdir()
    live.write_bytes(sound)
    for content, due, why in (
        (b"", 2, "is not a backup"),
        (gzip.compress(b"notes"), 2, "is not a backup"),
        (gzip.compress(sound)[:-9], 2, "cut short"),
        (sound[: len(sound) // 2], 2, "is damaged"),
        (changed("UPDATE meta SET value = '999' WHERE key = 'schema'"), 2, "newer Cutcard"),
        (changed("DROP TABLE ledger"), 2, "another program's"),
        (changed("UPDATE players SET balance = balance + 1"), 1, "out of place"),
        (changed("UPDATE log SET crc = 0"), 1, "checksum"),
    ):
        file.write_bytes(content)
        status, _, err = await cutcard(f"sqlite:///{live}", "restore", file)
        assert (status, why in err) == (due, True), err
        assert live.read_bytes() == sound
        assert {path.name for path in live.parent.iterdir()} <= {"cutcard.db", "cutcard.db.lock"}


@pytest.mark.parametrize("backup", [FIRST_RELEASE, released.file(12, ".db.gz")], ids=["1", "12"])
async def test_each_releases_backup_restores_to_an_empty_database(database_url, backup):
    status, out, _ = await cutcard(database_url, "restore", backup)
    assert (status, "There was no database here, so breaks" in out) == (0, True)
    async with opened(database_url) as pit:
        assert await pit.sql("SELECT name FROM players WHERE banned = 1") == [("Banned",)]
        await pit.play(*await pit.join(1), WIN)
        assert await pit.problems() == []


async def test_postgresql_is_left_as_it_was_if_the_restore_fails_or_cannot_be_safe(
    postgres, monkeypatch
):
    async def fail_after(*arguments):
        await replace_all(*arguments)
        raise Refusal("killed")

    url, replace_all = postgres.new_database(), copying.replace_all
    async with opened(url) as pit:
        await pit.join(*range(30))
        before = await pit.contents()
    monkeypatch.setattr(copying, "replace_all", fail_after)
    assert "killed" in (await cutcard(url, "restore", FIRST_RELEASE)).err
    async with opened(url) as pit:
        assert await pit.contents() == before
        assert await pit.join(99) == [31]
        await pit.sql("DROP INDEX players_by_user")
    status, _, err = await cutcard(url, "restore", FIRST_RELEASE)
    assert (status, "players_by_user" in err, "an empty database" in err) == (2, True, True)


def casino(path, name):
    """Leave a database as a killed bot does, with its only row in the journal."""
    with closing(sqlite3.connect(path.with_name("open.db"))) as database:
        database.executescript(
            f"PRAGMA journal_mode=WAL; CREATE TABLE ledger AS SELECT '{name}' AS name"
        )
        for ending in ("", "-wal"):
            shutil.copy(path.with_name(f"open.db{ending}"), f"{path}{ending}")
    return path.with_name("open.db")  # closed, so whole by itself


@pytest.mark.parametrize("has_links", [True, False])
def test_stopped_before_any_line_of_the_swap_one_whole_database_is_left(
    tmp_path, monkeypatch, has_links
):
    """Before each line, the folder is copied as a kill would leave it."""
    (tmp_path / "data/scratch").mkdir(parents=True)
    live, moments = tmp_path / "data/cutcard.db", count()
    casino(live, "old").unlink()
    copy = casino(tmp_path / "data/scratch/other.db", "new")
    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", lambda *_: os.stat(tmp_path / "missing"))  # noqa: PTH116

    def trace(frame, event, _):
        if Path(frame.f_code.co_filename).stem not in ("restore", "files", "sqlite_files"):
            return None
        if event == "line":
            shutil.copytree(live.parent, tmp_path / f"moment-{next(moments):03}")
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        swap_in(copy, live, live.with_name("before-restore.db"))
    finally:
        sys.settrace(earlier)
    found = []
    for folder in sorted(tmp_path.glob("moment-*")):
        ((name,),) = rows(folder / "cutcard.db")
        found.append(name)
        if name == "new":
            assert [rows(aside) for aside in folder.glob("*before-restore*")] == [[("old",)]]
    assert found == ["old"] * found.count("old") + ["new"] * found.count("new")
    assert (found[0], found[-1]) == ("old", "new")


@pytest.mark.parametrize("remains", [b"not a database" * 99, None])
async def test_a_ruined_or_deleted_databases_journal_is_not_applied_to_the_backup(live, remains):
    live.parent.mkdir()
    casino(live, "old")
    live.write_bytes(remains) if remains else live.unlink()
    assert (await cutcard(f"sqlite:///{live}", "restore", FIRST_RELEASE)).status == 0
    assert (await cutcard(f"sqlite:///{live}", "audit")).status == 0
