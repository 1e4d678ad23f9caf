"""Processes for the coach's calculations and for pictures, so that no table ever waits for them."""

import asyncio
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import nullcontext, suppress
from typing import IO, Any, ParamSpec, TypeVar, cast
from weakref import WeakSet

from cachetools import LRUCache

from bot.casino.clock import Clock, Timer
from bot.engine import Refusal
from bot.store import Fault, FaultLog
from bot.words import msg

P = ParamSpec("P")
T = TypeVar("T")

_IDLE_SECONDS = 900
_RESULTS_KEPT = 128
_SECONDS_APART = 0.01  # longer than one asker's answer takes
_PROCESS_IN_LOG = "The coach's worker process"


class Worker:
    """One process with a queue. It starts on first use and ends when long idle.

    A process that dies, or takes more than `seconds` over a job, is replaced. Only that job fails.
    A job that has waited `patience` seconds for its turn is refused.
    """

    def __init__(
        self, clock: Clock, most_waiting: int, niceness: int, seconds: float, patience: float = 30
    ) -> None:
        self._clock = clock
        self._most_waiting = most_waiting
        self._patience = patience
        self._niceness = niceness
        self._seconds = seconds
        self._last_job_overran = False
        self._waiting = 0
        self._lock = asyncio.Lock()
        # Jobs for one asker line up here first, so a shared job waits for at most two of them.
        self._own_jobs = asyncio.Lock()
        self._going_on = asyncio.Lock()
        self._shared_tasks = WeakSet[asyncio.Task[Any]]()
        self._process: _Process | None = None
        self._stopped = False
        self._faults = FaultLog()
        self._idle_timer: Timer | None = None
        self._shared = LRUCache[Hashable, asyncio.Task[Any]](_RESULTS_KEPT)

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Return a job's result. Raise a Refusal if the worker is busy, or a Fault if it fails."""
        await self._wait_for_turn()
        try:
            outcome, value = await self._ask(pickle.dumps((job, args, kwargs)))
        finally:
            self._lock.release()
            if self._idle_timer:
                self._idle_timer.cancel()
            self._idle_timer = self._clock.later(_IDLE_SECONDS, self._end_if_idle)
        what = f"The job {getattr(job, '__name__', type(job).__name__)}"
        if outcome == "failed":
            self._faults.failed(what, value)
            raise Fault(
                msg("The coach could not work that out. The bot's host can see why in the log."),
                value,
            )
        self._faults.worked(what)
        if outcome == "refused":
            raise Refusal(value)
        return cast(T, value)

    async def shared(self, job: Callable[..., T], *args: Hashable) -> T:
        """Run a job once for all who ask with these arguments, and keep its result."""
        task = self._shared.get((job, args))
        if not task or (task.done() and not self.has(job, *args)):
            task = self._shared[job, args] = asyncio.create_task(self.run(job, *args))
            self._shared_tasks.add(task)
        if not task.done():
            await asyncio.wait([task])  # an asker who gives up does not stop it for the others
            # A crowd goes on one at a time, or a table's press would wait behind all of it.
            async with self._going_on:
                await asyncio.sleep(_SECONDS_APART)
        return cast(T, task.result())

    def has(self, job: Callable[..., Any], *args: Hashable) -> bool:
        """Say whether a shared job's result is ready."""
        task = self._shared.get((job, args))
        return bool(task and task.done() and not task.cancelled() and not task.exception())

    def stop(self) -> None:
        """End the process and start no other, even in the middle of a job."""
        self._stopped = True
        self._end()

    async def _wait_for_turn(self) -> None:
        if self._waiting < self._most_waiting:
            self._waiting += 1
            try:
                is_shared = asyncio.current_task() in self._shared_tasks
                async with (
                    asyncio.timeout(self._patience),
                    nullcontext() if is_shared else self._own_jobs,
                ):
                    await self._lock.acquire()
                return
            except TimeoutError:
                pass
            finally:
                self._waiting -= 1
        raise Refusal(msg("The coach is busy with other players. Ask again in a few seconds."))

    async def _ask(self, request: bytes) -> tuple[str, Any]:
        if self._stopped:
            raise Refusal(msg("The bot is restarting. Ask again in a moment."))
        # An overrun may mean a slow machine rather than a hung worker, so the next job gets longer.
        seconds = self._seconds * (3 if self._last_job_overran else 1)
        try:
            if not self._process or not self._process.is_alive():
                self._end()
                self._process = _Process(self._niceness)
            async with asyncio.timeout(seconds):
                answer = await asyncio.to_thread(self._process.exchange, request)
        except asyncio.CancelledError:
            self._end()  # or the next job would be given this one's result
            raise
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            self._end()
            self._last_job_overran = isinstance(error, TimeoutError)
            cause = f"no answer in {seconds:g} seconds" if self._last_job_overran else repr(error)
            if not self._stopped:
                self._faults.failed(_PROCESS_IN_LOG, cause)
            raise Fault(msg("The coach was interrupted. Ask again."), cause) from None
        self._last_job_overran = False
        self._faults.worked(_PROCESS_IN_LOG)
        return cast(tuple[str, Any], pickle.loads(answer))

    def _end(self) -> None:
        if self._process:
            self._process.kill()
        self._process = None

    async def _end_if_idle(self) -> None:
        if not self._lock.locked():
            self._end()


class _Process:
    """A child process with pipes of its own, so that its death ends any read or write at once.

    The pools of `concurrent.futures` and pebble hang if a process dies halfway through a result.
    """

    def __init__(self, niceness: int) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "bot.casino.worker_loop", str(niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # it may not be installed
        )
        self._requests = cast(IO[bytes], self._child.stdin)
        self._outcomes = cast(IO[bytes], self._child.stdout)

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def exchange(self, request: bytes) -> bytes:
        pickle.dump(request, self._requests)
        self._requests.flush()
        return cast(bytes, pickle.load(self._outcomes))

    def kill(self) -> None:
        self._child.kill()
        threading.Thread(target=self._close, daemon=True).start()

    def _close(self) -> None:
        """Close the pipes and wait for the process, so that it leaves no zombie."""
        with suppress(OSError), self._child:
            pass
