import re

from benchmarks.history import build
from benchmarks.reports import TARGET_BYTES, bytes_per_round, commands
from bot.store.backups.copying import replace_all
from tests.store.pit import MONDAY, opened
from tests.store.spy import Spy
from tests.unwatched import unwatched_casino


async def plans(pit, explain):
    """Run every command of the benchmark, and return the plan of each query that they make."""
    casino = unwatched_casino(pit.database, lambda: MONDAY)
    every = await commands(pit.database, casino, players=20)
    with Spy(pit.database) as spy:
        for command in every.values():
            await command()
    await casino.close()
    assert len(spy.statements) > 40
    return {
        sql: "\n".join(row[-1] for row in await pit.sql(f"{explain} {sql}", *parameters))
        for sql, parameters in spy.statements.items()
        if not sql.startswith("INSERT")
    }


async def test_every_query_of_a_command_searches_an_index_in_sqlite(tmp_path):
    await build(tmp_path / "casino.db", 20, 40, MONDAY)
    async with opened(f"sqlite:///{tmp_path}/casino.db") as pit:
        for sql, plan in (await plans(pit, "EXPLAIN QUERY PLAN")).items():
            assert not re.search(r"SCAN (?!b\b)|AUTOMATIC", plan), sql  # b: one page of a board
            if "COUNT(*)" in sql:
                assert re.search(r"INDEX (players|skills|scores|match_seats)_by_(?!user)", plan), (
                    sql
                )


async def test_every_query_of_a_command_can_use_an_index_in_postgresql(tmp_path, postgres):
    await build(tmp_path / "casino.db", 20, 40, MONDAY)
    async with (
        opened(f"sqlite:///{tmp_path}/casino.db") as old,
        opened(postgres.new_database()) as pit,
    ):
        await pit.database.write(lambda tx: replace_all(tx, old.database, int))
        await pit.sql("SET enable_seqscan = off")  # which it prefers for tables this small
        for sql, plan in (await plans(pit, "EXPLAIN")).items():
            assert "Seq Scan" not in plan, sql


async def test_a_solo_round_takes_little_disk(tmp_path):
    # One player, so that every run deals the same cards.
    assert await bytes_per_round(tmp_path / "casino.db", MONDAY, players=1, each=500) < TARGET_BYTES
