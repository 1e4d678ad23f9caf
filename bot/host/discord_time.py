"""Learning the time from Discord, whose clock players' countdowns and message ids follow too."""

from email.utils import parsedate_to_datetime
from functools import lru_cache
from types import SimpleNamespace

import aiohttp
import discord

from bot.casino.steady_time import SteadyTime
from bot.ui.delivery.posts import made_at


def follow_id(time: SteadyTime, snowflake: int) -> None:
    """An id holds the moment that it was made. It can arrive late, but never before then."""
    time.at_least(made_at(snowflake))


def follow_responses(time: SteadyTime) -> aiohttp.TraceConfig:
    """Read each response's Date. The first is the login's, before any table is loaded."""

    async def sent(_: object, request: SimpleNamespace, __: object) -> None:
        request.sent = time.elapsed()

    async def answered(
        _: object, request: SimpleNamespace, end: aiohttp.TraceRequestEndParams
    ) -> None:
        # An error page may be a proxy's, and a file may come from a cache.
        if not (end.response.ok and str(end.url).startswith(discord.http.Route.BASE)):
            return
        try:
            date = _unix_ms(end.response.headers["Date"])
        except (KeyError, ValueError):
            return
        # It was written after the request left, and is rounded down to a second.
        time.at_least(date)
        time.at_most(date + 1000 + time.elapsed() - request.sent)

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(sent)
    trace.on_request_end.append(answered)
    return trace


@lru_cache(maxsize=2)  # every response within a second has the same Date
def _unix_ms(date: str) -> int:
    return int(parsedate_to_datetime(date).timestamp() * 1000)
