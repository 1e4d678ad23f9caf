"""What differs between SQLite's versions and systems."""

import re
import sqlite3
from pathlib import Path

import pytest

import bot
from bot.engine.refusal import Refusal
from bot.store.connect import connect, existing


async def test_a_sqlite_that_is_too_old_is_refused_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(Refusal, match=r"needs 3\.32\.0 or later"):
        await connect(f"sqlite:///{tmp_path}/cutcard.db")
    assert list(tmp_path.iterdir()) == []


def test_no_sql_uses_the_best_known_additions_since_the_oldest_sqlite():
    newer = re.compile(r"RETURNING|DROP COLUMN|STRICT|MATERIALIZED|(RIGHT|FULL) (OUTER )?JOIN|->>")
    root = Path(bot.__file__).parents[1]
    patterns = "bot/store/**/*.py", "bot/store/**/*.sql", "cogs/*/queries.py", "cogs/*/queries/*.py"
    files = [f for pattern in patterns for f in root.glob(pattern) if "postgres" not in f.name]
    assert files
    assert [f.name for f in files if newer.search(f.read_text(encoding="utf-8"))] == []


async def test_only_the_bots_writer_checkpoints_and_commits_reach_the_drive(sqlite_pit, tmp_path):
    async def settings(database, name):
        return [
            await use(lambda tx: tx.value(f"PRAGMA {name}"))
            for use in (database.write, database.read)
        ]

    journal, statements = tmp_path / "cutcard.db-wal", []
    await sqlite_pit.join(1)
    async with existing(sqlite_pit.url) as beside:
        assert await settings(beside, "wal_autocheckpoint") == [0, 0]
        assert await settings(beside, "fullfsync") == [1, 1]
        await beside.scrub()
    assert journal.stat().st_size
    assert await settings(sqlite_pit.database, "wal_autocheckpoint") == [1000, 0]
    await sqlite_pit.database._connections[1].set_trace_callback(statements.append)
    await sqlite_pit.database.scrub()
    assert (journal.stat().st_size, statements) == (0, [])
