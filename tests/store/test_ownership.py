import asyncio
import sys
from contextlib import suppress

import pytest

from bot.engine.refusal import Refusal
from bot.store import meta
from bot.store.connect import connect, migrate
from bot.store.database import Unavailable
from tests.store.pit import WIN, Pit

OWN_AND_WAIT = """
import asyncio, sys
from bot.store.connect import connect

async def main():
    database = await connect(sys.argv[1])
    await database.own(1, [0])
    print("owned", flush=True)
    await asyncio.sleep(60)

asyncio.run(main())
"""


@pytest.fixture
async def start():
    """Start as a bot does. `heard` collects what the database tells it."""
    databases = []

    async def start(url, count=1, ids=(0,), watch=False):
        databases.append(database := await connect(url))
        pit = Pit(database, url)
        pit.heard = asyncio.Queue()
        database.reconnected.listen(lambda: pit.heard.put_nowait("reconnected"))
        await database.own(count, ids, pit.heard.put_nowait if watch else None)
        await migrate(database)
        return pit

    yield start
    for database in databases:
        await database.close()


@pytest.fixture
def url(postgres, monkeypatch):
    monkeypatch.setattr("bot.store.backends.postgres._WATCH_SECONDS", 0.02)
    return postgres.new_database()


async def soon(attempt):
    """Retry while the server notices that a connection has gone."""
    async with asyncio.timeout(20):
        while True:
            with suppress(Refusal, Unavailable):
                return await attempt()
            await asyncio.sleep(0.02)


async def cut_off(pit):
    with pytest.raises(Unavailable, match="cannot be reached"):
        await pit.sql("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(1)")


async def test_a_second_process_is_refused_until_the_first_is_killed(database_url, start):
    first = await asyncio.create_subprocess_exec(
        sys.executable, "-c", OWN_AND_WAIT, database_url, stdout=asyncio.subprocess.PIPE
    )
    try:
        assert (await first.stdout.readline()).strip() == b"owned"
        with pytest.raises(Refusal, match="Another Cutcard is already running"):
            await start(database_url)
    finally:
        first.kill()
        await first.wait()
    await soon(lambda: start(database_url))


async def test_a_closed_database_writes_no_more(database_url, start):
    pit = await start(database_url)
    await pit.database.close()
    await soon(lambda: start(database_url))
    with pytest.raises(Unavailable, match="is closed"):
        await pit.join(1)


async def test_processes_share_out_shards_of_one_count(url, start, postgres):
    first = await start(url, 4, [2])
    with pytest.raises(Refusal, match="already running shard 2"):
        await start(url, 4, [1, 2])
    with pytest.raises(Refusal, match="has SHARD_COUNT=4, and this one has 8"):
        await start(url, 8, [7])
    second = await soon(lambda: start(url, 4, [0, 1]))  # the one that was refused kept nothing
    await start(postgres.new_database(), 8, [2])
    await first.database.close()
    await second.database.close()
    await soon(lambda: start(url, 8, [7]))


@pytest.mark.parametrize("count", [1, 2])
async def test_a_process_that_lost_its_shard_cannot_write_until_it_wins_it_back(url, start, count):
    old = await start(url)
    (ann,) = await old.join(1)
    stale = old.step(old.betting(ann))
    await cut_off(old)
    new = await soon(lambda: start(url, count))
    with pytest.raises(Unavailable):
        await old.save(stale)
    new.interactions = iter(range(1, 100))
    await new.play(ann, WIN)
    assert old.heard.empty()

    await new.database.close()
    await soon(lambda: old.join(2))
    assert old.heard.get_nowait() == "reconnected"
    with pytest.raises(Unavailable, match="moved on"):
        await old.save(stale)
    assert await old.problems() == []


async def test_a_process_is_told_when_another_has_its_shard_for_good(url, start):
    old = await start(url, watch=True)
    async with old.database._writer.lock:  # or it would win its shard straight back
        await old.database._writer.connection.close()
        await soon(lambda: start(url))
    with pytest.raises(Unavailable):
        await old.join(1)
    told = await asyncio.wait_for(old.heard.get(), 20)
    assert "already running shard 0" in str(told)


async def test_shards_are_won_back_by_themselves_after_the_server_restarts(url, start, postgres):
    pit = await start(url, watch=True)
    await pit.deal(*await pit.join(1))
    await asyncio.to_thread(postgres.stop)
    try:
        for attempt in (pit.finish, pit.problems):
            with pytest.raises(Unavailable, match="cannot be reached"):
                await attempt()
    finally:
        await asyncio.to_thread(postgres.start)
    assert await asyncio.wait_for(pit.heard.get(), 20) == "reconnected"
    with pytest.raises(Refusal, match="already running"):
        await start(url)
    await pit.finish()
    assert await pit.problems() == []


async def test_turns_are_paced_across_processes(pit):
    def turn(now):
        return pit.database.write(lambda tx: meta.take_turn(tx, "login", now, 5_000))

    waits = [await turn(pit.now + ms) for ms in (0, 1_000, 5_000, 5_000, -60_000)]
    assert waits == [0, 4_000, 0, 5_000, 0]
