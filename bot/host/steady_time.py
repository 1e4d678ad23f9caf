"""The time of day, kept right whatever happens to the host's clock.

It follows Discord's, as players' countdowns and the ids of messages do.
"""

import logging
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from types import SimpleNamespace

import aiohttp
import discord

from bot.signals import Signal
from bot.ui.delivery.posts import made_at

log = logging.getLogger(__name__)

_TOLERANCE_MS = 2000


def _monotonic() -> int:
    return time.monotonic_ns() // 10**6


class SteadyTime:
    """Reads the host's clock once, counts on monotonically, and takes corrections from outside.

    So setting the host's clock changes nothing. A correction is needed only if it was wrong at the
    start, or the machine has slept or drifted.
    """

    def __init__(self, elapsed: Callable[[], int] = _monotonic) -> None:
        self.elapsed = elapsed
        self.corrected = Signal[[]]()
        self._offset = time.time_ns() // 10**6 - elapsed()

    def now(self) -> int:
        """Return Unix milliseconds."""
        return self.elapsed() + self._offset

    def at_least(self, earliest: int) -> None:
        """Learn that a moment has already come."""
        if (behind := earliest - self.now()) > _TOLERANCE_MS:
            self._correct(behind)

    def at_most(self, latest: int) -> None:
        """Learn that a moment has not passed yet."""
        if (ahead := self.now() - latest) > _TOLERANCE_MS:
            self._correct(-ahead)

    def _correct(self, by: int) -> None:
        self._offset += by
        log.warning(
            "The bot's clock was %.0f seconds %s Discord's, and now follows Discord. "
            "Is this machine's clock wrong, or has it slept?",
            abs(by) / 1000,
            "behind" if by > 0 else "ahead of",
        )
        self.corrected.send()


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
            date = int(parsedate_to_datetime(end.response.headers["Date"]).timestamp() * 1000)
        except (KeyError, ValueError):
            return
        # It was written after the request left, and is rounded down to a second.
        time.at_least(date)
        time.at_most(date + 1000 + time.elapsed() - request.sent)

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(sent)
    trace.on_request_end.append(answered)
    return trace
