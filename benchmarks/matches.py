"""A press with 100 matches running: `python -m benchmarks.matches`.

The real bot runs against the loopback Discord. As many ordinary tables take turns with the matches
in the one process, so each ratio is taken within a turn. Lobbies and rematches count as presses.
"""

import asyncio
import re
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.rig import Rig, cutcard, interleaved

BUSY, TURNS, SECONDS = 100, 11, 1.5
_LOW_HAND = re.compile(r" (\d|1[0-3]|soft 1[2-7]) · (\w+)\n👉")


class Duel:
    """Two players, who hit low hands as a `Seat` does, and always want a rematch."""

    def __init__(self, discord, channel):
        self.users = {
            name: discord.add_user(name)
            for name in (f"A{channel.id % 10**6}", f"B{channel.id % 10**6}")
        }
        self._discord, self.channel = discord, channel

    async def open(self):
        first, second = self.users.values()
        await first.command(self.channel, "blackjack match", opponent=second)
        (self.message,) = await self._discord.until(lambda: self.channel.messages, 30)

    async def press(self):
        """Make the next press, and wait for its picture."""
        await self.message.until(lambda message: "The dealer plays" not in message.text, 30)
        message, (first, second) = self.message, self.users.values()
        labels, text = message.labels, message.text
        if "Rematch" in labels:
            await first.press(message, "Rematch")
            await self._discord.until(lambda: self.channel.messages[-1] is not message, 30)
            self.message = self.channel.messages[-1]
            return
        if "Join" in labels:
            press = second.press(message, "Join")
        elif "100" in labels:
            press = self.users[re.search(r"(\w+) [\d,.]+ · 👉", text)[1]].press(message, "100")
        else:
            name = re.search(r" · (\w+)\n👉", text)[1]
            is_low = any(found[2] == name for found in _LOW_HAND.finditer(text))
            label = "No insurance" if "No insurance" in labels else "Hit" if is_low else "Stand"
            press = self.users[name].press(message, label)
        await press.answer(30)


class Duels(Rig):
    async def press(self, seat):
        await seat.press()
        return 0  # how long a picture takes is not measured here


async def main(folder):
    async with cutcard(folder, f"sqlite:///{folder}/cutcard.db") as tables:
        await tables.open_tables(BUSY)
        duels, guild = Duels(tables.discord, tables.bot, is_floor=False), tables.discord.add_guild()
        duels.seats = [Duel(tables.discord, guild.add_channel()) for _ in range(BUSY)]
        await asyncio.gather(*(duel.open() for duel in duels.seats))
        ordinary, matches = await interleaved([tables, duels], BUSY, TURNS, SECONDS)
    ratios = [ours.cpu_us / theirs.cpu_us for ours, theirs in zip(matches, ordinary, strict=True)]
    spread = f"from {min(ratios):.2f} to {max(ratios):.2f}"
    print(f"A press takes {median(ratios):.2f} × an ordinary one's CPU ({spread}). Target: 1.3")
    print(f"Requests for each press: {median(one.requests for one in matches):.2f}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
