"""Time, and work that goes on in the background."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Protocol

log = logging.getLogger(__name__)


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """The time is passed in, because simulators bring their own. A real bot has a `SteadyTime`.

    `now` gives Unix milliseconds, for whatever is stored or shown, and may now and then be
    corrected. `elapsed` gives milliseconds that never jump, for durations that stay in memory.
    """

    def __init__(self, now: Callable[[], int], elapsed: Callable[[], int] | None = None) -> None:
        self.now = now
        self.elapsed = elapsed or now
        self._tasks: dict[asyncio.Task[object], None] = {}  # in order, so that a run repeats
        self._stopped = False

    def later(self, seconds: float, work: Callable[[], Coroutine[Any, Any, object]]) -> Timer:
        return asyncio.get_running_loop().call_later(seconds, self._fire, work)

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        """Run something in the background. If it fails, that is logged."""
        if self._stopped:
            work.close()
            return
        task = asyncio.create_task(work)
        self._tasks[task] = None
        task.add_done_callback(self._finished)

    async def stop(self) -> None:
        self._stopped = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _fire(self, work: Callable[[], Coroutine[Any, Any, object]]) -> None:
        self.start(work())

    def _finished(self, task: asyncio.Task[Any]) -> None:
        del self._tasks[task]
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed", exc_info=error)
