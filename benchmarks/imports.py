"""Imports in the real bot: the costliest files inside the limits, then 100,000 balances and Undo.

One player in that server presses again the moment that their picture comes. Memory is the peak of
the bot and its workers, over what they held just before. So only the first file pays for starting
the worker. The column `worker` is seconds of its CPU.
"""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

import psutil

from benchmarks.rig import Rig
from cogs.imports.logic.sheets import MOST_COLUMNS, MOST_MEGABYTES, MOST_ROWS, MOST_VALUES
from tests.loopback.payloads import MANAGE_GUILD
from tests.loopback.screen import Message
from tests.loopback.uploads import uploaded
from tests.loopback.user import User

HEADINGS = " seconds  worker  MB more; a press, ms: median  99%  longest"  # of `meanwhile`
_WAIT_SECONDS = 300
_MOST_BYTES = MOST_MEGABYTES * 2**20


def files() -> Iterator[tuple[str, str]]:
    """Yield an ordinary file, the worst that are known for time and memory, and some refused."""
    chance = random.Random(1)
    users = chance.sample(range(10**17, 14 * 10**17), MOST_ROWS)

    def table(headings: str, row: str) -> str:
        rows = (
            row.format(
                id=user, n=str(chance.randrange(100, 999)), name=f"{chance.getrandbits(96):x}"
            )
            for user in users
        )
        text = "\n".join([headings, *rows, ""]).encode()
        return text[: text.rfind(b"\n", 0, _MOST_BYTES)].decode()

    yield "ordinary CSV", table("user_id,balance,name", "{id},{n},{name}")
    three = "id;cash;bank;savings;name"
    yield "three columns of decimals", table(three, "{id}" + ";1 {n},{n:.2} €" * 3 + ";😀{name}")
    yield "a server for each row", table("id,guild_id,chips,name", "{id},{id},{n},😀{name}")
    yield "200 short columns", table("id" + ",x" * (MOST_COLUMNS - 1), "{id}" + ",12" * 199)
    members = [{"user_id": str(u), "cash": 1.5, "bank": u % 999, "name": "😀"} for u in users]
    yield "ordinary JSON", json.dumps({"users": members}, ensure_ascii=False)
    small = dict.fromkeys("abcdef", 1.5) | {"g": [{}], "xp": 5}
    yield "1,000,000 JSON values", json.dumps(dict.fromkeys(users[1:], small)).replace(" ", "")
    yield "one long JSON text", f'{{"{users[1]}": 1, "a": "😀{"a" * (_MOST_BYTES - 50)}"}}'
    yield "refused: empty lists", '{"a": [' + "[]," * (_MOST_BYTES // 3 - 9) + "[]]}"
    yield "refused: values", '{"a": [' + "0," * 5 * MOST_VALUES + "0]}"
    yield "refused: one long row", "id,chips\n" + "12," * (_MOST_BYTES // 3 - 9)
    yield "refused: empty lines", "id,chips" + "\n" * (_MOST_BYTES - 9)


async def time_import(database: str, rig: Rig) -> None:
    await rig.open_tables(1)
    channel, made = rig.seats[0].message.channel, dict(files())
    print(f"{database:28}{HEADINGS}", flush=True)
    async with meanwhile(rig, "nothing"):
        await asyncio.sleep(5)

    async def preview(name: str, text: str) -> User:
        manager = rig.discord.add_user("Manager", permissions=MANAGE_GUILD)
        async with uploaded(text.encode()) as file, meanwhile(rig, name):
            manager.command(channel, "blackjack-admin import", file=file)
            await rig.discord.until(lambda: _answer(manager), _WAIT_SECONDS)
        if name.startswith("refused") == bool(_offers(manager, "Cancel")):
            raise RuntimeError(f"{name} was answered with: {_answer(manager)}")
        return manager

    async def press(manager: User, label: str, name: str, until: str) -> None:
        message = await rig.discord.until(lambda: _offers(manager, label))
        async with meanwhile(rig, name):
            manager.press(message, label)
            await rig.discord.until(lambda: until in message.text, _WAIT_SECONDS)

    for name, text in made.items():
        manager = await preview(name, text)
        if message := _offers(manager, "Cancel"):
            await manager.press(message, "Cancel").answer()
            await asyncio.sleep(3)  # for its rows to be deleted
    # The first opens every wallet, and the second changes them all.
    for kind, text in ("new", made["ordinary CSV"]), ("existing", made["ordinary JSON"]):
        manager = await preview(f"preview, {kind} wallets", text)
        await press(manager, "Import", f"import, {kind} wallets", "balances are set")
    await press(manager, "Undo", "undo", "is undone")
    async with meanwhile(rig, "status"):
        manager.command(channel, "blackjack-admin status")
        await rig.discord.until(lambda: _offers(manager, "Download balances"), _WAIT_SECONDS)


def _answer(manager: User) -> str:
    return "".join(message.text for message in manager.ephemeral)


def _offers(manager: User, label: str) -> Message | None:
    return next((message for message in manager.ephemeral if label in message.labels), None)


def _workers_cpu(rig: Rig) -> float:
    return sum(sum(one.cpu_times()[:2]) for one in psutil.Process(rig.bot.pid).children(True))


@asynccontextmanager
async def meanwhile(rig: Rig, what: str) -> AsyncIterator[None]:
    delays, ended = [], asyncio.Event()
    peak = megabytes = rig.megabytes

    async def play() -> None:
        while not ended.is_set():
            pressed = time.monotonic()
            await rig.press(rig.seats[0])
            delays.append((time.monotonic() - pressed) * 1000)

    def watch_memory() -> None:
        nonlocal peak
        while not ended.is_set():
            peak = max(peak, rig.megabytes)
            time.sleep(0.05)

    began, cpu = time.monotonic(), _workers_cpu(rig)
    watching = asyncio.gather(play(), asyncio.to_thread(watch_memory))
    try:
        yield
    finally:
        ended.set()
        await watching
    delays.sort()
    costs = f"{time.monotonic() - began:8.1f}{_workers_cpu(rig) - cpu:8.1f}{peak - megabytes:9.0f}"
    figures = "".join(f"{delays[int(share * (len(delays) - 1))]:7.1f}" for share in (0.5, 0.99, 1))
    print(f"  {what:26}{costs}{'':14}{figures}", flush=True)
