"""Processes for the coach's calculations and for pictures, so that no table ever waits for them."""

import asyncio
import multiprocessing
import pickle
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from bot.casino.clock import Clock, Timer
from bot.casino.worker_loop import work
from bot.engine.refusal import Refusal
from bot.store.faults import Fault, FaultLog
from bot.words import msg

P = ParamSpec("P")
T = TypeVar("T")

_IDLE_SECONDS = 900
_WHAT = "The coach's worker process"


class Worker:
    """One process with a queue. It starts on first use and ends when long idle.

    A process that dies, or takes more than `seconds` over a job, is replaced. Only that job fails.
    """

    def __init__(self, clock: Clock, most_waiting: int, niceness: int, seconds: float) -> None:
        self._clock = clock
        self._most_waiting = most_waiting
        self._niceness = niceness
        self._seconds = seconds
        self._overran = False
        self._waiting = 0
        self._turn = asyncio.Lock()
        self._process: _Process | None = None
        self._stopped = False
        self._faults = FaultLog()
        self._idle: Timer | None = None

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Return a job's result. Raise a Refusal if the worker is busy, or a Fault if it fails."""
        await self._wait_for_turn()
        try:
            outcome, value = await self._ask(pickle.dumps((job, args, kwargs)))
        finally:
            self._turn.release()
            if self._idle:
                self._idle.cancel()
            self._idle = self._clock.later(_IDLE_SECONDS, self._rest)
        what = f"The job {getattr(job, '__name__', type(job).__name__)}"
        if outcome == "failed":
            self._faults.failed(what, value)
            raise Fault(msg("The coach could not work that out. The host's log says why."), value)
        self._faults.worked(what)
        if outcome == "refused":
            raise Refusal(value)
        return cast(T, value)

    def stop(self) -> None:
        """End the process for good, even in the middle of a job."""
        self._stopped = True
        self._end()

    async def _wait_for_turn(self) -> None:
        if self._waiting < self._most_waiting:
            self._waiting += 1
            try:
                async with asyncio.timeout(2 * self._seconds):
                    await self._turn.acquire()
                return
            except TimeoutError:
                pass
            finally:
                self._waiting -= 1
        raise Refusal(msg("The coach is busy with other players. Ask again in a few seconds."))

    async def _ask(self, request: bytes) -> tuple[str, Any]:
        if self._stopped:
            raise Refusal(msg("The bot is restarting. Ask again in a moment."))
        # The machine may be slow rather than the worker hung, so a second try gets longer.
        seconds = self._seconds * (3 if self._overran else 1)
        try:
            if not self._process or not self._process.is_alive():
                self._process = _Process(self._niceness)
            async with asyncio.timeout(seconds):
                answer = await asyncio.to_thread(self._process.exchange, request)
        except asyncio.CancelledError:
            self._end()  # or the next job would be given this one's result
            raise
        except (EOFError, OSError) as error:
            self._end()
            self._overran = isinstance(error, TimeoutError)
            cause = f"no answer in {seconds:g} seconds" if self._overran else repr(error)
            if not self._stopped:
                self._faults.failed(_WHAT, cause)
            raise Fault(msg("The coach was interrupted. Ask again."), cause) from None
        self._overran = False
        self._faults.worked(_WHAT)
        return cast(tuple[str, Any], pickle.loads(answer))

    def _end(self) -> None:
        if self._process:
            self._process.kill()
        self._process = None

    async def _rest(self) -> None:
        if not self._turn.locked():
            self._end()


class _Process:
    """ProcessPoolExecutor would wait for ever on a process that dies halfway through a result."""

    def __init__(self, niceness: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=work, args=(theirs, niceness), daemon=True)
        with theirs:  # with our copy closed, the process's death ends any read or write
            self._process.start()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def exchange(self, request: bytes) -> bytes:
        self._pipe.send_bytes(request)
        return self._pipe.recv_bytes()

    def kill(self) -> None:
        self._process.kill()
        threading.Thread(target=self._process.join, daemon=True).start()  # leaves no zombie
