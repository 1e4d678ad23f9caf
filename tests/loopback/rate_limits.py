"""The global limit and the per-route buckets, with Discord's headers."""

import time
import zlib

from tests.loopback.errors import too_many_requests

WEBHOOK = "webhook"


class RateLimits:
    """Fixed windows. Discord publishes only the global figure; `buckets` are our assumption."""

    def __init__(self, enabled):
        self.enabled = enabled
        self.global_per_second = 50
        # Requests and seconds, per channel or per interaction token.
        self.buckets = {
            "POST /channels/*/messages": (5, 5.0),
            "PATCH /channels/*/messages/*": (5, 5.0),
            "DELETE /channels/*/messages/*": (5, 1.0),
            WEBHOOK: (5, 2.0),
        }
        self._windows = {}
        self._next_sweep = 0.0

    def admit(self, route, parameters):
        """Count a request and return its rate-limit headers, or raise the 429."""
        if route == "POST /interactions/*/*/callback":
            return {}
        bucket = WEBHOOK if " /webhooks/" in route else route
        if not self.enabled:
            # Without headers, discord.py would send a route's requests one at a time.
            return _headers(bucket, 10_000, 9_999, 1.0)
        if bucket != WEBHOOK:
            left, wait = self._take("global", self.global_per_second, 1.0)
            if left < 0:
                raise too_many_requests(wait, scope="global")
        limit, seconds = self.buckets.get(bucket, (1000, 1.0))
        owner = parameters[:2] if bucket == WEBHOOK else parameters[:1]
        left, wait = self._take((bucket, owner), limit, seconds)
        headers = _headers(bucket, limit, max(left, 0), wait)
        if left < 0:
            raise too_many_requests(wait, headers=headers)
        return headers

    def _take(self, key, limit, seconds):
        now = time.monotonic()
        if now > self._next_sweep:
            self._windows = {k: window for k, window in self._windows.items() if window[1] > now}
            self._next_sweep = now + 10
        used, ends = self._windows.get(key, (0, 0.0))
        if ends <= now:
            used, ends = 0, now + seconds
        self._windows[key] = (used + 1, ends)
        return limit - used - 1, ends - now


def _headers(bucket, limit, remaining, wait):
    return {
        "X-RateLimit-Bucket": f"{zlib.crc32(bucket.encode()):032x}",
        "X-RateLimit-Limit": str(limit),
        "X-RateLimit-Remaining": str(remaining),
        "X-RateLimit-Reset": f"{time.time() + wait:.3f}",
        "X-RateLimit-Reset-After": f"{wait + 0.001:.3f}",
    }
