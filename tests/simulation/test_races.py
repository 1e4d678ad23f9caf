"""Races that only long runs find, each set up directly."""

import asyncio
import itertools

import pytest

from bot.casino.parsing.stakes import TypedBet
from bot.casino.request import Request
from bot.engine import commands
from bot.engine.bets import Bet
from bot.engine.refusal import Stale
from bot.engine.rules import Rules
from bot.signals import Signal
from bot.store.database import unchanged
from cogs.table.logic import Seating
from tests.simulation.database import RealDatabase
from tests.simulation.virtual_time import VirtualLoop
from tests.unwatched import unwatched_casino


class Scene:
    """A casino, and its database, with writes that can hang or fail on cue."""

    def __init__(self, real, now):
        self._real, self._interactions = real, itertools.count(1)
        self.hangs, self.fails, self.reconnected = 0, False, Signal()
        self.casino = unwatched_casino(self, now)
        self.tables, self.seating = self.casino.tables, Seating(self.casino)
        self.casino.grader.watch_for_quiet = lambda: None  # grading would start processes

    def request(self, user):
        return Request(1, 10, None, user, "Ann", next(self._interactions))

    async def write(self, *work, **named):
        await asyncio.sleep(self.hangs)
        if self.fails:
            raise unchanged("is read-only", "on cue")
        return self._real.write(*work, **named)

    read_latest = write

    async def read(self, *work, **named):
        return self._real.read(*work, **named)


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
        scene.casino.deadlines.stop_all()
        await betting
        scene.fails = True
        await asyncio.sleep(60)
        scene.fails = False
        await asyncio.sleep(1500)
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


def test_a_timer_outlives_an_unexpected_error(play, monkeypatch, caplog):
    async def story(scene):
        await scene.seating.table(scene.request(7))
        await scene.seating.bet(scene.request(7), 1, TypedBet("10"))
        with monkeypatch.context() as patch:
            patch.setattr("bot.casino.tables.table_runner.decide", lambda *_: 1 / 0)
            await asyncio.sleep(100)
        await asyncio.sleep(1500)
        account = await scene.casino.bank.enter(scene.request(7))
        assert (account.staked, account.rounds) == (0, 1)

    play(story)
    began, ended = caplog.messages
    assert began == "The timer of table 1 in channel 10 failed: division by zero"
    assert ended.startswith("The timer of table 1 in channel 10 works again.")
