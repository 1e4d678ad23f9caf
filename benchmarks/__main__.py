"""The real bot against the loopback Discord, with durable commits, beside an empty bot.

    python -m benchmarks [presses] [overload] [workers] [crowd] [history] [memory] [reports]
                         [imports] [backups]

With no name, all run, in about half an hour. They want two idle cores.
"""

import argparse
import asyncio
import gc
import platform
import tempfile
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from statistics import median

import psutil
import pytest

from benchmarks import history as large
from benchmarks.backups import time_backups
from benchmarks.imports import time_import
from benchmarks.reports import bytes_per_round, time_commands
from benchmarks.rig import Rig, Seat, Slice, cutcard, floor, interleaved
from benchmarks.workers import measure_workers
from bot.coach.grading import grade
from bot.engine.money import MAX_BET
from bot.store import event_log, tables
from bot.store.connect import existing
from bot.store.places import Address
from tests.postgres import Postgres, binaries
from tests.store.pit import CHANNEL, GUILD, opened

BUSY, TOO_MANY, CROWD, TURNS, SECONDS = 100, 2000, 10_000, 11, 1.5
_LATE = "never acknowledged", "late acknowledgement"  # violations that an overload must have


def compare(what: str, names: list[str], runs: list[list[Slice]], field: str) -> None:
    """Print each rig's median, and its median ratio to the first rig in the same turn."""
    values = [[getattr(one, field) for one in run] for run in runs]
    cells = [f"{names[0]} {median(values[0]):,.2f}"]
    for name, own in zip(names[1:], values[1:], strict=True):
        ratios = [mine / base for mine, base in zip(own, values[0], strict=True)]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        cells.append(f"{name} {median(own):,.2f} = {median(ratios):.2f} × ({spread})")
    print(f"{what}: {'; '.join(cells)}", flush=True)


async def _beside_floor(
    stack: AsyncExitStack, folder: Path, urls: Iterable[str], tables: int
) -> list[Rig]:
    """Return the floor and then a bot for each database, with the double-tap rule on."""
    rigs = [await stack.enter_async_context(cutcard(folder, url, guarded=True)) for url in urls]
    for rig in rigs:
        await rig.open_tables(tables)
    empty = await stack.enter_async_context(floor(folder, await rigs[0].pictures(13)))
    await empty.open_tables(tables)
    gc.collect()
    gc.freeze()  # the fake's own pauses would count against the bots
    return [empty, *rigs]


async def presses(folder: Path) -> None:
    async with AsyncExitStack() as stack:
        urls = _both_databases(stack, folder)
        names, rigs = ["floor", *urls], await _beside_floor(stack, folder, urls.values(), BUSY)
        runs = await interleaved(rigs, BUSY, TURNS, seconds=4, every=1)
        compare(f"CPU a press, {BUSY} tables at one press a second, µs", names, runs, "cpu_us")
        compare("Press to picture, ms", names, runs, "median_ms")
        compare("Requests a press", names, runs, "requests")
    print(f"Disk per solo round: {await bytes_per_round(folder / 'disk.db', _now()):,.0f} bytes")
    print(f"Grading, in a worker: {await _grading_ms(folder / 'grading.db'):.2f} ms of CPU a round")


async def overload(folder: Path) -> None:
    async with AsyncExitStack() as stack:
        urls, names = [f"sqlite:///{folder / 'overload.db'}"], ["floor", "SQLite"]
        rigs = await _beside_floor(stack, folder, urls, TOO_MANY)
        runs: list[list[Slice]] = [[], []]
        recoveries = []
        for _ in range(3):
            for rig, own in zip(rigs, runs, strict=True):
                own.append(await rig.play(TOO_MANY, seconds=10, every=1))
                if rig is rigs[1]:
                    await asyncio.sleep(1)  # or the next press would be a double tap
                    recoveries.append((await rig.play(BUSY, seconds=3, every=1)).last_slow)
                await rig.discord.settle(1, 120)  # or its late answers would slow the next turn
                found = rig.discord.violations
                found[:] = [one for one in found if one.kind not in _LATE]
        compare(f"Presses answered a second, at {TOO_MANY:,} tables", names, runs, "rate")
        compare("Requests for each", names, runs, "requests")
        compare("Press to picture, ms", names, runs, "median_ms")
        compare("Cores kept busy", names, runs, "cores")
        for name, own in zip(names, runs, strict=True):
            lost, moves = sum(one.lost for one in own), sum(one.lost_moves for one in own)
            answered = sum(len(one.delays_ms) for one in own)
            print(f"{name}: {answered:,} answered, {lost:,} lost, {moves:,} of those in live hands")
        print(f"Back at {BUSY} tables, the last slow press came after {max(recoveries):.1f} s")


async def _grading_ms(path: Path, rounds: int = 500) -> float:
    async with opened(f"sqlite:///{path}") as pit:
        await large.play_rounds(pit, 1, rounds, _now())
        read = partial(event_log.read_round, guild=GUILD, channel=CHANNEL, number=1)
        found = [await pit.database.read(partial(read, round_=n + 1)) for n in range(rounds)]
    played = [(lines, MAX_BET) for lines in found]
    grade(played[:1], 1)  # the house edge is worked out once for each set of rules
    began = time.process_time()
    grade(played, 1)
    return (time.process_time() - began) / rounds * 1000


async def workers(folder: Path) -> None:
    async with cutcard(folder, f"sqlite:///{folder / 'workers.db'}") as rig:
        await measure_workers(rig)


async def crowd(folder: Path) -> None:
    url = f"sqlite:///{folder / 'crowd.db'}"
    async with cutcard(folder, url) as rig:
        channel, user = rig.discord.add_channel(), rig.discord.add_user()
        empty = median(
            [
                await rig.restart(lambda: user.command(channel, "blackjack balance").answer())
                for _ in range(3)
            ]
        )
        await rig.open_tables(CROWD)
        gc.collect()
        gc.freeze()  # the fake's own pauses would count against the bot
        run = await rig.play(CROWD, seconds=50, every=25)
        print(
            f"{CROWD:,} tables at {run.rate:,.0f} presses a second: median {run.median_ms:.1f} ms, "
            f"p99 {run.p99_ms:.0f} ms, worst {run.delays_ms[-1]:.0f} ms, {rig.megabytes:.0f} MB",
            flush=True,
        )
        for first in range(0, CROWD, BUSY):
            await asyncio.gather(*[_deal(rig, seat) for seat in rig.seats[first : first + BUSY]])
        async with existing(url) as database:
            unfinished = len(await database.read(tables.unfinished))
        full = median([await rig.restart(partial(rig.press, seat)) for seat in rig.seats[:3]])
        print(f"Start to first answer: empty {empty:.2f} s; {unfinished:,} unfinished {full:.2f} s")


async def _deal(rig: Rig, seat: Seat) -> None:
    while "Again" in seat.message.labels:
        await rig.press(seat)


async def history(folder: Path) -> None:
    sizes = {"100,000 rounds": 100_000, "1,000,000": 1_000_000}
    async with AsyncExitStack() as stack:
        rigs, databases = [], []
        for rounds in sizes.values():
            path = folder / f"{rounds}.db"
            await large.build(path, 10_000, rounds, _now())
            databases.append(await stack.enter_async_context(existing(f"sqlite:///{path}")))
            rigs.append(await stack.enter_async_context(cutcard(folder, f"sqlite:///{path}")))
            await rigs[-1].open_tables(BUSY)
        busy = await interleaved(rigs, BUSY, TURNS, SECONDS)
        compare("CPU per press by history, µs", list(sizes), busy, "cpu_us")
        alone = await interleaved(rigs, 1, TURNS, SECONDS / 2)
        compare("Press to picture by history, ms", list(sizes), alone, "median_ms")
        loads: list[list[float]] = [[], []]
        for place in range(2000):
            address = Address(GUILD, CHANNEL + place % 50, 1 + place // 50)
            for database, times in zip(databases, loads, strict=True):
                began = time.perf_counter()
                stored = await database.read(partial(tables.load, address=address, now=_now()))
                times.append((time.perf_counter() - began) * 1000)
                assert stored.state.round
        small, big = map(median, loads)
        print(f"Loading a table by history, ms: {small:.3f}; {big:.3f} = {big / small:.2f} ×")


async def memory(folder: Path) -> None:
    async with cutcard(folder, f"sqlite:///{folder / 'memory.db'}") as rig:
        await rig.open_tables(BUSY)
        readings = []
        for rounds in range(20_000, 120_001, 25_000):
            while rig.rounds < rounds:
                await rig.play(BUSY, 0.5, every=0)
            readings.append(f"{rig.megabytes:.1f} at {rounds:,}")
        print(f"Memory by rounds played, MB: {', '.join(readings)}")


async def reports(folder: Path) -> None:
    await large.build(folder / "reports.db", 100_000, 1_000_000, _now())
    print("Database time of commands, with 100,000 players and 1,000,000 rounds")
    await time_commands(folder / "reports.db", 100_000, _now())


async def imports(folder: Path) -> None:
    async with AsyncExitStack() as stack:
        for name, url in _both_databases(stack, folder).items():
            async with cutcard(folder, url) as rig:
                await time_import(name, rig)


async def backups(folder: Path) -> None:
    with Postgres(binaries(), durable=True) as server:
        for rounds in (100_000, 1_000_000):
            await time_backups(folder / str(rounds), server, rounds)


def _both_databases(stack: AsyncExitStack, folder: Path) -> dict[str, str]:
    urls = {"SQLite": f"sqlite:///{folder / 'casino.db'}"}
    try:
        urls["PostgreSQL"] = stack.enter_context(Postgres(binaries(), durable=True)).new_database()
    except pytest.skip.Exception as missing:
        print(missing)
    return urls


def _now() -> int:
    return time.time_ns() // 10**6


def main() -> None:
    every = presses, overload, workers, crowd, history, memory, reports, imports, backups
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - parts.keys():
        parser.error(f"there is no part {min(unknown)}")
    print(f"Python {platform.python_version()}, {psutil.cpu_count()} cores, {platform.machine()}")
    for name in chosen:
        # Not in the system's temporary folder, which may be memory that makes a commit free.
        with tempfile.TemporaryDirectory(prefix=".benchmark-", dir=Path.cwd()) as folder:
            # Not uvloop: it accepts one connection in each pass, too few for a busy fake.
            asyncio.run(parts[name](Path(folder)))


if __name__ == "__main__":
    main()
