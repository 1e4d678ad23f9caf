"""`/healthz` and `/metrics`."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, ProcessCollector, generate_latest

from bot.engine import Refusal, Table
from bot.host.client import Cutcard
from bot.host.database_check import DatabaseCheck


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
