"""What lies between the bot and Discord: delay, and faults on demand."""

import asyncio
import inspect
import math
import random
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from tests.loopback.errors import ApiError, too_many_requests

CALLBACK = "POST /interactions/*/callback"
EDIT_BY_ID = "PATCH /channels/*/messages/*"
POST_MESSAGE = "POST /channels/*/messages"


class Reset(Exception):
    """End the connection without a reply."""


@dataclass(eq=False)
class Fault:
    """An injected fault; `requests` are those that it has met."""

    pattern: str
    times: float
    after_effect: bool
    strike: object
    requests: list = field(default_factory=list)

    @property
    def hits(self) -> int:
        return len(self.requests)

    def cancel(self):
        self.times = 0


class Network:
    """Delays are in seconds, and may be changed at any time.

    A request waits `latency` plus up to `jitter` before it takes effect, and as long again
    (drawn anew) before its reply. Gateway events wait `event_latency` plus up to `event_jitter`,
    but stay in order, as they do on one socket. A request with files waits `upload_seconds` more.

    A pattern is a shell glob over "METHOD /path", such as the constants above. A fault meets the
    next `times` matching requests (`math.inf` for all); each request meets the oldest that fits.
    """

    def __init__(self, seed, latency, jitter):
        self.latency, self.jitter = latency, jitter
        self.event_latency = self.event_jitter = self.upload_seconds = 0.0
        self._request_random = random.Random(f"requests {seed}")
        self._event_random = random.Random(f"events {seed}")
        self._faults = []
        self._released = asyncio.Event()

    def fail(self, pattern, status=500, *, code=0, times=1, after_effect=False) -> Fault:
        """Answer with an error, and with Discord's own `code` if given."""
        if status == 429:
            return self.rate_limit(pattern, code=code, times=times)

        async def strike():
            raise ApiError(code, status=status)

        return self._add(pattern, times, after_effect, strike)

    def rate_limit(self, pattern, retry_after=0.1, *, scope="user", code=0, times=1) -> Fault:
        """Answer 429. The scope is "user", "shared" or "global"."""

        async def strike():
            raise too_many_requests(retry_after, code=code, scope=scope)

        return self._add(pattern, times, False, strike)

    def ban_address(self, retry_after=60, *, times=1) -> Fault:
        """Answer 429 as Cloudflare does, which leaves out Discord's own header `Via`."""

        async def strike():
            raise ApiError(status=429, headers={"Retry-After": str(retry_after), "Via": None})

        return self._add("*", times, False, strike)

    def reset(self, pattern, *, times=1, after_effect=False) -> Fault:
        """Reset the TCP connection."""

        async def strike():
            raise Reset

        return self._add(pattern, times, after_effect, strike)

    def hang(self, pattern, seconds=math.inf, *, times=1, after_effect=False) -> Fault:
        """Hold the request for so long, or until `release()`; then it goes on as usual."""
        released = self._released

        async def strike():
            waiting = asyncio.ensure_future(released.wait())
            try:
                await asyncio.wait([waiting], timeout=None if seconds == math.inf else seconds)
            finally:
                waiting.cancel()

        return self._add(pattern, times, after_effect, strike)

    def on_request(self, pattern, action, *, drop=False, times=1, after_effect=False) -> Fault:
        """Run `action()`, plain or async, before the request takes effect.

        With `drop` it never does, so `on_request(CALLBACK, bot.kill, drop=True)` is a kill
        between the bot's commit and its answer.
        """

        async def strike():
            if inspect.isawaitable(outcome := action()):
                await outcome
            if drop:
                raise Reset

        return self._add(pattern, times, after_effect, strike)

    def release(self):
        """End every hang injected so far."""
        self._released.set()
        self._released = asyncio.Event()

    def heal(self):
        """Remove every fault. The delays stay."""
        self._faults.clear()
        self.release()

    def fault_for(self, request):
        for fault in self._faults:
            if fault.hits < fault.times and fnmatchcase(request.line, fault.pattern):
                fault.requests.append(request)
                return fault
        return None

    def request_delay(self):
        return self.latency + self.jitter * self._request_random.random()

    def event_delay(self):
        return self.event_latency + self.event_jitter * self._event_random.random()

    def _add(self, *details):
        self._faults = [fault for fault in self._faults if fault.hits < fault.times]
        self._faults.append(Fault(*details))
        return self._faults[-1]
