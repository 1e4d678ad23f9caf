"""Matches for the kill run: parties play for antes, and know only what their screens show."""

import asyncio
import contextlib
import random
import re
import signal
from collections import Counter
from functools import partial

from tests.process.crowd import MOVES, PATIENCE, manage
from tests.process.witness import cutcard, sql, verify

SIZES = 1, 2, 3  # of the parties. One who is alone plays the coach, and so for no ante
_AWAITED = re.compile(r"(\w+) [\d,.]+ · 👉|· (\w+)(?: 👈)?[^#]*?\n👉")
_STANDING = re.compile(r"^### \S+ (\w+) ([\d,.]+)$", re.MULTILINE)


class Party:
    def __init__(self, discord, size, luck):
        self.channel, self._luck = discord.add_channel(), luck
        first = len(discord.world.users)
        self.users = {f"P{first + n}": discord.add_user(f"P{first + n}") for n in range(size)}

    @property
    def message(self):
        return next((m for m in reversed(self.channel.messages) if m.buttons), None)

    @property
    def is_between_matches(self):
        return any(label.startswith("Rematch") for label in self.message.labels)

    def act(self):
        """Return the next press or command, or None while the bot has the move."""
        message, (host, *friends) = self.message, self.users.values()
        if not message:
            terms = {"ante": "10"} if friends else {}
            return host.command(self.channel, "blackjack match", hands=2, **terms)
        labels = message.labels
        if self.is_between_matches:
            return host.press(message, labels[0])
        if labels[0].startswith("Join"):
            if absent := [u for u in friends if f"🪑 **{u.name}**" not in message.text]:
                return absent[0].press(message, labels[0])
            return host.press(message, "Start" if "Start" in labels else "Coach")
        awaited = [self.users.get(a or b) for a, b in _AWAITED.findall(message.text)]
        choices = [label for label in labels if label.isdecimal() or label.startswith(MOVES)]
        if any(awaited) and choices:
            return self._luck.choice([*filter(None, awaited)]).press(
                message, self._luck.choice(choices)
            )
        return None


class MatchOrdeal:
    """Parties at one bot. `tally` counts what the kills have met."""

    moments = (
        "between a last hand's two pictures",
        "between a bet's commit and its answer",
        "before a new lobby's id is saved",
        "at any moment",
    )

    def __init__(self, discord, bot, folder, seed, channels):
        self._discord, self._bot, self._folder = discord, bot, folder
        self._url, self._luck = bot.env["DATABASE_URL"], random.Random(seed)
        self._parties = [Party(discord, size, self._luck) for size in SIZES * channels]
        self._sql = partial(sql, self._url)
        self._on_action = lambda action: None
        self.tally = Counter()

    async def warm_up(self):
        await manage(self._discord, self._parties[0].channel, "settings", starting_chips=1_000_000)

    async def kill(self, moment):
        network, goal = self._discord.network, self.tally["presses"] + self._luck.randint(5, 40)

        def at_answer(action, wanted, arrives):
            if wanted in repr(action):
                self._on_action = lambda action: None
                pattern = f"POST /interactions/{action.id}/*"
                network.on_request(pattern, self._bot.kill, drop=True, after_effect=arrives)

        def is_in_suspense():
            return any("The dealer plays" in p.message.text for p in self._parties if p.message)

        async with self._playing(lambda party: True):
            await self._discord.until(lambda: self.tally["presses"] >= goal, PATIENCE)
            if moment == self.moments[0]:
                await self._discord.until(is_in_suspense, PATIENCE)
                await self._bot.kill()
            elif moment == self.moments[1]:
                self._on_action = lambda action: at_answer(action, "m-50", arrives=False)
            elif moment == self.moments[2]:
                self._on_action = lambda action: at_answer(action, "m-rematch", arrives=True)
            else:
                await self._bot.kill()
            assert await self._bot.wait(PATIENCE) == -signal.SIGKILL, self._bot.output
        self.tally["kills"] += 1

    async def restart(self):
        """Every match can be finished from the screens, and each result shown is the one saved."""
        await self._bot.start()
        async with (
            self._playing(lambda party: not party.is_between_matches),
            asyncio.timeout(PATIENCE),
        ):
            while not all(p.is_between_matches for p in self._parties) or await self._unfinished():  # noqa: ASYNC110
                await asyncio.sleep(0.2)
        await self._compare()
        assert self._discord.violations == []
        assert "Traceback" not in self._bot.output, self._bot.output

    async def conclude(self):
        channels = [party.channel.id for party in self._parties]
        return await cutcard(self._url, "audit"), await verify(self._url, self._folder, channels)

    @contextlib.asynccontextmanager
    async def _playing(self, goes_on):
        async def play(party):
            while True:
                await asyncio.sleep(self._luck.uniform(0.02, 0.06))
                if (not party.message or goes_on(party)) and (action := party.act()):
                    self._on_action(action)
                    await action
                    self.tally["presses"] += 1

        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(play(party)) for party in self._parties]
            yield
            for task in tasks:
                task.cancel()

    async def _unfinished(self):
        return await self._sql("SELECT id FROM matches WHERE ended_at IS NULL")

    async def _compare(self):
        saved = {}
        for number, name, chips in await self._sql(
            "SELECT s.match_id, p.name, s.chips FROM match_seats s"
            " JOIN players p ON p.id = s.player WHERE s.place > 0"
        ):
            saved.setdefault(number, {})[name] = chips
        shown = {}
        for message in (m for party in self._parties for m in party.channel.messages):
            if "🏆" in message.text:
                number = int(message.buttons[0].custom_id.split(":")[2]) - 1_000_000
                stacks = _STANDING.findall(message.text)
                shown[number] = {n: round(float(c.replace(",", "")) * 100) for n, c in stacks}
        assert shown == saved
        pots = await self._sql("SELECT COUNT(DISTINCT round) FROM ledger WHERE reason = 'pot'")
        self.tally["matches"], self.tally["pots paid"] = len(saved), pots[0][0]
