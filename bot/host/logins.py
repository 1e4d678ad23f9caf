"""Discord resets a token that logs in over 1,000 times a day, or too fast. Stay clear of both."""

import asyncio
import logging
from functools import partial

import discord

from bot.host.client import now
from bot.store import Database, Unavailable, meta

log = logging.getLogger(__name__)

SPARE_LOGINS = 100
_GAP_MS = 5500  # Discord allows one login in each bucket every five seconds
_LONGEST_NAP_SECONDS = 600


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
