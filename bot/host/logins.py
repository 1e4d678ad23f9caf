"""Logging in. Discord resets a token that does so over 1,000 times a day, or too fast."""

import asyncio
import logging
import platform
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import aiohttp
import discord

from bot.engine import Refusal
from bot.host.client import connector, now
from bot.store import Database, Unavailable, meta
from bot.store.database import Unreachable
from bot.ui.delivery.reply import TROUBLE

log = logging.getLogger(__name__)

LOGIN_SECONDS = 30
SPARE_LOGINS = 100
_GAP_MS = 5500  # Discord allows one login in each bucket every five seconds
_LONGEST_NAP_SECONDS = 600
HOW_TO_GET_A_TOKEN = (
    "DISCORD_TOKEN is not set. Run `cutcard setup`, which says where to get one, and saves it."
)
_REJECTED = (
    "Discord rejected DISCORD_TOKEN. Press Reset Token on your application's Bot page, and save the"
    " new one with `cutcard setup`, or wherever you keep the bot's settings."
)
_BANNED = (
    "Discord has banned this machine's internet address for a while, for too many requests. On a"
    " shared host, other customers' bots can cause that. The token is fine, and a new one"
    " will not help. Wait, or if it keeps happening, ask your host for another address."
)
_BAN_SECONDS, _LONGEST_BAN_SECONDS = 600, 3600
_MACOS_CERTIFICATES = (
    "Python for macOS comes without certificates. In Finder, open Applications and then your Python"
    " folder, and double-click Install Certificates.command. If you have, check the date."
)
_CERTIFICATES = (
    "Check this machine's date, update its certificates (on Linux, the ca-certificates package),"
    " and see whether an antivirus program or a proxy inspects HTTPS."
)


def ban_seconds(error: BaseException | None) -> int:
    """Return how long to wait if Cloudflare has banned this address, or else 0."""
    if not isinstance(error, discord.HTTPException) or error.status != 429:
        return 0
    if "Via" in (headers := error.response.headers):  # it is one of Discord's own rate limits
        return 0
    asked = headers.get("Retry-After", "")
    return min(int(asked) + 1, _LONGEST_BAN_SECONDS) if asked.isdecimal() else _BAN_SECONDS


def unreachable(error: Exception) -> str:
    if ban_seconds(error):
        return _BANNED
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        why = getattr(error.certificate_error, "verify_message", error.certificate_error)
        advice = _MACOS_CERTIFICATES if platform.system() == "Darwin" else _CERTIFICATES
        return f"Discord's certificate cannot be checked ({why}). {advice}"
    why = str(error) or "no answer"
    if isinstance(error, discord.HTTPException):
        why = f"HTTP status {error.status}"
    return f"Discord cannot be reached ({why}). Check the network and try again."


@contextmanager
def failures_explained() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(_REJECTED) from None
    except discord.ConnectionClosed as error:
        advice = {4004: _REJECTED, 4011: "Discord says that this bot needs a higher SHARD_COUNT."}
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
            log.warning("%s Trying again in %d seconds.", _BANNED, seconds)
            await asyncio.sleep(seconds)


async def wait_for_turn(database: Database, bucket: int) -> None:
    """Wait until no process of this bot has logged in from this bucket for five seconds."""
    while True:
        try:
            wait = await database.write(meta.take_turn, f"login_{bucket}", now(), _GAP_MS)
        except Unavailable:
            wait = _GAP_MS
        if not wait:
            return
        await asyncio.sleep(wait / 1000)
