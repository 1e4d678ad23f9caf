"""A 100,000-row import in the real bot, and how long it keeps a table in that server waiting.

One player presses again the moment that their picture comes, first with nothing else going on.
The first file opens every wallet, and the second changes them all.
"""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from benchmarks.rig import Rig
from cogs.imports.logic.balance_files import MOST_ROWS
from tests.loopback.payloads import MANAGE_GUILD
from tests.loopback.screen import Message
from tests.loopback.uploads import uploaded
from tests.loopback.user import User

_WAIT_SECONDS = 300


async def time_import(database: str, rig: Rig) -> None:
    await rig.open_tables(1)
    channel = rig.seats[0].message.channel
    chance = random.Random(1)
    users = chance.sample(range(10**17, 14 * 10**17), MOST_ROWS)
    print(f"{database:28} seconds  presses; their ms: median     99%  longest", flush=True)
    async with meanwhile(rig, "nothing"):
        await asyncio.sleep(10)
    for kind in ("new", "existing"):
        rows = [f"{user},{chance.randrange(10**7)},Member {user % 10**6}" for user in users]
        manager = rig.discord.add_user("Manager", permissions=MANAGE_GUILD)
        async with (
            uploaded("\n".join(["user_id,balance,name", *rows]).encode()) as file,
            meanwhile(rig, "preview"),
        ):
            manager.command(channel, "blackjack-admin import", file=file)
            await rig.discord.until(lambda m=manager: _answer(m), _WAIT_SECONDS)
        preview = _offers(manager, "Import")
        if not preview:  # on an overloaded machine, the worker may run out of time
            raise RuntimeError(f"the upload was answered with: {_answer(manager)}")
        async with meanwhile(rig, f"import, {kind} wallets"):
            manager.press(preview, "Import")
            done = f"{MOST_ROWS:,} balances are set"
            await rig.discord.until(lambda p=preview, d=done: d in p.text, _WAIT_SECONDS)
    async with meanwhile(rig, "status"):
        manager.command(channel, "blackjack-admin status")
        await rig.discord.until(lambda: _offers(manager, "Download balances"), _WAIT_SECONDS)


def _answer(manager: User) -> str:
    return "".join(message.text for message in manager.ephemeral)


def _offers(manager: User, label: str) -> Message | None:
    return next((message for message in manager.ephemeral if label in message.labels), None)


@asynccontextmanager
async def meanwhile(rig: Rig, what: str) -> AsyncIterator[None]:
    delays, began, ended = [], time.monotonic(), asyncio.Event()

    async def play() -> None:
        while not ended.is_set():
            pressed = time.monotonic()
            await rig.press(rig.seats[0])
            delays.append((time.monotonic() - pressed) * 1000)

    playing = asyncio.create_task(play())
    yield
    ended.set()
    await playing
    delays.sort()
    figures = "".join(f"{delays[int(share * (len(delays) - 1))]:8.1f}" for share in (0.5, 0.99, 1))
    print(f"  {what:26}{time.monotonic() - began:8.1f}{len(delays):9,}{'':10}{figures}", flush=True)
