"""Moving, backing up and restoring a large casino on PostgreSQL, with the host's own commands.

Each command includes its audit, so this casino, unlike history.py's, has books that balance.
"""

import asyncio
import os
import sqlite3
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.history import columns_with, play_rounds
from benchmarks.imports import HEADINGS, meanwhile
from benchmarks.rig import cutcard
from bot.engine.money import CHIP
from bot.store.ledger.movements import Reason
from tests.postgres import Postgres
from tests.store.pit import opened

_PLAYERS, _ROUNDS_EACH = 100, 100


async def time_backups(folder: Path, server: Postgres, rounds: int) -> None:
    await _build(folder / "casino.db", rounds)
    url = server.new_database()
    print(f"{rounds:,} rounds, {(folder / 'casino.db').stat().st_size / 10**6:,.0f} MB as SQLite")
    await _time(folder, f"sqlite:///{folder}/casino.db", "migrate", "--to", url)
    async with cutcard(folder, url) as rig:
        await rig.open_tables(1)
        print(f"{'Meanwhile':28}{HEADINGS}")
        async with meanwhile(rig, "nothing"):
            await asyncio.sleep(10)
        async with meanwhile(rig, "backup"):
            await _time(folder, url, "backup", "backup.db.gz")
    await _time(folder, server.new_database(), "restore", "backup.db.gz")


async def _time(folder: Path, url: str, *words: str) -> None:
    began, peak_bytes, cpu_seconds = time.monotonic(), 0, 0.0
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot.cli", *words),
        cwd=folder,
        env=os.environ | {"DATABASE_URL": url, "PYTHONPATH": str(Path(__file__).parents[1])},
        stdout=asyncio.subprocess.DEVNULL,
    )
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(child.pid)
        while child.returncode is None:
            peak_bytes = max(peak_bytes, process.memory_info().rss)
            cpu_seconds = sum(process.cpu_times()[:2])
            await asyncio.sleep(0.05)
    if await child.wait():
        raise RuntimeError(f"cutcard {words[0]} failed")
    seconds, megabytes = time.monotonic() - began, peak_bytes / 10**6
    print(
        f"{words[0]}: {seconds:.0f} s, {cpu_seconds:.0f} s of CPU, {megabytes:.0f} MB", flush=True
    )


async def _build(path: Path, rounds: int) -> None:
    """Play 10,000 rounds, and have the same players play them again in further channels."""
    async with opened(f"sqlite:///{path}") as pit:
        for user in range(1, _PLAYERS + 1):
            await pit.change(user, lambda books, who: books.mint(who, Reason.GRANT, 10**6 * CHIP))
        await play_rounds(pit, _PLAYERS, _ROUNDS_EACH, time.time_ns() // 10**6)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "PRAGMA synchronous=OFF; PRAGMA cache_size=-500000; UPDATE tables SET unshown = 0;"
            "CREATE TEMP TABLE nets (who INTEGER PRIMARY KEY, gain);"
            "INSERT INTO nets SELECT player, SUM(wallet) FROM ledger WHERE channel GROUP BY player"
        )
        (first,) = database.execute("SELECT channel FROM tables").fetchone()
        for table in ("tables", "log", "rounds", "results", "ledger"):
            sample = f"SELECT * FROM {table} WHERE channel = {first}"
            database.execute(f"CREATE TEMP TABLE sample_{table} AS {sample}")
        times = rounds // (_PLAYERS * _ROUNDS_EACH)
        for k in range(1, times):
            gained = f"{k} * (SELECT gain FROM nets WHERE who = player)"
            for table, changed in {
                "tables": {},
                "log": {},
                "rounds": {},
                "results": {"n": f"n + {k * _ROUNDS_EACH}"},
                "ledger": {"id": "NULL", "balance": f"balance + {gained}"},
            }.items():
                columns = columns_with(database, table, changed | {"channel": f"channel + {k}"})
                database.execute(f"INSERT INTO {table} SELECT {columns} FROM sample_{table}")
        database.execute(
            "UPDATE players SET played = played * ?1, graded = played * ?1,"
            " balance = balance + (?1 - 1) * (SELECT gain FROM nets WHERE who = id)",
            [times],
        )
