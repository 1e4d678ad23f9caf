"""Processes for the coach's sums and for pictures, so that no table ever waits for them."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing.process import BaseProcess
from typing import ParamSpec, TypeVar

from bot.casino.clock import Clock, Timer
from bot.engine.refusal import Refusal
from bot.store.faults import Fault, FaultLog
from bot.words import msg

P = ParamSpec("P")
T = TypeVar("T")

_IDLE_SECONDS = 900
_WHAT = "The coach's worker process"


class Worker:
    """One process with a short queue. It starts on first use and ends when long idle."""

    def __init__(self, clock: Clock, most_waiting: int, niceness: int) -> None:
        self._clock = clock
        self._most_waiting = most_waiting
        self._niceness = niceness
        self._waiting = 0
        self._pool: ProcessPoolExecutor | None = None
        self._processes: set[BaseProcess] = set()
        self._stopped = False
        self._faults = FaultLog()
        self._idle: Timer | None = None

    def check_free(self) -> None:
        if self._stopped:
            raise Refusal("The bot is restarting. Ask again in a moment.")
        if self._waiting >= self._most_waiting:
            raise Refusal("The coach is busy with other players. Ask again in a few seconds.")

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        self.check_free()
        loop = asyncio.get_running_loop()
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(1, context, _settle_in, (self._niceness,))
            others = multiprocessing.active_children()
            self._pool.submit(int)  # the first job starts the process
            self._processes = set(multiprocessing.active_children()).difference(others)
        pool = self._pool
        self._waiting += 1
        try:
            result = await loop.run_in_executor(pool, partial(job, *args, **kwargs))
        except BrokenProcessPool as error:
            if self._pool is pool:
                self._end()
            if not self._stopped:
                self._faults.failed(_WHAT, error)
            raise Fault(msg("The coach was interrupted. Ask again."), error) from None
        else:
            self._faults.worked(_WHAT)
            return result
        finally:
            self._waiting -= 1
            if self._idle:
                self._idle.cancel()
            self._idle = self._clock.later(_IDLE_SECONDS, self._rest)

    def stop(self) -> None:
        """End the process for good, even in the middle of a job."""
        self._stopped = True
        self._end()

    def _end(self) -> None:
        while self._processes:
            self._processes.pop().kill()
        if self._pool:
            self._pool.shutdown(wait=False)
        self._pool = None

    async def _rest(self) -> None:
        if not self._waiting:
            self._end()


def _settle_in(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the bot, which stops us
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts a thread for each core
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
