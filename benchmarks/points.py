"""What counting points adds to a press, in CPU of the bot's own process.

    python -m benchmarks.points

A press runs no query for points. They are counted later, with the grades, so this times that work
for sittings of several lengths. It sets that beside a press of the real bot, in the same run.
"""

import asyncio
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.history import play_rounds
from benchmarks.rig import cutcard, interleaved
from bot.coach.grading import grade
from bot.store import Transaction, results
from cogs.club.logic.counting import count_graded
from tests.store.pit import MONDAY, opened

PLAYERS, ROUNDS, TABLES = 20, 50, 50


async def counting_us(path: Path, sitting: int) -> float:
    """Return the CPU for each round, if they are graded so many at a time."""
    spent = 0.0
    async with opened(f"sqlite:///{path}") as pit:
        await play_rounds(pit, PLAYERS, ROUNDS, MONDAY)
        for player in range(1, PLAYERS + 1):
            account, numbers = await pit.account(player), range(1, ROUNDS + 1)
            rounds = await pit.database.read(
                partial(results.with_events, account=account, numbers=numbers)
            )
            grades = grade([(lines, result.spare) for result, lines in rounds], player)
            graded = [(result, one) for (result, _), one in zip(rounds, grades, strict=True)]

            async def count(tx: Transaction, account=account, graded=graded) -> float:
                began = time.thread_time()
                for day, first in enumerate(range(0, ROUNDS, sitting)):
                    at = MONDAY + day * 3_600_000
                    some = [(r._replace(at=at), one) for r, one in graded[first : first + sitting]]
                    await count_graded(tx, account, some, at)
                return time.thread_time() - began

            spent += await pit.database.write(count)
    return spent / (PLAYERS * ROUNDS) * 1e6


async def main(folder: Path) -> None:
    async with cutcard(folder, f"sqlite:///{folder}/presses.db") as rig:
        await rig.open_tables(TABLES)
        (turns,) = await interleaved([rig], TABLES, 5, 1.5)
        press_us, rounds = median(turn.cpu_us for turn in turns), 0
        for _ in range(300):
            rounds += "Again" in rig.seats[0].message.labels
            await rig.press(rig.seats[0])
        presses = 300 / rounds
    print(f"A press takes {press_us:.0f} µs, and a round {presses:.1f} presses.")
    for sitting in (25, 10, 5, 1):
        extra = await counting_us(folder / f"{sitting}.db", sitting) / presses
        print(
            f"Rounds counted {sitting:2} at a time: {extra:3.0f} µs a press, {extra / press_us:.1%}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))
