"""Kill the real bot with -9 under load, again and again, and check the casino after each restart.

    python -m tests.process.kills --kills 200 [--postgres] [--matches] [--seed N]

The seed chooses when to kill. The cards and the machine's timing differ from run to run. A wrong
chip stops the run. Stale pictures are counted, and make it fail at the end.
"""

import argparse
import asyncio
import contextlib
import random
import signal
import tempfile
from collections import Counter
from pathlib import Path

from tests.postgres import Postgres, binaries
from tests.process.crowd import PATIENCE, Crowd, cutcard_run, manage, patient_discord
from tests.process.match_kills import MatchOrdeal
from tests.process.recovery import STALE, TWINS, check_recovery, count_stale, screens
from tests.process.witness import Witness, cutcard, verify

PARTIES = (1, 1, 1, 3, 5)
MOMENTS = (
    "between a move's commit and its answer",
    "between a deal's commit and its first message",
    "before a new message's id is saved",
    "at any moment",
    "and again while recovering",
)


class Ordeal:
    """A crowd at the tables of one bot. `tally` counts what the kills have met."""

    moments = MOMENTS

    def __init__(self, discord, bot, folder, seed, channels):
        self._discord, self._bot, self._folder = discord, bot, folder
        self._url = bot.env["DATABASE_URL"]
        self._random = random.Random(seed)
        self._channels = [discord.add_channel() for _ in range(channels)]
        self._crowd = Crowd(discord, self._channels, PARTIES, random.Random(f"crowd {seed}"))
        self._witness = Witness(discord, self._url)
        self.tally = Counter()

    async def warm_up(self):
        """Play until there has been one of each kind of round."""
        await manage(self._discord, self._channels[0], "settings", starting_chips=1_000_000)
        async with self._crowd.playing(), asyncio.timeout(PATIENCE):
            while not all(self._witness.tally[k] for k in ("shared rounds", "side bets", "splits")):
                await self._crowd.act(30)
                await self._witness.catch_up()

    async def kill(self, moment):
        async with self._crowd.playing():
            await self._crowd.act(self._random.randint(30, 120))
            await self._strike(moment)
            assert await self._bot.wait(PATIENCE) == -signal.SIGKILL, self._bot.output
        self.tally["kills"] += 1
        if moment == "and again while recovering":
            await self._bot.start()
            await asyncio.sleep(self._random.uniform(0, 0.1))
            assert await self._bot.kill() == -signal.SIGKILL, self._bot.output
            self.tally["further kills while recovering"] += 1

    async def restart(self):
        before = screens(self._discord)
        await self._bot.start()
        await asyncio.gather(self._recover(before), cutcard(self._url, "audit"))
        assert self._discord.violations == []
        assert "Traceback" not in self._bot.output, self._bot.output

    async def conclude(self):
        """Check everything afresh from the first event. Return the commands' verdicts."""
        witness = Witness(self._discord, self._url)
        await witness.compare()
        self.tally.update(witness.tally)
        self.tally["tables"] = len(witness.tables)
        channels = sorted({channel for channel, _ in witness.tables})
        return await cutcard(self._url, "audit"), await verify(self._url, self._folder, channels)

    async def _recover(self, before):
        """A press mends its own table, so count first. Every seventh time, press at once."""
        discord, witness = self._discord, self._witness
        if self.tally["kills"] % 7:
            self.tally.update(await count_stale(discord, witness))
        self.tally.update(await check_recovery(discord, witness, before))
        if not self.tally["kills"] % 7:
            self.tally.update(await count_stale(discord, witness))

    async def _strike(self, moment):
        def at_answer(interaction, arrives=False):
            self._crowd.on_lone_move = lambda _: None
            pattern = f"POST /interactions/{interaction.id}/*"
            self._discord.network.on_request(
                pattern, self._bot.kill, drop=True, after_effect=arrives
            )

        if moment == MOMENTS[0]:
            self._crowd.on_lone_move = at_answer
        elif moment in MOMENTS[1:3]:
            newcomer = self._discord.add_user(f"N{self.tally['kills']}")
            play = newcomer.command(self._discord.add_channel(), "blackjack play", bet="100")
            at_answer(play, arrives=moment == MOMENTS[2])
        else:
            await asyncio.sleep(self._random.uniform(0, 0.05))
            await self._bot.kill()


@contextlib.asynccontextmanager
async def ordeal(url, folder, seed, channels, kind=Ordeal):
    async with (
        patient_discord(seed=seed, jitter=0.01) as discord,
        cutcard_run(discord, folder, url) as bot,
    ):
        trial = kind(discord, bot, folder, seed, channels)
        try:
            await trial.warm_up()
            yield trial
        except Exception as error:
            error.add_note(f"Seed {seed}, after {trial.tally['kills']} kills. The bot's log ends:")
            error.add_note(bot.output[-4000:])
            raise


async def _run(url, folder, kills, seed, kind):
    async with ordeal(url, folder, seed, 4, kind) as trial:
        for number in range(kills):
            moment = kind.moments[number % len(kind.moments)]
            await trial.kill(moment)
            await trial.restart()
            print(f"{number + 1}: killed {moment}; recovered", flush=True)
        for verdict in await trial.conclude():
            print(verdict.strip())
        for name, count in trial.tally.items():
            print(f"{count:>9,} {name}")
        return trial.tally[STALE] + trial.tally[TWINS]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL")
    parser.add_argument("--matches", action="store_true", help="in place of ordinary tables")
    args = parser.parse_args()
    kind = MatchOrdeal if args.matches else Ordeal
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cutcard-kills-")))
        url = f"sqlite:///{folder / 'cutcard.db'}"
        if args.postgres:
            url = stack.enter_context(Postgres(binaries(), durable=True)).new_database()
        if asyncio.run(_run(url, folder, args.kills, args.seed, kind)):
            raise SystemExit("Some pictures were left out of date.")


if __name__ == "__main__":
    main()
