"""Kill the real bot with -9 under load, again and again, and check the casino after each restart.

    python -m tests.process.kills --kills 200 [--postgres] [--matches] [--seed N]

The crowd plays in a server, a group and a DM, and buys in the shop. The seed chooses when to kill.
The cards and the machine's timing differ from run to run. A wrong chip stops the run. Stale
pictures are counted, and make it fail at the end.
"""

import argparse
import asyncio
import contextlib
import random
import signal
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from bot.engine.money import CHIP
from bot.store import servers
from bot.store.connect import existing
from bot.store.places import PERSONAL
from tests.postgres import Postgres, binaries
from tests.process.crowd import PATIENCE, Crowd, cutcard_run, is_personal, manage, patient_discord
from tests.process.match_kills import MatchOrdeal
from tests.process.recovery import STALE, TWINS, check_recovery, count_stale, screens
from tests.process.shoppers import LOOKS, Shoppers
from tests.process.witness import Witness, cutcard, sql, verify

PARTIES = (1, 1, 1, 3, 5)
STARTING_CHIPS = 1_000_000
KILLS_PER_CASINO = 25  # each check reads all that was played, so an old casino is slow
MOMENTS = (
    "between a move's commit and its answer",
    "between a deal's commit and its first message",
    "before a new message's id is saved",
    "at any moment",
    "and again while recovering",
    "between a personal move's commit and its answer",
    "between a purchase's commit and its answer",
    "between paying for a role and giving it",
    "between giving a role and noting that",
)


class Ordeal:
    """A crowd at the tables of one bot. `tally` counts what the kills have met."""

    moments = MOMENTS

    def __init__(self, discord, bot, folder, seed, channels):
        self._discord, self._bot, self._folder = discord, bot, folder
        self._url = bot.env["DATABASE_URL"]
        self._random = random.Random(seed)
        self._channels = [discord.add_channel() for _ in range(channels)]
        chats = [discord.add_chat(with_bot=True), discord.add_chat()]
        crowds_luck = random.Random(f"crowd {seed}")
        self._crowd = Crowd(discord, self._channels + chats, PARTIES, crowds_luck)
        self._shoppers = Shoppers(discord, self._random, partial(sql, self._url))
        self._witness = Witness(discord, self._url)
        self.tally = Counter()

    async def warm_up(self):
        """Play until there has been one of each kind of round."""
        await manage(self._discord, self._channels[0], "settings", starting_chips=STARTING_CHIPS)
        rich = servers.Settings(starting_chips=STARTING_CHIPS * CHIP)
        async with existing(self._url) as database:  # personal play has no manager to say so
            await database.write(lambda tx: servers.save_settings(tx, PERSONAL, rich))
        await self._shoppers.stock()
        async with self._crowd.playing(), asyncio.timeout(PATIENCE):
            while not all(self._witness.tally[k] for k in ("shared rounds", "side bets", "splits")):
                await self._crowd.act(30)
                await self._witness.catch_up()

    async def kill(self, moment):
        async with self._crowd.playing():
            await self._crowd.act(self._random.randint(10, 60))
            await self._shoppers.buy()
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
        self.tally.update(await self._shoppers.check(STARTING_CHIPS))
        await self._check_wallets_are_apart()
        self.tally["tables"] = len(witness.tables)
        channels = sorted({channel for channel, _ in witness.tables})
        return await cutcard(self._url, "audit"), await verify(self._url, self._folder, channels)

    async def _check_wallets_are_apart(self):
        for channel, guild, rounds in await sql(
            self._url,
            "SELECT l.channel, p.guild, COUNT(*) FROM ledger l JOIN players p ON p.id = l.player"
            " WHERE l.reason = 'settle' GROUP BY l.channel, p.guild",
        ):
            place = self._discord.world.channels[channel]
            assert guild == (place.guild.id or PERSONAL), f"{channel} paid a wallet of {guild}"
            self.tally["personal hands"] += rounds * is_personal(place)

    async def _recover(self, before):
        """A press mends its own table, so count first. Every seventh time, press at once."""
        discord, witness = self._discord, self._witness
        if self.tally["kills"] % 7:
            self.tally.update(await count_stale(discord, witness))
        self.tally.update(await check_recovery(discord, witness, before))
        if not self.tally["kills"] % 7:
            self.tally.update(await count_stale(discord, witness))
        await self._shoppers.press_again()

    async def _strike(self, moment):
        def at_request(pattern, arrives=False):
            network = self._discord.network
            network.on_request(pattern, self._bot.kill, drop=True, after_effect=arrives)

        def at_answer(interaction, arrives=False):
            at_request(f"POST /interactions/{interaction.id}/*", arrives)

        def at_move(move):
            if is_personal(move.channel) == (moment == MOMENTS[5]):
                self._crowd.on_lone_move = lambda _: None
                at_answer(move)

        shoppers, choose = self._shoppers, self._random.choice
        if moment in (MOMENTS[0], MOMENTS[5]):
            self._crowd.on_lone_move = at_move
        elif moment == MOMENTS[6]:
            at_answer(await shoppers.buy(choose(LOOKS)))
        elif moment == MOMENTS[7]:
            buy = await shoppers.buy(choose([shoppers.good_role, shoppers.bad_role]))
            at_request(f"GET /guilds/*/members/{buy.user.id}")
        elif moment == MOMENTS[8]:
            buy = await shoppers.buy(shoppers.good_role)
            at_request(f"PUT /guilds/*/members/{buy.user.id}/roles/*", arrives=True)
        elif moment in MOMENTS[1:3]:
            newcomer = self._discord.add_user(f"N{self.tally['kills']}")
            play = newcomer.command(self._discord.add_channel(), "blackjack play", bet="100")
            at_answer(play, arrives=moment == MOMENTS[2])
        else:
            await asyncio.sleep(self._random.uniform(0, 0.05))
            await self._bot.kill()


@contextlib.asynccontextmanager
async def ordeal(url, folder, seed, channels, kind=Ordeal):
    async with patient_discord(seed=seed, jitter=0.01) as discord:
        bot = cutcard_run(discord, folder, url)
        trial = kind(discord, bot, folder, seed, channels)
        try:
            async with bot:
                await trial.warm_up()
                yield trial
        except Exception as error:
            error.add_note(f"Seed {seed}, after {trial.tally['kills']} kills. The bot's log ends:")
            error.add_note(bot.output[-4000:])
            raise


async def _run(url, folder, numbers, seed, kind):
    async with ordeal(url, folder, seed, 2, kind) as trial:
        for number in numbers:
            moment = kind.moments[number % len(kind.moments)]
            await trial.kill(moment)
            await trial.restart()
            print(f"{number + 1}: killed {moment}; recovered", flush=True)
        for verdict in await trial.conclude():
            print(verdict.strip())
        return trial.tally


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL")
    parser.add_argument("--matches", action="store_true", help="in place of tables and the shop")
    args = parser.parse_args()
    kind, tally = MatchOrdeal if args.matches else Ordeal, Counter()
    with (
        Postgres(binaries(), durable=True) if args.postgres else contextlib.nullcontext() as server
    ):
        for first in range(0, args.kills, KILLS_PER_CASINO):
            numbers = range(first, min(first + KILLS_PER_CASINO, args.kills))
            with tempfile.TemporaryDirectory(prefix="cutcard-kills-") as folder:
                url = server.new_database() if server else f"sqlite:///{folder}/cutcard.db"
                seed = f"{args.seed}.{first}"
                tally.update(asyncio.run(_run(url, Path(folder), numbers, seed, kind)))
    for name, count in tally.items():
        print(f"{count:>9,} {name}")
    if tally[STALE] + tally[TWINS]:
        raise SystemExit("Some pictures were left out of date.")


if __name__ == "__main__":
    main()
