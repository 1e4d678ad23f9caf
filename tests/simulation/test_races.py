"""Races that only long runs find, each set up directly."""

import asyncio
import itertools

import pytest

from bot.casino.casino import Casino
from bot.casino.clock import Clock
from bot.casino.request import Person, Request
from bot.casino.seating import TypedBet
from bot.engine import commands
from bot.engine.bets import Bet
from bot.engine.fairness import Chance
from bot.engine.refusal import Stale
from bot.engine.rules import Rules
from bot.store.database import unchanged
from tests.simulation.database import RealDatabase
from tests.simulation.virtual_time import VirtualLoop


class Scene:
    """A casino, and its database and audience, with writes that can hang or fail on cue."""

    def __init__(self, real, now):
        self._real, self._interactions = real, itertools.count(1)
        self.hangs, self.fails = 0, False
        self.casino = Casino(self, Clock(now), Chance(), lambda guild: True)
        self.tables, self.seating = self.casino.tables, self.casino.seating
        self.tables.audience, self.tables.on_step = self, lambda: None

    def request(self, user):
        return Request(1, 10, None, Person(user, "Ann"), next(self._interactions))

    async def write(self, work):
        await asyncio.sleep(self.hangs)
        if self.fails:
            raise unchanged("is read-only", "on cue")
        return self._real.write(work)

    async def read(self, work):
        return self._real.read(work)

    def redraw(self, live):
        pass

    async def can_see(self, live):
        return True


@pytest.fixture
def play(tmp_path):
    with (
        RealDatabase(f"sqlite:///{tmp_path / 'cutcard.db'}") as real,
        asyncio.Runner(loop_factory=VirtualLoop) as runner,
    ):
        yield lambda story: runner.run(story(Scene(real, runner.get_loop().now)))


def test_a_table_stays_in_memory_while_it_loads(play):
    async def story(scene):
        scene.hangs = 700
        live = await scene.tables.get(1, 10, 1)
        assert await scene.tables.get(1, 10, 1) is live

    play(story)


def test_a_table_that_left_memory_cannot_run_beside_its_successor(play):
    async def story(scene):
        old = await scene.seating.table(scene.request(7))
        await asyncio.sleep(700)
        assert await scene.tables.get(1, 10, 1) is not old
        with pytest.raises(Stale):
            await scene.tables.apply(old, commands.PlaceBet(Bet(1, 1000), Rules()))

    play(story)


def test_a_timer_outlives_a_failed_load(play):
    async def story(scene):
        live = await scene.seating.table(scene.request(7))
        betting = asyncio.create_task(scene.seating.bet(scene.request(7), 1, TypedBet("10")))
        while not live.lock.locked():  # noqa: ASYNC110
            await asyncio.sleep(0)
        scene.tables.doubt_all()
        await betting
        scene.fails = True
        await asyncio.sleep(60)
        scene.fails = False
        await asyncio.sleep(600)
        account = await scene.casino.bank.enter(scene.request(7))
        assert (account.staked, account.rounds) == (0, 1)

    play(story)


def test_freeing_an_idle_seat_spares_a_bet_that_is_ahead_in_the_queue(play):
    async def story(scene):
        live = await scene.seating.table(scene.request(7))
        bet = Bet(live.player_of(7), 1000)
        await scene.tables.get(1, 10, 2)
        scene.hangs = 1
        betting = asyncio.create_task(scene.seating.bet(scene.request(7), 2, TypedBet("10")))
        await asyncio.sleep(1.5)  # that bet's commit is now on its way
        await scene.tables.apply(live, commands.PlaceBet(bet, Rules()))
        await betting
        assert live.state.bets == (bet,)

    play(story)
