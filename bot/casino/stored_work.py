"""Running stored jobs through the scheduler, so that a kill loses none."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot.casino.clock import Clock
from bot.casino.scheduler import NotYet, Scheduler
from bot.casino.shards import Shards
from bot.store import DAY_MS, Database, jobs
from bot.store.jobs import Job

log = logging.getLogger(__name__)

Handler = Callable[[Job], Awaitable[None]]


class StoredWork:
    """A job is deleted once its handler has returned, so a handler must be safe to repeat.

    One that raises `NotYet` is tried again for a day, counted from the start if it was due sooner.
    """

    def __init__(
        self, database: Database, scheduler: Scheduler, clock: Clock, shards: Shards
    ) -> None:
        self._database = database
        self._scheduler = scheduler
        self._clock = clock
        self._shards = shards
        self._handlers: dict[str, tuple[Handler, Handler | None]] = {}
        self._started = 0

    def handle(self, kind: str, handler: Handler, give_up: Handler | None = None) -> None:
        """Say what does this kind of job, and what follows if a day of tries was not enough."""
        self._handlers[kind] = handler, give_up

    def look(self, guild: int | None = None) -> None:
        """Schedule a server's jobs, or all. Call it after a transaction that may have added one."""
        self._scheduler.after(0, ("Finding stored work", guild), partial(self._look, guild))

    async def _look(self, guild: int | None) -> None:
        if not guild:  # as at each start
            self._started = self._clock.elapsed()
        for job in await self._database.read(jobs.waiting, guild):
            is_ours = job.kind in self._handlers and self._shards.serves(job.guild)
            if is_ours and (not guild or ("Stored work", *job[:4]) not in self._scheduler):
                self._schedule(job)

    def _schedule(self, job: Job) -> None:
        key, work = ("Stored work", *job[:4]), partial(self._run, job)
        if (wait_ms := job.due - self._clock.now()) > 0:
            self._scheduler.after(wait_ms / 1000, key, partial(self._come_due, job))
        else:
            self._scheduler.in_turn(key, work)

    async def _come_due(self, job: Job) -> None:
        self._schedule(job)

    async def _run(self, job: Job) -> None:
        if not await self._database.read(jobs.is_waiting, job):
            return
        handler, give_up = self._handlers[job.kind]
        try:
            await handler(job)
        except NotYet as error:
            if min(self._clock.now() - job.due, self._clock.elapsed() - self._started) < DAY_MS:
                raise
            log.warning("Giving up on %s in server %d after a day: %s", job.kind, job.guild, error)
            if give_up:
                await give_up(job)
        await self._database.write(jobs.finish, job)
        self.look(job.guild)  # for any job that the handler has added
