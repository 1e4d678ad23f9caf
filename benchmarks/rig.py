"""A bot's real process, a loopback Discord of its own, and players who keep its tables busy."""

import asyncio
import json
import re
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.loopback.fake import FakeDiscord
from tests.loopback.interaction import Interaction
from tests.loopback.payloads import MANAGE_GUILD
from tests.loopback.process import BotProcess
from tests.loopback.screen import Message
from tests.loopback.user import User

_CHANNELS_A_SERVER = 100
_SHOULD_HIT = re.compile(r"You (\d|1[0-3]|soft 1[2-7])\n")


class Seat(NamedTuple):
    user: User
    message: Message

    def press(self) -> Interaction:
        """Hit low hands, stand on the rest, and bet again: about 2.3 presses a round."""
        labels = self.message.labels
        label = next((one for one in ("Again", "No insurance") if one in labels), "Stand")
        if label == "Stand" and _SHOULD_HIT.search(self.message.picture.embeds[0]["description"]):
            label = "Hit"
        return self.user.press(self.message, label)


class Slice(NamedTuple):
    cpu_us: float  # of the bot's process, for each press
    rate: float
    latency_ms: float  # median, from the press to its picture
    requests: float

    @property
    def cores(self) -> float:
        """Near 1, the bot is what limits the rate, and not the fake."""
        return self.cpu_us * self.rate / 1e6


class Rig:
    def __init__(self, discord: FakeDiscord, bot: BotProcess, is_floor: bool) -> None:
        self.discord, self.bot, self._is_floor = discord, bot, is_floor
        self.seats: list[Seat] = []
        self.rounds = 0

    @property
    def megabytes(self) -> float:
        """Return the memory of the bot and of any worker processes."""
        process = psutil.Process(self.bot.pid)
        return sum(p.memory_info().rss for p in (process, *process.children(True))) / 1e6

    async def open_tables(self, count: int) -> None:
        """Seat one player in each of so many new channels, with chips enough for any run."""
        for first in range(0, count, _CHANNELS_A_SERVER):
            guild = self.discord.add_guild()
            channels = [guild.add_channel() for _ in range(min(_CHANNELS_A_SERVER, count - first))]
            if not self._is_floor:
                manager = self.discord.add_user("Manager", permissions=MANAGE_GUILD)
                settings = "blackjack-admin settings"
                await manager.command(channels[0], settings, starting_chips=10**7).answer()
            users = [self.discord.add_user(f"Player {channel.id % 10**5}") for channel in channels]
            asked = [
                user.command(channel, "blackjack play", bet="100")
                for user, channel in zip(users, channels, strict=True)
            ]
            self.seats += [Seat(each.user, await each.answer(30)) for each in asked]

    async def press(self, seat: Seat) -> float:
        """Press once, and return the seconds until the new picture."""
        self.rounds += "Again" in seat.message.labels
        press = seat.press()
        if await press.answer(30) is not seat.message:
            raise RuntimeError(f"a press was answered with {press.message}")
        return press.answer_latency

    async def busy(self, tables: int, seconds: float) -> Slice:
        """Have each of so many players press again the moment that their picture comes."""
        latencies, process = [], psutil.Process(self.bot.pid)

        async def play(place: int) -> None:
            while time.monotonic() < began + seconds:
                latencies.append(await self.press(self.seats[place]))

        cpu, requests, began = sum(process.cpu_times()[:2]), self.discord.count(), time.monotonic()
        await asyncio.gather(*map(play, range(tables)))
        presses = len(latencies)
        return Slice(
            (sum(process.cpu_times()[:2]) - cpu) / presses * 1e6,
            presses / (time.monotonic() - began),
            median(latencies) * 1000,
            (self.discord.count() - requests) / presses,
        )

    async def paced(self, rate: float, seconds: float) -> list[float]:
        """Press table after table at a fixed rate, however the bot copes. Return sorted delays."""
        waiting, presses, began = deque(self.seats), [], time.monotonic()

        async def press(seat: Seat, due: float) -> float:
            late = time.monotonic() - due
            latency = await self.press(seat)
            waiting.append(seat)
            return late + latency

        while len(presses) < rate * seconds:
            await asyncio.sleep(0.002)
            while (due := began + len(presses) / rate) < time.monotonic():
                presses.append(asyncio.create_task(press(waiting.popleft(), due)))
        return sorted(await asyncio.gather(*presses))

    async def pictures(self, count: int) -> str:
        """Return a run of this bot's messages, for the floor to copy."""
        seen = []
        for _ in range(count):
            await self.press(self.seats[0])
            picture = self.seats[0].message.picture
            seen.append({"embeds": picture.embeds, "components": picture.components})
        return json.dumps(seen)

    async def restart(self, ask: Callable[[], Awaitable[object]]) -> float:
        """Kill the bot, and return the seconds from its new start until it answers this."""
        await self.bot.kill()
        await self.bot.start()
        await ask()
        return time.monotonic() - self.bot.started_at


@asynccontextmanager
async def cutcard(folder: Path, url: str) -> AsyncIterator[Rig]:
    env = {"DATABASE_URL": url, "BACKUPS_KEPT": "0"}  # or a backup would run in some turns
    async with _rig(folder, env, "tests.loopback.unguarded", "run") as rig:
        yield rig


@asynccontextmanager
async def floor(folder: Path, pictures: str) -> AsyncIterator[Rig]:
    async with _rig(folder, {"FLOOR_PICTURES": pictures}, "benchmarks.floor") as rig:
        yield rig


@asynccontextmanager
async def _rig(folder: Path, env: dict[str, str], *command: str) -> AsyncIterator[Rig]:
    async with (
        FakeDiscord(emojis=EMOJI_NAMES, rate_limits=False, openapi=False, record=False) as discord,
        BotProcess(discord, *command, cwd=folder, env=env) as bot,
    ):
        await discord.until(lambda: discord.commands, 30)
        yield Rig(discord, bot, "FLOOR_PICTURES" in env)
        if discord.violations:
            raise RuntimeError(f"{len(discord.violations)} violations: {discord.violations[:3]}")


async def interleaved(
    rigs: Sequence[Rig], tables: int, turns: int, seconds: float
) -> list[list[Slice]]:
    """Keep each rig busy in turn, again and again, after a turn to warm up."""
    slices = [[await rig.busy(tables, seconds) for rig in rigs] for _ in range(turns + 1)]
    return [list(own) for own in zip(*slices[1:], strict=True)]
