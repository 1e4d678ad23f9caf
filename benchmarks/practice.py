"""What a press of the trainer or the puzzle costs: `python -m benchmarks.practice`, on Linux.

It runs the real bot against the loopback Discord, and counts the CPU time of the bot and of its
workers. Then it compares the counting drill's estimate of a shoe's worth with the exact figure.
"""

import asyncio
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.rig import cutcard
from bot.coach.edge import house_edge
from bot.coach.practice.counting import count_question
from bot.coach.practice.shoe_worth import estimated_edge
from bot.engine.rules import Rules

TARGET_MS = 50
PLAYERS = 12
SHOES = 8


def cpu_ms(pid):
    """Read each process's own CPU clock, as psutil's figure moves in steps of 10 ms."""
    pids = pid, *(child.pid for child in psutil.Process(pid).children(True))
    return 1000 * sum(time.clock_gettime(~each << 3 | 2) for each in pids)


async def time_presses(rig):
    channel, costs = rig.discord.add_guild().add_channel(), defaultdict(list)
    users = [rig.discord.add_user(f"Player {number}") for number in range(PLAYERS)]
    sheets = {}

    async def timed(name, ask):
        began = cpu_ms(rig.bot.pid)
        message = await ask().answer(60)
        await asyncio.sleep(0.02)  # whatever follows the answer counts too
        costs[name].append(cpu_ms(rig.bot.pid) - began)
        return message

    async def all_use(command, **options):
        for user in users:
            ask = partial(user.command, channel, f"blackjack {command}", **options)
            sheets[user.id] = await timed(f"/{command}", ask)

    async def all_press(name, label=None, times=1):
        for _ in range(times):
            for user in users:
                sheet = sheets[user.id]
                await timed(name, partial(user.press, sheet, label or sheet.labels[0]))

    await all_use("train")
    await all_press("A hand's answer", times=30)
    await all_press("My chart", "My chart")
    await all_use("train", drill="counting")
    await all_press("A count's answer", times=24)
    await all_use("puzzle")
    for _ in range(5):
        await all_press("A puzzle's answer")
        await all_press("Next", "Next")
    await all_press("Share", "Share")

    print(f"{'CPU ms':<20}{'presses':>8}{'first':>8}{'median':>8}{'worst of the rest':>19}")
    for name, (first, *rest) in costs.items():
        over = "  over the target" if max(rest) > TARGET_MS else ""
        print(
            f"{name:<20}{len(rest) + 1:>8}{first:>8.0f}{median(rest):>8.1f}{max(rest):>19.1f}{over}"
        )


def check_estimates():
    for rules in Rules(), Rules(decks=1):
        fresh, errors = house_edge(rules), []
        for seed in range(SHOES):
            for question in filter(None, (count_question(rules, step, seed) for step in range(40))):
                if not question.cards:
                    exact = house_edge(rules, question.unseen)
                    errors.append(100 * abs(estimated_edge(rules, fresh, question.unseen) - exact))
        print(
            f"{rules.decks} deck(s), {len(errors)} true counts: a shoe's worth is out by "
            f"{median(errors):.2f} points at the median and {max(errors):.2f} at worst"
        )


async def main():
    with TemporaryDirectory() as folder:
        async with cutcard(Path(folder), f"sqlite:///{folder}/cutcard.db") as rig:
            await time_presses(rig)


if __name__ == "__main__":
    asyncio.run(main())
    check_estimates()
