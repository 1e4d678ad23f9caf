"""One seed's run: a casino, its crowd, and everything that goes wrong around them."""

import asyncio
import logging
from collections import Counter, deque
from random import Random
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.clock import Clock
from bot.casino.shards import Shards
from bot.casino.tables.deadlines import timer_of
from bot.casino.tables.live_table import LiveTable
from bot.casino.unseen_changes import UnseenChanges
from bot.engine.fairness import Chance
from bot.engine.refusal import Refusal, Stale
from bot.store.audit import audit
from bot.store.commits import Broke
from bot.store.database import Unavailable
from bot.store.interactions import Redelivered
from cogs.shop.cog.bought_roles import BoughtRoles
from tests.simulation.audience import Audience, Screens
from tests.simulation.books import Books
from tests.simulation.crowd import Crowd
from tests.simulation.database import Connection, RealDatabase
from tests.simulation.failure import Failure, require
from tests.simulation.shop import Shop
from tests.simulation.virtual_time import VirtualLoop

_AUDIT_EVERY = 1000
_RECOVERY_MS = 13_000  # one retry, and the sweep
_PAUSES = {0: 45, 0.002: 15, 0.02: 12, 0.3: 16, 3: 8, 20: 2.5, 100: 0.6, 1000: 0.3, 100_000: 0.15}


class Outcome(NamedTuple):
    digest: str
    counts: Counter


def simulate(seed, steps, url, enough=lambda world: False, kind=None):
    """Run a seed on an empty database. Raise Failure, saying how to repeat it, if a check fails."""
    with RealDatabase(url) as real, asyncio.Runner(loop_factory=VirtualLoop) as runner:
        world = (kind or World)(seed, real, runner.get_loop().now)
        errors = logging.Handler(logging.ERROR)
        errors.addFilter(lambda record: not record.getMessage().endswith("failed: simulated"))
        errors.emit = lambda record: world.fail(
            record.exc_info[1] if record.exc_info else Failure(record.getMessage())
        )
        logging.getLogger("bot").addHandler(errors)
        try:
            with world.shop.in_place_of_discord():
                runner.run(world.run(steps, enough))
        except Exception as error:
            option = "" if url.startswith("sqlite") else " --postgres"
            option += world.option
            raise Failure(
                f"Seed {seed} failed at step {world.step}: {type(error).__name__}: {error}\n"
                f"Repeat it: python -m tests.simulation --seed {seed} --steps {world.step}{option}"
            ) from error
        finally:
            logging.getLogger("bot").removeHandler(errors)
    return Outcome(world.books.digest.hexdigest(), +world.counts)


class World:
    option = ""  # that chooses this world on the command line

    def __init__(self, seed, real, now):
        self.random, self.real, self.now = Random(seed), real, now
        secrets = Random(f"secrets {seed}")
        self._chance = Chance(new_secret=lambda: secrets.randbytes(32))
        self.counts = Counter()
        self.shop = Shop(self)
        self.books, self.screens = Books(now, self.counts, self.shop), Screens()
        self._crowd = Crowd(self)
        self.step = self.failure_rate = self.outage_until = self._troubled = 0
        self._stalls = 0
        self._failure = None
        self._recent = deque(maxlen=20)
        self._deliveries = {}  # as a set would do, but in order

    async def run(self, steps, enough):
        self._start()
        try:
            for self.step in range(1, steps + 1):
                await self._mishap()
                self._press()
                await self._pause()
                self._check()
                if self.step % _AUDIT_EVERY == 0:
                    self._audit()
                if enough(self):
                    break
            await self._wind_down()
        finally:
            await self._kill()

    def fail(self, error):
        """Keep an error for the next check, because the casino would swallow it."""
        self._failure = self._failure or error

    def guard(self, check, *arguments):
        try:
            check(*arguments)
        except Exception as error:
            self.fail(error)

    def trouble(self, kind, seconds=0):
        self.counts[kind] += 1
        self._troubled = max(self._troubled, self.now() + round(seconds * 1000))

    def latency(self):
        if self._stalls and self.random.random() < 0.1:
            self._stalls -= 1
            seconds = self.random.choice((5, 5, 60, 700))
            self.trouble("stall", seconds)
            return seconds
        return self.random.choice((0, 0, 0.001, 0.002, 0.005, 0.02))

    def _start(self):
        self._connection = Connection(self)
        self._audience = Audience(self, self._connection)
        parts = self._connection, Clock(self.now), self._chance, Shards(), self._audience
        self.casino = Casino(*parts)
        self.casino.grader.watch_for_quiet = lambda: None  # grading would start processes
        self.books.started = self.now()
        self._add_features()
        self.casino.open()

    def _add_features(self):
        """Make the features that keep something in memory, or have stored jobs."""
        self.bought_roles = BoughtRoles(None, self.casino)

    async def _kill(self):
        await self._connection.close()
        for task in self._deliveries:
            task.cancel()
        await self.casino.clock.stop()
        await asyncio.gather(*self._deliveries, return_exceptions=True)
        self.books.in_flight.clear()

    async def _mishap(self):
        random, screens, roll = self.random, self.screens, self.random.random() * 1000
        if roll < 6:
            self.counts["restart with work in flight"] += bool(self.books.in_flight)
            await self._kill()
            await asyncio.sleep(random.choice((0, 2, 30, 4000)))
            self.trouble("restart")
            self._start()
        elif roll < 20:
            self.failure_rate = random.choice((0, 0, 0, 0, 0, 0.01, 0.03, 0.2))
        elif roll < 23:
            self.outage_until = self.now() + (outage := random.choice((100, 5_000, 700_000)))
            self._connection.dropped |= random.random() < 0.5
            self.counts["outage"] += 1
            await asyncio.sleep(max(outage / 1000 - 10, 0))
        elif roll < 27:
            self._connection.dropped = True
        elif roll < 30:
            self._stalls += 1
        elif roll < 55 and screens.pictures:
            mishap = screens.hidden if roll < 38 else screens.deleted
            mishap.add(random.choice(list(screens.pictures)))
        elif roll < 75 and screens.hidden:
            screens.hidden.remove(random.choice(sorted(screens.hidden)))
        elif roll > 995:
            await self._blackout()

    async def _blackout(self):
        """Show no table with stakes for longer than a pause lasts."""
        staked = [live for live in self.casino.tables.memory if live.state.deadline]
        for live in staked:
            self.screens.hidden.add(live.address)
            if not live.state.live:  # a round's own timer must find out
                self.casino.tables.redraw(live)
        await asyncio.sleep(1000)
        self.screens.hidden -= {live.address for live in staked}

    def _press(self):
        roll = self.random.random()
        # Discord gives up on an interaction long before the store forgets it.
        recent = [press for press in self._recent if self.now() - press.at < 900_000]
        if roll < 0.04 and recent:
            self._deliver(self.random.choice(recent))
            return
        press = self._crowd.press()
        self._recent.append(press)
        if roll < 0.12:
            self.counts["double click"] += 1
            self._deliver(self._crowd.twin(press))
        elif roll < 0.15:
            self._deliver(press)
        self._deliver(press)

    def _deliver(self, press):
        press.deliveries += 1
        self.books.in_flight.append(press)
        task = asyncio.create_task(self._answer(press))
        self._deliveries[task] = None
        task.add_done_callback(self._deliveries.pop)

    async def _answer(self, press):
        try:
            try:
                result = await press.call(self.casino, press.request)
            except (Refusal, Unavailable) as refusal:
                self._refused(press, refusal)
                result = (
                    self._table_of(press) if isinstance(refusal, Stale | UnseenChanges) else None
                )
                if isinstance(refusal, UnseenChanges):
                    await refusal.note_told(self.casino.database, self.now())
            else:
                self._acknowledged(press, result)
            self.books.in_flight.remove(press)
            if isinstance(result, LiveTable):
                await self._audience.answer(result)
        except Exception as error:
            self.fail(error)

    def _table_of(self, press):
        here = self.casino.tables.memory.places.get(press.request.place)
        return here and here.tables.get(press.table)

    def _acknowledged(self, press, result):
        self.counts[f"accepted {press.kind}"] += 1
        if press.kind != "table":  # which may only show one
            require(press.saved, "an acknowledged press is saved", press)
            require(not press.acknowledged, "each press counts once", press)
        if press.kind in ("daily", "give", "grant", "take"):
            told = result[1].due if press.kind == "daily" else result[0]
            require(told == press.amount, "the answer matches the ledger", press, result)
        press.acknowledged = True

    def _refused(self, press, refusal):
        self.counts[f"refused {type(refusal).__name__}"] += 1
        self.books.digest.update(f"{press.request.interaction} {refusal}".encode())
        unsure = isinstance(refusal, Unavailable) and "nothing was changed" not in str(refusal)
        if press.deliveries == 1 and not unsure:
            require(not press.saved, "a refused press changes nothing", press, refusal)
        if press.legal and not isinstance(refusal, Unavailable | Broke | Redelivered):
            newest = self.books.tables[press.request.channel, press.table].version == press.version
            require(not newest, "a legal move on the newest picture counts", press, refusal)

    async def _pause(self):
        deadlines = [table.deadline for table in self.books.tables.values() if table.deadline]
        wait = min(deadlines, default=0) - self.now()
        if 0 < wait < 60_000 and self.random.random() < 0.02:
            self.counts["press at a deadline"] += 1
            await asyncio.sleep((wait + self.random.randint(-20, 20)) / 1000)
            return
        (longest,) = self.random.choices(list(_PAUSES), list(_PAUSES.values()))
        rooms, seconds = self.casino.tables.memory.places, longest * self.random.random()
        before = len(rooms)
        if seconds > 15:  # a restart would hide a lost timer, so look while the wait is young
            await asyncio.sleep(15)
            self._check()
        await asyncio.sleep(seconds - 15 if seconds > 15 else seconds)
        self.counts["room left memory"] += len(rooms) < before

    def _check(self):
        if self._failure:
            raise self._failure
        self.shop.check_owed_roles(may_wait=True)
        if self.now() < self._troubled + _RECOVERY_MS:
            return
        in_memory = {live.address[1:]: live for live in self.casino.tables.memory}
        for key, table in self.books.tables.items():
            if table.deadline:
                live = in_memory.get(key)
                require(live and self._has_timer(live), "a table with stakes has a timer", key)
                late = self.now() - max(table.deadline, self._troubled)
                require(late < 2 * _RECOVERY_MS, "a table acts on its deadline", key, late)
        if not self.books.in_flight:
            self._check_names()

    def _has_timer(self, live):
        return live.lock.locked() or timer_of(live.address) in self.casino.scheduler

    def _check_names(self):
        for room in self.casino.tables.memory.places.values():
            for live in room.tables.values():
                for number, player in live.players.items() if live.loaded else ():
                    known = self.books.players.get((room.place.guild, player.user)) == number
                    known = known or not player.user or self._connection.dropped
                    require(known, "no table names an erased player", live.address, number)

    def _audit(self):
        problems = self.real.read(audit).problems
        require(not problems, "the audit is clean", *problems)
        self.counts["audit"] += 1

    async def _wind_down(self):
        self.failure_rate = self._stalls = 0
        await asyncio.sleep(6 * 3600)
        self._check()
        stuck = [key for key, table in self.books.tables.items() if table.stakes]
        require(not stuck, "every table settles by itself", stuck)
        require(not self.books.in_flight, "every press is answered", self.books.in_flight)
        left = self.casino.tables.memory.places
        require(not left, "idle tables leave memory", *left)
        self.shop.check_owed_roles(may_wait=False)
        self._audit()
