"""Knowing whether the bot is healthy, and saying so at `/healthz` and `/metrics`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, ProcessCollector, generate_latest

from bot.casino.clock import Clock
from bot.engine import Refusal, Table
from bot.host.client import Cutcard
from bot.store import Database, Fault, Unavailable, meta

_PATIENCE_SECONDS = 3
_QUIET_MS = 62 * 60 * 1000  # just over an hour, so that other hourly work makes a check needless


class DatabaseCheck:
    """Finds out whether the database works by writing under `key`, as a full disk still reads.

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
        # Not cancelled when it is late, or a database that is slow to wake would never be reached.
        writing = asyncio.ensure_future(
            self._database.write(meta.put, self._key, str(self._clock.now()))
        )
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


@asynccontextmanager
async def serve_health(
    bot: Cutcard, database: DatabaseCheck, port: int, *, metrics: bool
) -> AsyncIterator[None]:
    _add_gauges(bot)

    async def healthz(_: web.Request) -> web.Response:
        writable = await database.is_writable()
        checks = {"gateway": bot.online_shards == set(bot.shard_ids or ()), "database": writable}
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def report(_: web.Request) -> web.Response:
        body = generate_latest(bot.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.router.add_get("/healthz", healthz)
    if metrics:
        app.router.add_get("/metrics", report)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, port=port).start()
        except OSError as error:
            raise Refusal(
                f"Port {port} cannot be used ({error.strerror}). "
                "Set HTTP_PORT to another, or to 0 for none."
            ) from None
        yield
    finally:
        await runner.cleanup()


def _add_gauges(bot: Cutcard) -> None:
    def count(wanted: Callable[[Table], object]) -> Callable[[], int]:
        return lambda: sum(bool(wanted(live.state)) for live in bot.casino.tables.memory)

    ProcessCollector(registry=bot.registry)
    for name, meaning, value in (
        ("tables_loaded", "Tables in memory", count(lambda table: table.version)),
        ("tables_in_play", "Tables with chips at stake", count(lambda table: table.deadline)),
        ("tables_paused", "Tables that cannot be shown", count(lambda table: table.paused_until)),
        ("shards_online", "Shards connected to the gateway", lambda: len(bot.online_shards)),
        ("servers", "Servers of this process's shards", lambda: len(bot.guilds)),
    ):
        Gauge(f"cutcard_{name}", meaning, registry=bot.registry).set_function(value)
