"""What a press of the trainer or the puzzle costs: `python -m benchmarks.practice`, on Linux.

It runs the real bot against the loopback Discord. A crowd asks for `train` and `stats` just after
the start, while a table plays. Then it counts the CPU time of each press, in the bot and its
workers, and compares the counting drill's estimate of a shoe's worth with the exact figure.
"""

import asyncio
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

from benchmarks.rig import cutcard
from benchmarks.workers import ask_for_record
from bot.coach.edge import house_edge
from bot.coach.practice.counting import count_question
from bot.coach.practice.shoe_worth import estimated_edge
from bot.engine.rules import Rules

TARGET_MS = 20
CROWD = 300
PLAYERS = 6
SHOES = 8


def cpu_ms(pid):
    """Read each process's own CPU clock, as psutil's figure moves in steps of 10 ms."""
    pids = pid, *(child.pid for child in psutil.Process(pid).children(True))
    return 1000 * sum(time.clock_gettime(~each << 3 | 2) for each in pids)


async def serve_crowd(rig):
    await rig.open_tables(CROWD + 1)
    player, *crowd = rig.seats
    for seat in crowd:
        while "Again" not in seat.message.labels:
            await rig.press(seat)
    await rig.restart(lambda: asyncio.sleep(2))  # for the tables to be picked up

    def shown(user, has):
        return any(has(note) for note in user.ephemeral)

    def train(user, channel):
        return user.command(channel, "blackjack train")

    for command, ask, has in (
        ("train", train, lambda note: "best move" in note.text),
        ("stats", ask_for_record, lambda note: note.picture.files),
    ):
        await rig.press(player)
        began, waits, asked, served = time.monotonic(), [], 0, 0
        asking = []
        while served < CROWD and time.monotonic() < began + 600:
            before, asked = asked, int(CROWD * (time.monotonic() - began) / 5)
            for user, message in crowd[before:asked]:
                asking.append(asyncio.ensure_future(ask(user, message.channel)))
            waits.append(1000 * await rig.press(player))
            await asyncio.sleep(0.05)
            served = sum(shown(user, has) for user, _ in crowd)
        await asyncio.gather(*asking)
        print(
            f"/{command}: {served} of {CROWD} served in {time.monotonic() - began:.0f} s. "
            f"A table's presses took {median(waits):.0f} ms (median), {max(waits):.0f} at worst",
            flush=True,
        )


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

    async def all_press(name, label=None, times=1, custom_id=""):
        for _ in range(times):
            for user in users:
                sheet = sheets[user.id]
                press = partial(user.press, sheet, label or sheet.labels[0], custom_id=custom_id)
                await timed(name, press)

    await all_use("train")
    await all_press("A hand's answer", times=10)
    await all_press("My chart", "My chart")
    await all_use("train", drill="counting")
    await all_press("A count's answer", times=10)
    for stage, name in (3, "A tray's answer"), (4, "An index answer"), (6, "A shoe's answer"):
        await all_press("Opening a test", custom_id=f"bj:course-test:{stage}")
        await all_press(name, times=80 if stage == 6 else 5)
    await all_use("puzzle")
    for _ in range(5):
        await all_press("A puzzle's answer")
        await all_press("Next", "Next")
    await all_press("Share", "Share")

    print(f"{'CPU ms':<20}{'presses':>8}{'first':>8}{'median':>8}{'95%':>8}")
    for name, (first, *rest) in costs.items():
        slow = quantiles(rest, n=20, method="inclusive")[-1]
        over = "  over the target" if slow > TARGET_MS and "answer" in name else ""
        print(f"{name:<20}{len(rest) + 1:>8}{first:>8.0f}{median(rest):>8.1f}{slow:>8.1f}{over}")


def check_estimates():
    for rules in Rules(), Rules(decks=1):
        fresh, errors = house_edge(rules), []
        for seed in range(SHOES):
            for question in filter(
                None, (count_question(rules, step, seed, true_counts=True) for step in range(40))
            ):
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
            await serve_crowd(rig)
            await time_presses(rig)


if __name__ == "__main__":
    asyncio.run(main())
    check_estimates()
