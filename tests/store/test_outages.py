"""A database in trouble refuses, changes nothing, and works again without a restart."""

import asyncio
import sqlite3
from contextlib import closing, suppress

import pytest

from bot.store import meta
from bot.store.backends import sqlite
from bot.store.connect import connect, sqlite_path
from bot.store.database import Unavailable
from tests.store.pit import WIN, opened


async def refused_then_well(pit, why, mend):
    before = await pit.contents()
    with pytest.raises(Unavailable, match=f"{why}.*nothing was changed"):
        await pit.deal(1)
    assert await pit.contents() == before
    if mending := mend():
        await mending
    await pit.play(1, WIN)
    assert await pit.problems() == []


async def test_sqlite_locked_by_another_program(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_BUSY_SECONDS", 0.05)
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        await pit.join(1)
        writer = pit.database._connections[0]

        async def release():
            # Those who queue behind the first refusal wait for nothing.
            assert await writer.execute_fetchall("PRAGMA busy_timeout") == [(0,)]
            other.rollback()

        with closing(sqlite3.connect(sqlite_path(pit.url))) as other:
            other.execute("BEGIN IMMEDIATE")
            await refused_then_well(pit, "locked by another program", release)
        await pit.database.scrub()
        assert await pit.sql("PRAGMA busy_timeout") == [(50,)]


async def test_postgresql_locked_by_another_program(postgres):
    import asyncpg

    async with opened(postgres.new_database()) as pit:
        await pit.join(1)
        await pit.sql("SET lock_timeout = '50ms'")
        other = await asyncpg.connect(pit.url)
        await other.execute("BEGIN; LOCK TABLE log IN EXCLUSIVE MODE")

        async def release():
            waits = [await pit.sql("SHOW lock_timeout") for _ in range(2)]
            assert waits == [[("10ms",)], [("50ms",)]]
            await other.close()

        await refused_then_well(pit, "locked by another program", release)


async def test_sqlite_out_of_pages(sqlite_pit):
    pit = sqlite_pit
    await pit.join(1)
    await pit.sql("PRAGMA max_page_count = 1")  # no more than it has
    with suppress(Unavailable):
        for _ in range(50):
            await pit.play(1, "AS 9H KD 8C")
    await refused_then_well(pit, "run out of disk", lambda: pit.sql("PRAGMA max_page_count = 9999"))


async def test_sqlite_cannot_grow_its_journal(sqlite_pit, tmp_path):
    resource = pytest.importorskip("resource")
    await sqlite_pit.join(1)
    write, usual = sqlite_pit.database._write, resource.getrlimit(resource.RLIMIT_FSIZE)
    room = (tmp_path / "cutcard.db-wal").stat().st_size + 5_000  # enough for a part of a commit

    async def cramped(work):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
        try:
            return await write(work)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    sqlite_pit.database._write = cramped
    await refused_then_well(sqlite_pit, "disk", lambda: delattr(sqlite_pit.database, "_write"))


async def test_postgresql_reports_a_full_disk(postgres):
    """The disk is not really full: a trigger raises the server's own code for that."""
    async with opened(postgres.new_database()) as pit:
        await pit.join(1)
        await pit.sql(
            "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql"
            " AS 'BEGIN RAISE disk_full; END'"
        )
        await pit.sql("CREATE TRIGGER fail BEFORE INSERT ON log EXECUTE FUNCTION fail()")
        await refused_then_well(pit, "run out of disk", lambda: pit.sql("DROP TRIGGER fail ON log"))


async def test_work_that_raises_is_undone(pit):
    async def work(tx):
        await meta.put(tx, "half", "done")
        raise LookupError

    with pytest.raises(LookupError):
        await pit.database.write(work)
    assert await pit.database.write(lambda tx: meta.get(tx, "half")) is None


@pytest.mark.parametrize("times", [1, 2, 3])
async def test_cancelled_work_is_not_committed_by_the_next(postgres, times):
    halfway = asyncio.Event()

    async def work(tx):
        await meta.put(tx, "half", "done")
        halfway.set()
        await tx.run("SELECT pg_sleep(0.1)")

    database = await connect(postgres.new_database())
    await database.write(lambda tx: tx.run("CREATE TABLE meta (key TEXT UNIQUE, value TEXT)"))
    task = asyncio.create_task(database.write(work))
    await halfway.wait()
    for _ in range(times):
        task.cancel()
        await asyncio.sleep(0)
    await asyncio.wait([task])
    found = await database.write(lambda tx: meta.get(tx, "half"))
    await database.close()
    assert found is None


async def test_a_commit_that_is_cut_off_does_not_claim_that_nothing_changed(postgres):
    async with opened(postgres.new_database()) as pit:
        await pit.join(1)
        await pit.sql(
            "CREATE FUNCTION cut() RETURNS trigger LANGUAGE plpgsql AS"
            " 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(1); END'"
        )
        await pit.sql(
            "CREATE CONSTRAINT TRIGGER cut AFTER INSERT ON log INITIALLY DEFERRED"
            " FOR EACH ROW EXECUTE FUNCTION cut()"
        )
        with pytest.raises(Unavailable, match="may or may not have counted"):
            await pit.deal(1)
        assert await pit.problems() == []
