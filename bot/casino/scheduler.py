"""All timed work: what is due, by key, and when to try again what fails."""

from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from functools import partial

from cachetools import FIFOCache

from bot.casino.clock import Clock, Timer
from bot.store import FaultLog, Unavailable

# What the work is, in words for the log, and then whatever tells it from others of its kind.
Key = tuple[str, *tuple[Hashable, ...]]
Work = Callable[[], Awaitable[object]]

RETRY_SECONDS = (2, 10, 60, 240, 480)
DATABASE_RETRY_SECONDS = 10  # asking our own database costs nobody anything
_SLOW_RETRIES = 2
# Discord allows all shards together 50 requests a second. Picking up a table can cost four.
_TURNS_PER_SECOND = 12


class NotYet(Exception):
    """Raised by work that must be tried again, though nothing is wrong that the log should have."""


@dataclass(slots=True)
class _Entry:
    work: Work | None = None  # None: nothing more is due
    timer: Timer | None = None  # None while the work runs, or waits for its last run to end
    due: int = 0
    failures: int = 0  # how many times in a row its work has raised
    is_running: bool = False


class Scheduler:
    """A key has at most one piece of work waiting, and its work never runs twice at once.

    Work that raises is logged once and tried again, ever more slowly, until it works.
    `share` is this process's part of Discord's rate limit.
    """

    def __init__(self, clock: Clock, share: float = 1) -> None:
        self._clock = clock
        self._turn_ms = 1000 / _TURNS_PER_SECOND / share
        self._next_turn = 0.0
        self._entries: dict[Key, _Entry] = {}
        self._retries: FIFOCache[Key, int] = FIFOCache(100_000)  # how many `retry` has made
        self._faults = FaultLog()

    def __contains__(self, key: Key) -> bool:
        return key in self._entries

    def after(self, seconds: float, key: Key, work: Work) -> None:
        """Do work after a wait, in place of any that waits under this key."""
        entry = self._entries.get(key) or self._entries.setdefault(key, _Entry())
        if entry.timer:
            entry.timer.cancel()
        entry.work, entry.due = work, self._clock.elapsed() + round(seconds * 1000)
        if seconds > 0:
            entry.timer = self._clock.later(seconds, partial(self._fire, key, entry, work))
        else:
            entry.timer = None
            self._clock.start(self._run(key, entry))

    def within(self, seconds: float, key: Key, work: Work) -> None:
        """Like `after`, unless work under this key is due sooner."""
        entry = self._entries.get(key)
        if not (entry and entry.work and entry.due <= self._clock.elapsed() + seconds * 1000):
            self.after(seconds, key, work)

    def every(self, seconds: float, key: Key, work: Work) -> None:
        """Do work after a wait, and again that long after each time that it has worked."""

        async def repeat() -> None:
            await work()
            self.after(seconds, key, repeat)

        self.after(seconds, key, repeat)

    def in_turn(self, key: Key, work: Work) -> None:
        """Do work that asks Discord for something: a few at once, the rest at a steady pace."""
        now = self._clock.elapsed()
        self._next_turn = max(self._next_turn, now - self._turn_ms * _TURNS_PER_SECOND)
        self._next_turn += self._turn_ms
        self.after((self._next_turn - now) / 1000, key, work)

    def retry(self, key: Key, work: Work, slowly: bool = False) -> None:
        """Try again after a failure, but only a few times in a row. `cancel` ends the row.

        Go `slowly` after Discord has refused access, since such requests count towards an IP ban.
        """
        failures = max(
            self._retries.get(key, 0), len(RETRY_SECONDS) - _SLOW_RETRIES if slowly else 0
        )
        if failures < len(RETRY_SECONDS):
            self._retries[key] = failures + 1
            self.after(RETRY_SECONDS[failures], key, work)

    def cancel(self, key: Key) -> None:
        """Drop the work that waits. Any that is running goes on."""
        self._retries.pop(key, None)
        if entry := self._entries.get(key):
            if entry.timer:
                entry.timer.cancel()
            entry.work, entry.timer, entry.failures = None, None, 0
            if not entry.is_running:
                del self._entries[key]

    async def _fire(self, key: Key, entry: _Entry, work: Work) -> None:
        if entry.work is work:  # or it was replaced just as its timer went off
            entry.timer = None
            await self._run(key, entry)

    async def _run(self, key: Key, entry: _Entry) -> None:
        if entry.is_running:
            return
        entry.is_running = True
        while (work := entry.work) and not entry.timer:
            entry.work, what = None, " ".join(map(str, key))
            try:
                await work()
            except Exception as error:
                if not isinstance(error, NotYet | Unavailable):  # the database logs its own
                    self._faults.failed(what, error, with_trace=True)
                if not entry.work:
                    self.after(self._wait_after(error, entry), key, work)
            else:
                entry.failures = 0
                self._faults.worked(what)
        entry.is_running = False
        if not entry.work and self._entries.get(key) is entry:
            del self._entries[key]

    def _wait_after(self, error: Exception, entry: _Entry) -> float:
        if isinstance(error, Unavailable):
            return DATABASE_RETRY_SECONDS
        entry.failures += 1
        return RETRY_SECONDS[min(entry.failures, len(RETRY_SECONDS)) - 1]
