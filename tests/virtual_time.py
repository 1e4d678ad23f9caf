"""A clock that skips waiting and hardly counts work, for tests that run in one process.

The bot keeps its real deadlines and the fake keeps Discord's. Yet a wait of a minute takes under a
second, and a busy machine makes nobody miss a deadline.

Time is skipped only while the event loop has nothing to do and waits for no thread or database. It
cannot tell whether any other program is about to answer, so tests with a bot process or a browser
must use the real clock.
"""

import asyncio
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import wraps

import aiosqlite
import discord
import pytest

from bot.store.backends.postgres import Postgres

_PACE = 0.02  # of real time. Not 0, so that even work which hangs meets its time limit.
_LONGEST_SKIP = 0.1
_SHORT_SKIP = 0.01  # before any longer one, the system gets a moment to deliver what was sent
_MOMENT = 0.001
_WAITS_FOR_OTHERS = {
    aiosqlite.Connection: ("_connect", "_execute", "close"),
    Postgres: ("connect", "_transact", "_connected", "close"),
}


class _Clock:
    def __init__(self, loop):
        self._real, self._began = time.monotonic, time.monotonic()
        self._select, self._run_in_executor = loop._selector.select, loop.run_in_executor
        self._skipped = 0.0
        self._waits = 0

    def starting_at(self, start):
        return lambda: start + self._skipped + (self._real() - self._began) * _PACE

    def skip(self, seconds):
        """Let time pass at once, as if the processor had been busy."""
        self._skipped += seconds

    def select(self, until_timer):
        """Stand in for the event loop's wait, which ends at the next timer or with any input."""
        if not until_timer:
            return self._select(until_timer)
        if self._waits:
            return self._select(until_timer / _PACE)
        if not (events := self._select(_MOMENT if until_timer > _SHORT_SKIP else 0)):
            self._skipped += min(until_timer, _LONGEST_SKIP)
        return events

    def run_in_executor(self, *job):
        self._waits += 1
        future = self._run_in_executor(*job)
        future.add_done_callback(self._end_wait)
        return future

    def waiting_for(self, method):
        @wraps(method)
        async def wait(*arguments, **options):
            self._waits += 1
            try:
                return await method(*arguments, **options)
            finally:
                self._end_wait()

        return wait

    def _end_wait(self, _future=None):
        self._waits -= 1


@contextmanager
def _driving_the_loop():
    loop = asyncio.get_running_loop()
    clock = _Clock(loop)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop._selector, "select", clock.select)
        patch.setattr(loop, "run_in_executor", clock.run_in_executor)
        for kind, names in _WAITS_FOR_OTHERS.items():
            for name in names:
                patch.setattr(kind, name, clock.waiting_for(getattr(kind, name)))
        yield clock, patch


@contextmanager
def virtual_time():
    """Put the running event loop, the `time` module and discord.py on that clock."""
    with _driving_the_loop() as (clock, patch):
        for name in ("monotonic", "perf_counter", "time"):
            read = clock.starting_at(getattr(time, name)())
            patch.setattr(time, name, read)
            patch.setattr(time, f"{name}_ns", lambda read=read: int(read() * 1e9))
        patch.setattr(discord.utils, "utcnow", lambda: datetime.fromtimestamp(time.time(), UTC))
        yield clock


@contextmanager
def virtual_time_for_simcord():
    """SimCord has a clock for the bot. This one times its wait for the bot, and short timers."""
    with _driving_the_loop() as (clock, patch):
        read = clock.starting_at(time.monotonic())
        patch.setattr(time, "monotonic", read)
        patch.setattr("simcord._dpy_internals._REAL_MONOTONIC", read)
        yield
