import asyncio
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from bot.engine.refusal import Refusal
from bot.store import connect, meta
from tests.store.pit import opened

# Root may write anywhere, so this gives that up after a first start has imported all it needs.
START_AS_NOBODY = """
import asyncio, os, sys, tempfile
from bot.engine.refusal import Refusal
from bot.store.connect import connect

async def start(url):
    database = await connect(url)
    try:
        await database.own(1, [0])
    finally:
        await database.close()

with tempfile.TemporaryDirectory() as folder:
    asyncio.run(start(f"sqlite:///{folder}/a.db"))
if os.geteuid() == 0:
    os.setuid(65534)
for path in sys.argv[1:]:
    try:
        asyncio.run(start(f"sqlite:///{path}"))
        print("started")
    except Refusal as refusal:
        print(refusal)
"""


async def refusal(url):
    with pytest.raises(Refusal) as refused:
        async with opened(url):
            pass
    assert "\n" not in str(refused.value)
    return str(refused.value)


async def test_processes_that_start_together_migrate_once(database_url):
    databases = [await connect.connect(database_url) for _ in range(3)]
    try:
        await asyncio.gather(*map(connect.migrate, databases))
        assert await databases[0].read(lambda tx: meta.get(tx, "erasure_key"))
    finally:
        await asyncio.gather(*[database.close() for database in databases])


async def test_a_newer_schema_is_refused(database_url):
    async with opened(database_url) as pit:
        await pit.database.write(lambda tx: meta.put(tx, "schema", "999"))
    assert "from a newer Cutcard (schema 999" in await refusal(database_url)


async def test_another_programs_database_is_refused(database_url):
    database = await connect.connect(database_url)
    await database.write(lambda tx: tx.run("CREATE TABLE ledger (invoice TEXT)"))
    await database.close()
    assert "another program's tables" in await refusal(database_url)


async def test_a_file_that_is_not_ours_is_left_byte_for_byte(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.executescript("PRAGMA user_version=7; CREATE TABLE recipes (name)")
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert "another program's tables" in await refusal(f"sqlite:///{tmp_path}/other.db")
    assert "is not a SQLite file" in await refusal(f"sqlite:///{tmp_path}/notes.txt")
    assert "cannot be opened" in await refusal(f"sqlite:///{tmp_path}/notes.txt/cutcard.db")
    assert "cannot be opened" in await refusal(f"sqlite:///{tmp_path}")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


async def test_a_cut_off_file_is_refused(tmp_path):
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        pass
    os.truncate(tmp_path / "cutcard.db", 10_000)
    assert "is damaged. Stop the bot, and restore a backup" in await refusal(pit.url)


@pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")
def test_a_place_that_cannot_be_written_is_refused():
    async def make(path):
        async with opened(f"sqlite:///{path}"):
            pass

    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        modes = {"open": (0o777, 0o666), "file": (0o777, 0o444), "folder": (0o555, 0o666)}
        for folder, (folder_mode, file_mode) in modes.items():
            asyncio.run(make(root / folder / "a.db"))
            (root / folder / "a.db.lock").unlink()
            (root / folder / "a.db").chmod(file_mode)
            (root / folder).chmod(folder_mode)
        paths = ["open/a.db", "file/a.db", "folder/a.db", "folder/new.db", "folder/data/new.db"]
        command = [sys.executable, "-c", START_AS_NOBODY, *[root / path for path in paths]]
        ran = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert ran.stderr == ""
    started, *refused = ran.stdout.splitlines()
    assert started == "started"
    for path, message in zip(paths[1:], refused, strict=True):
        assert message.startswith(f"The database {root / path} ")
        assert "read-only" in message or "cannot be opened" in message


async def test_a_password_may_come_from_pgpassword(postgres, monkeypatch):
    async with opened(postgres.new_database()) as pit:
        await pit.sql("CREATE ROLE guarded LOGIN SUPERUSER PASSWORD 'p@ss/w#rd'")
    url = pit.url.replace("cutcard@", "guarded@")
    monkeypatch.setenv("PGPASSWORD", "hunter2")
    message = await refusal(url)
    assert ("password authentication failed" in message, "hunter2" in message) == (True, False)
    monkeypatch.setenv("PGPASSWORD", "p@ss/w#rd")
    async with opened(url) as pit:
        assert await pit.sql("SELECT current_user") == [("guarded",)]
