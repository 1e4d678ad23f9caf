"""Timed work and stored jobs, on a virtual clock."""

import asyncio
from functools import partial

import pytest

from bot.casino.clock import Clock
from bot.casino.scheduler import NotYet, Scheduler
from bot.signals import Signal
from bot.store import jobs
from bot.store.database import Unavailable
from bot.store.jobs import Job
from tests.simulation.database import RealDatabase
from tests.simulation.virtual_time import VirtualLoop
from tests.unwatched import unwatched_casino

KEY = ("Test work",)


def run(scene):
    """Run `scene(scheduler, note)`, and return the seconds at which `note` was called."""
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        now, calls = runner.get_loop().now, []
        start = now()

        async def note(error=None, takes=0):
            calls.append(round((now() - start) / 1000))
            await asyncio.sleep(takes)
            if error:
                raise error

        async def whole():
            clock = Clock(now)
            await scene(Scheduler(clock), note)
            await asyncio.sleep(1500)
            await clock.stop()

        runner.run(whole())
    return calls


def test_a_key_has_one_piece_of_work_waiting():
    async def scene(scheduler, note):
        scheduler.after(5, KEY, note)
        scheduler.after(20, KEY, note)
        scheduler.within(30, KEY, note)
        scheduler.within(10, KEY, note)
        scheduler.after(1, ("Other work",), note)
        scheduler.cancel(("Other work",))

    assert run(scene) == [10]


def test_work_that_comes_due_during_its_last_run_follows_it():
    async def scene(scheduler, note):
        scheduler.after(0, KEY, partial(note, takes=8))
        await asyncio.sleep(1)
        scheduler.after(1, KEY, note)

    assert run(scene) == [0, 8]


@pytest.mark.parametrize(
    ("error", "first_calls"),
    [(NotYet(), [0, 2, 12, 72, 312, 792, 1272]), (Unavailable("", ""), list(range(0, 70, 10)))],
)
def test_failed_work_is_tried_again(error, first_calls):
    async def scene(scheduler, note):
        scheduler.after(0, KEY, partial(note, error))

    assert run(scene)[:7] == first_calls


@pytest.mark.parametrize(("slowly", "calls"), [(False, [2, 12, 72, 312, 792]), (True, [240, 720])])
def test_retries_end(slowly, calls):
    async def scene(scheduler, note):
        async def work():
            await note()
            scheduler.retry(KEY, work, slowly)

        scheduler.retry(KEY, work, slowly)

    assert run(scene) == calls


def test_requests_take_turns():
    async def scene(scheduler, note):
        for number in range(132):
            scheduler.in_turn(("Redrawing", number), note)

    calls = run(scene)
    assert (calls[11], calls[-1], len(calls)) == (0, 10, 132)


class Direct:
    def __init__(self, real):
        self._real, self.reconnected = real, Signal()

    async def read(self, *work, **named):
        return self._real.read(*work, **named)

    async def write(self, *work, **named):
        return self._real.write(*work, **named)


def test_a_job_outlasts_a_kill_is_done_once_and_is_given_up_after_a_day(database_url):
    async def scene(database, now):
        done, dropped = [], []

        async def handle(job):
            if job.facts["fails"]:
                raise NotYet
            done.append(job.subject)

        async def give_up(job):
            dropped.append(job.subject)

        for subject in (1, 2):
            job = Job(7, "test", subject, now() + 60_000, {"fails": subject == 2})
            await database.write(partial(jobs.add, job=job))
        for seconds, expected in (30, ([], [])), (80_000, ([1], [])), (90_000, ([1], [2])):
            casino = unwatched_casino(database, now)
            casino.stored_work.handle("test", handle, give_up)
            casino.stored_work.look()
            await asyncio.sleep(seconds)
            await casino.clock.stop()
            assert (done, dropped) == expected
        assert await database.read(jobs.waiting) == []

    with RealDatabase(database_url) as real, asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(scene(Direct(real), runner.get_loop().now))
