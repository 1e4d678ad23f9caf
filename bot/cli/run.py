"""`cutcard run`: the bot."""

import argparse
import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from contextlib import AsyncExitStack, suppress
from typing import Any

import discord

from bot.engine import Chance, Refusal
from bot.host import logins
from bot.host.backups.daily import DailyBackups, migrate_with_backup
from bot.host.backups.expiry import make_copies_private
from bot.host.backups.files import home_of
from bot.host.client import Cutcard, connector
from bot.host.gateway import Pulse, keep_trying, limit_handshakes
from bot.host.health import DatabaseCheck, serve_health
from bot.host.logs import start_logging
from bot.host.lost_casino import REMOVE_NEW_CASINO, check_disk, check_not_lost, is_new
from bot.host.notices import Watch
from bot.host.settings import Settings, load_settings
from bot.host.steady_time import SteadyTime, follow_responses
from bot.store import Database, Fault, connect
from bot.store.database import Displaced, Unreachable
from bot.ui.access import install_link, invite_link

log = logging.getLogger(__name__)

_RETRY_SECONDS = 30
_CLOCK_SECONDS = 3600
_SCRUB_SECONDS = 300  # `cutcard erase` leaves old pages in SQLite's journal for the bot to clear
_CLOSE_SECONDS = 3.5  # for the gateway to close, once the bot is told to stop
_EXIT_SECONDS = 4.5  # from then until the process ends, whatever holds it up


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--wait",
        action="store_true",
        help="if Discord or PostgreSQL gives no answer, as just after a boot, keep trying",
    )
    parser.epilog = "Settings come from the environment and from .env: see .env.example."


def run(args: argparse.Namespace) -> int:
    settings = load_settings()
    if not settings.token:
        raise Refusal(logins.HOW_TO_GET_A_TOKEN)
    check_disk(settings)
    start_logging(settings)
    # With Python's default thresholds, the objects of presses under way cause full garbage
    # collections. Those take a tenth of the CPU, and each halts every table.
    gc.freeze()
    gc.set_threshold(10_000, 5, 30)
    try:
        if sys.platform == "win32":
            asyncio.run(_run(settings, args.wait))
        else:
            import uvloop

            uvloop.run(_run(settings, args.wait))
    except (Refusal, Fault):
        raise
    except Exception:
        log.exception("Stopped by an unexpected error")  # through the log, which hides secrets
        return 1
    return 0


class _Bot(Cutcard):
    """The bot as a host runs it: careful with its logins, and watchful of its gateway."""

    def __init__(self, database: Database, settings: Settings) -> None:
        time = SteadyTime()
        super().__init__(database, Chance(), settings.shard_count, settings.shard_ids, time)
        # Unlike the bot's own client, it sits out a rate limit of any length. It also reads the
        # time from each response, which would add a twentieth to the cost of a press.
        self.background = discord.Client(
            intents=self.intents, connector=connector(), http_trace=follow_responses(time)
        )
        self._database = database
        self.logins_at_once = 1
        self._pulse = Pulse(self)
        limit_handshakes(self)

    async def login(self, token: str) -> None:
        await self.background.login(token)  # first, to set the clock. It opens no gateway
        await super().login(token)
        ask = self.background.application_info
        self.casino.scheduler.every(_CLOCK_SECONDS, ("Asking Discord for the time",), ask)

    async def close(self) -> None:
        try:
            await super().close()
        finally:
            await self.background.close()

    async def is_alive(self, shard: int) -> bool:
        return await self._pulse.is_alive(shard)

    async def launch_shard(self, gateway: Any, shard_id: int, *, initial: bool = False) -> None:
        await super().launch_shard(gateway, shard_id, initial=initial)
        if shard := self.get_shard(shard_id):
            keep_trying(shard)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if self.get_shard(shard_id or 0):  # it has logged in before, and may be doing so in a loop
            await logins.wait_for_budget(self)
        if self.shard_count == 1:
            await super().before_identify_hook(shard_id, initial=initial)
        else:
            await logins.wait_for_turn(self._database, (shard_id or 0) % self.logins_at_once)


async def _run(settings: Settings, waits: bool) -> None:
    """Serve until a signal comes, the bot fails, or another process takes its shards."""
    loop = asyncio.get_running_loop()
    stop: asyncio.Future[Refusal | None] = loop.create_future()

    def request_stop(reason: Refusal | None = None) -> None:
        if not stop.done():
            stop.set_result(reason)

    async def serve() -> None:
        while True:
            try:
                return await _serve(settings, opened, request_stop)
            except Unreachable as error:
                if not (seconds := logins.ban_seconds(error.__cause__) or waits * _RETRY_SECONDS):
                    raise
                await opened.aclose()
                log.warning("%s Trying again in %d seconds.", error, seconds)
                await asyncio.sleep(seconds)

    with suppress(NotImplementedError):  # Windows has only Ctrl+C, which cancels this task
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, request_stop)
    async with AsyncExitStack() as opened:
        serving = asyncio.create_task(serve())
        either: list[asyncio.Future[Any]] = [serving, stop]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if serving.done():
            serving.result()
            return
        log.info("Stopping. Every hand is saved.")
        _exit_soon(stop.result())
        serving.cancel()
    if reason := stop.result():
        raise reason


def _exit_soon(reason: Refusal | None) -> None:
    """End the process in a few seconds, whatever holds it up. Like a kill, that loses nothing."""

    def give_up() -> None:
        log.warning("Stopped without waiting any longer. %s", reason or "")
        os._exit(2 if reason else 0)

    timer = threading.Timer(_EXIT_SECONDS, give_up)
    timer.daemon = True
    timer.start()


async def _serve(settings: Settings, opened: AsyncExitStack, displaced: Displaced) -> None:
    url, kept = settings.database_url, settings.backups_kept
    if await is_new(url):  # ask Discord before a casino is made, so that a refusal leaves it new
        async with logins.logged_in(settings.token) as client:
            await check_not_lost(settings, client)
    elif settings.new_casino:
        log.warning(REMOVE_NEW_CASINO)
    database = await connect.connect(url)
    opened.push_async_callback(database.close)
    await database.own(settings.shard_count, settings.shard_ids, displaced)
    await migrate_with_backup(database, url, kept)
    bot = _Bot(database, settings)
    await bot.__aenter__()  # without it, discord.py cannot close a bot that has not logged in
    opened.push_async_callback(_close, bot)
    casino = bot.casino
    make_copies_private(home_of(url))
    casino.scheduler.every(_SCRUB_SECONDS, ("Overwriting the erased",), database.finish_scrubbing)
    backups = DailyBackups(database, url, kept, casino.clock.now)
    if settings.holds_backups:
        backups.start(casino.scheduler, bot.registry)
    check = DatabaseCheck(database, casino.clock, f"health_{casino.shards.first}")
    if settings.http_port:
        pages = serve_health(bot, check, settings.http_port, metrics=settings.serves_metrics)
        await opened.enter_async_context(pages)
    with logins.failures_explained():
        async with asyncio.timeout(logins.LOGIN_SECONDS):
            await bot.login(settings.token)
        await Watch(bot, settings, check, backups).start()
        log.info("Invite the bot to a server: %s", invite_link(bot))
        if link := install_link(bot):
            log.info("Add it to your account, to play in any chat: %s", link)
        bot.logins_at_once = await logins.wait_for_budget(bot)
        await bot.connect()


async def _close(bot: Cutcard) -> None:
    with suppress(TimeoutError):  # a silent gateway must not hold up the exit
        await asyncio.wait_for(bot.close(), _CLOSE_SECONDS)
