"""A tournament of 5,000 entrants: `python -m benchmarks.tournament [--postgres]`.

The real bot runs against the loopback Discord. Ordinary tables and tournament tables take turns
in the one process, so each ratio is taken within a turn.
"""

import asyncio
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.rig import Rig, Seat, cutcard, interleaved
from bot.store.connect import existing
from cogs.tournaments.queries import standings
from tests.loopback.payloads import MANAGE_GUILD
from tests.postgres import Postgres, binaries

ENTRANTS, BUSY, TURNS = 5000, 8, 11


class TournamentSeat(Seat):
    def press(self):
        deal = [label for label in self.message.labels if label.startswith("Deal")]
        return self.user.press(self.message, deal[0]) if deal else super().press()


async def fill(rig):
    """Start a tournament, and deal every entrant a hand. Return its server and tables."""
    channel = rig.discord.add_guild().add_channel()
    manager = rig.discord.add_user("Manager", permissions=MANAGE_GUILD)
    terms = {"duration": "1 day", "hands": 500, "stack": "1m", "min_bet": "100"}
    await manager.command(channel, "blackjack-admin tournament", **terms).answer(30)
    (notice,) = await rig.discord.until(lambda: channel.messages, 30)
    own = Rig(rig.discord, rig.bot, is_floor=False)

    async def enter():
        while len(rig.discord.world.users) < ENTRANTS + BUSY + 2:
            user = rig.discord.add_user(f"Entrant {len(rig.discord.world.users)}")
            seat = TournamentSeat(user, await user.press(notice, "Play").answer(30))
            await seat.press()
            own.seats.append(seat)

    await asyncio.gather(*(enter() for _ in range(BUSY)))
    return channel.guild.id, own


async def main(folder, url):
    async with cutcard(folder, url) as rig:
        await rig.open_tables(BUSY)
        guild, own = await fill(rig)
        ratios = []
        for _ in range(TURNS):
            (ordinary,), (tournament,) = await interleaved([rig, own], BUSY, 1, 0.7)
            ratios.append(tournament.cpu_us / ordinary.cpu_us)
            del own.seats[:BUSY]  # before they run out of hands
        spread = f"from {min(ratios):.2f} to {max(ratios):.2f}"
        print(f"A press takes {median(ratios):.2f} × an ordinary one's CPU ({spread}). Target: 1.1")
        async with existing(url) as database:
            times = []
            for _ in range(TURNS):
                began = time.perf_counter()
                found = await database.read(partial(standings.read, guild=guild, number=1))
                times.append((time.perf_counter() - began) * 1000)
        print(f"Standings of {len(found.entrants):,} take {median(times):.0f} ms. Target: 50")


if __name__ == "__main__":
    with ExitStack() as stack:
        temporary = Path(stack.enter_context(TemporaryDirectory()))
        where = f"sqlite:///{temporary}/cutcard.db"
        if "--postgres" in sys.argv:
            where = stack.enter_context(Postgres(binaries(), durable=True)).new_database()
        asyncio.run(main(temporary, where))
