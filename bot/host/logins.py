"""Logging in. Discord resets a token that does so over 1,000 times a day, or too fast."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial

import discord

from bot.engine import Refusal
from bot.host.client import connector, now
from bot.host.login_advice import REJECTED, ban_seconds, unreachable
from bot.store import Database, Unavailable, meta
from bot.store.database import Unreachable
from bot.ui.delivery.reply import TROUBLE

log = logging.getLogger(__name__)

LOGIN_SECONDS = 30
SPARE_LOGINS = 100
_GAP_MS = 5500  # Discord allows one login in each bucket every five seconds
_LONGEST_NAP_SECONDS = 600


@contextmanager
def failures_explained() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(REJECTED) from None
    except discord.ConnectionClosed as error:
        advice = {4004: REJECTED, 4011: "Discord says that this bot needs a higher SHARD_COUNT."}
        raise Refusal(advice.get(error.code, f"Discord closed the connection: {error}")) from None
    except TROUBLE as error:
        raise Unreachable(unreachable(error)) from error


@asynccontextmanager
async def logged_in(token: str) -> AsyncIterator[discord.Client]:
    """Yield a client for a few questions. It opens no gateway, so it uses up no login."""
    client = discord.Client(intents=discord.Intents(guilds=True), connector=connector())
    with failures_explained():
        async with asyncio.timeout(LOGIN_SECONDS), client:
            await client.login(token)
            yield client


async def wait_for_budget(bot: discord.AutoShardedClient) -> int:
    """Wait until Discord has logins to spare. Return how many shards may log in at once."""
    while (limits := await _limits(bot)).remaining < SPARE_LOGINS:
        seconds = limits.reset_after / 1000
        log.warning(
            "Only %d of today's logins to Discord are left, and running out would reset the "
            "token. Waiting %.0f minutes for more. Has the bot, or its connection, "
            "been restarting in a loop?",
            limits.remaining,
            seconds / 60,
        )
        await asyncio.sleep(min(max(seconds, 1), _LONGEST_NAP_SECONDS))
    return limits.max_concurrency


async def _limits(bot: discord.AutoShardedClient) -> discord.SessionStartLimits:
    while True:
        try:
            return await bot.fetch_session_start_limits()
        except discord.RateLimited as limit:
            await asyncio.sleep(limit.retry_after)
        except discord.HTTPException as error:
            if not (seconds := ban_seconds(error)):
                raise
            await wait_out(unreachable(error), seconds)


async def wait_out(trouble: str, seconds: int) -> None:
    log.warning("%s Trying again in %d seconds.", trouble, seconds)
    await asyncio.sleep(seconds)


async def wait_for_turn(database: Database, bucket: int) -> None:
    """Wait until no process of this bot has logged in from this bucket for five seconds."""
    while True:
        turn = partial(meta.take_turn, key=f"login_{bucket}", now=now(), gap_ms=_GAP_MS)
        try:
            wait = await database.write(turn)
        except Unavailable:
            wait = _GAP_MS
        if not wait:
            return
        await asyncio.sleep(wait / 1000)
