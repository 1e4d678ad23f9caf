"""A bot's real process, a loopback Discord of its own, and players who keep its tables busy."""

import asyncio
import json
import random
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.loopback.fake import FakeDiscord
from tests.loopback.interaction import Interaction, Unacknowledged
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
    """A stretch of play. Each figure is for the presses that got their picture."""

    cpu_us: float  # of the bot's process
    rate: float
    requests: float
    delays_ms: list[float]  # from each press to its picture, in order of length
    lost: int  # presses that were not answered in Discord's three seconds
    lost_moves: int  # those of them that were in a live hand
    last_slow: float  # seconds from the start to the last press that was lost or took over a second

    @property
    def median_ms(self) -> float:
        return median(self.delays_ms)

    @property
    def p99_ms(self) -> float:
        return self.delays_ms[len(self.delays_ms) * 99 // 100]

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
            for each in asked:
                await each.answer(30)  # if it came late, it is only a link to the table
                self.seats.append(Seat(each.user, each.channel.messages[-1]))

    async def press(self, seat: Seat) -> float:
        """Press once, and return the seconds until the new picture."""
        press = seat.press()
        if await press.answer(30) is not seat.message:
            raise RuntimeError(f"a press got {press.message}, after:\n{self.bot.output[-3000:]}")
        return press.answer_latency

    async def play(self, tables: int, seconds: float, every: float) -> Slice:
        """Have each of so many players press every so many seconds, starting at random.

        Like people, they wait for the picture, or for "This interaction failed", before they press
        again. The rate counts only the pictures that came within the `seconds`.
        """
        process, chance = psutil.Process(self.bot.pid), random.Random(1)
        answered: list[tuple[float, float]] = []  # when each was pressed, and its delay
        lost: list[tuple[float, bool]] = []  # when, and whether it was a bet

        async def play(seat: Seat) -> None:
            due = began + chance.random() * every
            while max(due, time.monotonic()) < end:
                await asyncio.sleep(due - time.monotonic())
                at, is_bet = time.monotonic(), "Again" in seat.message.labels
                due = at + every
                try:
                    answered.append((at, await self.press(seat)))
                    self.rounds += is_bet
                except Unacknowledged:
                    lost.append((at, is_bet))

        cpu, requests, began = sum(process.cpu_times()[:2]), self.discord.count(), time.monotonic()
        end = began + seconds
        await asyncio.gather(*map(play, self.seats[:tables]))
        await asyncio.sleep(end - time.monotonic())
        slow = [at for at, _ in lost] + [at for at, delay in answered if delay > 1]
        return Slice(
            (sum(process.cpu_times()[:2]) - cpu) / len(answered) * 1e6,
            sum(at + delay < end for at, delay in answered) / seconds,
            (self.discord.count() - requests) / len(answered),
            sorted(delay * 1000 for _, delay in answered),
            len(lost),
            sum(not is_bet for _, is_bet in lost),
            max(slow, default=began) - began,
        )

    async def pictures(self, count: int) -> str:
        """Return three messages from each of so many tables, for the floor to copy."""
        seen = []
        for _ in range(3):
            await asyncio.sleep(1)
            for seat in self.seats[:count]:
                await self.press(seat)
                picture = seat.message.picture
                seen.append({"embeds": picture.embeds, "components": picture.components})
        return json.dumps(seen)

    async def restart(self, ask: Callable[[], Awaitable[object]]) -> float:
        """Kill the bot, and return the seconds from its new start until it answers this."""
        await self.bot.kill()
        await self.bot.start()
        await ask()
        return time.monotonic() - self.bot.started_at


@asynccontextmanager
async def cutcard(folder: Path, url: str, guarded: bool = False) -> AsyncIterator[Rig]:
    """Unless it is `guarded` against double taps, players may press as fast as they can."""
    env = {"DATABASE_URL": url, "BACKUPS_KEPT": "0"}  # or a backup would run in some turns
    async with _rig(
        folder, env, "bot.cli" if guarded else "tests.loopback.unguarded", "run"
    ) as rig:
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
    rigs: Sequence[Rig], tables: int, turns: int, seconds: float, every: float = 0
) -> list[list[Slice]]:
    """Play at each rig in turn, again and again, after a turn to warm up."""
    slices = [[await rig.play(tables, seconds, every) for rig in rigs] for _ in range(turns + 1)]
    return [list(own) for own in zip(*slices[1:], strict=True)]
