"""Knowing whether the database can be written, without keeping a serverless one awake."""

import asyncio
from functools import partial

from bot.casino.clock import Clock
from bot.store import Database, Fault, Unavailable, meta

_PATIENCE_SECONDS = 3
_QUIET_MS = 62 * 60 * 1000  # just over an hour, so that other hourly work makes a check needless


class DatabaseCheck:
    """It really writes, under `key`, because a full disk still answers reads.

    A database that may sleep is asked only after a failure, or an hour without any transaction.
    """

    def __init__(self, database: Database, clock: Clock, key: str) -> None:
        self._database = database
        self._clock = clock
        self._key = key
        self._lock = asyncio.Lock()
        self._has_failed = True  # since the last check that worked
        self._transactions = self._used_at = self._checked_at = -1000
        self.away_since: int | None = None  # by `Clock.elapsed`
        database.failed.listen(self._failed)

    async def is_writable(self) -> bool:
        async with self._lock:
            now = self._clock.elapsed()
            if self._transactions != self._database.transactions:
                self._transactions, self._used_at = self._database.transactions, now
            is_quiet = now - self._used_at > _QUIET_MS
            is_due = self._has_failed or is_quiet or not self._database.MAY_SLEEP
            # A flood of checks must not become one of commits.
            if is_due and now - self._checked_at >= 1000:
                await self._check(now)
            return self.away_since is None

    async def _check(self, now: int) -> None:
        stamp = partial(meta.put, key=self._key, value=str(self._clock.now()))
        # Not cancelled when it is late, or a database that is slow to wake would never be reached.
        writing = asyncio.ensure_future(self._database.write(stamp))
        writing.add_done_callback(lambda done: done.cancelled() or done.exception())
        try:
            await asyncio.wait_for(asyncio.shield(writing), _PATIENCE_SECONDS)
            self._has_failed, self.away_since = False, None
        except (Unavailable, TimeoutError):
            self._has_failed = True
            self.away_since = now if self.away_since is None else self.away_since
        self._checked_at = self._clock.elapsed()

    def _failed(self, fault: Fault) -> None:
        self._has_failed |= isinstance(fault, Unavailable)
