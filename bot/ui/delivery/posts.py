"""Posting, editing and deleting by id, where there is no interaction to answer."""

import asyncio
from collections.abc import Awaitable, Callable
from hashlib import sha256
from typing import Any, TypeVar

import discord

from bot.store.servers import Settings
from bot.ui.delivery.command_mentions import with_mentions
from bot.ui.delivery.reply import REQUEST_SECONDS, TROUBLE
from bot.words import Language, language

T = TypeVar("T")

_UNKNOWN_MESSAGE, _THREAD_ARCHIVED, _EDITS_RATIONED = 10008, 50083, 30046


async def within(seconds: float, client: discord.Client, request: Awaitable[T]) -> T:
    """Await a request under the bot's own token, or raise TimeoutError."""
    try:
        async with asyncio.timeout(seconds):
            return await request
    except TimeoutError:
        # A request that sits out a global rate limit shuts this gate on all others, and
        # discord.py never opens it again if that request is cancelled. It has no public handle.
        if (gate := getattr(client.http, "_global_over", None)) and not gate.is_set():
            asyncio.get_running_loop().call_later(1, gate.set)
        raise


async def post(client: discord.Client, channel: int, key: str, **parts: Any) -> discord.Message:
    """Post a message. For some minutes, the same key gives the same message back."""
    nonce = sha256(key.encode()).hexdigest()[:25]
    sending = client.get_partial_messageable(channel).send(
        nonce=nonce, **with_mentions(client, parts)
    )
    return await within(REQUEST_SECONDS, client, sending)


async def edit(client: discord.Client, channel: int, message: int, **parts: Any) -> bool:
    """Edit a message. False: it can't be edited, but a new one may work."""
    partial = client.get_partial_messageable(channel).get_partial_message(message)
    try:
        await within(REQUEST_SECONDS, client, partial.edit(**with_mentions(client, parts)))
    except discord.RateLimited:
        return False
    except discord.HTTPException as error:
        if error.code in (_UNKNOWN_MESSAGE, _THREAD_ARCHIVED, _EDITS_RATIONED):
            return False
        raise
    return True


async def delete(client: discord.Client, channel: int, message: int) -> None:
    """Delete a message if Discord allows it."""
    partial = client.get_partial_messageable(channel).get_partial_message(message)
    await in_two_tries(lambda: within(REQUEST_SECONDS, client, partial.delete()))


async def in_two_tries(request: Callable[[], Awaitable[T]]) -> T | None:
    """Make a request that is safe to repeat. None: Discord refused it, or failed twice."""
    for _ in range(2):
        try:
            return await request()
        except TROUBLE as error:
            if is_final(error):
                break
    return None


def made_at(message: int) -> int:
    """Return the Unix milliseconds that a message's id holds."""
    return (message >> 22) + discord.utils.DISCORD_EPOCH


def language_of(client: discord.Client, guild: int, settings: Settings) -> Language:
    """Return the language of what a whole server sees."""
    known = client.get_guild(guild)
    return language(settings.language or (known and known.preferred_locale))


def is_final(error: Exception) -> bool:
    """Say whether Discord has refused a request, so that trying again at once is no use."""
    if isinstance(error, discord.HTTPException):
        return error.status < 500
    return isinstance(error, discord.RateLimited)
