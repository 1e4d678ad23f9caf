"""Limiting how fast one user may send requests, without slowing anyone else."""

from collections.abc import Callable

from cachetools import TTLCache

_BURST_MS = 30_000
_MOST_USERS = 100_000


class Throttle:
    """A user may spend 30 points at once, and gets one back each second."""

    def __init__(self, now: Callable[[], int]) -> None:
        self._now = now
        # When each user has all their points back.
        self._clear_at: TTLCache[int, int] = TTLCache(_MOST_USERS, _BURST_MS, now)

    def wait_ms(self, user: int, points: int = 1) -> int:
        """Return how long until the user has these points."""
        return max(self._clear_at.get(user, 0) + points * 1000 - _BURST_MS - self._now(), 0)

    def spend(self, user: int, points: int = 1) -> bool:
        """Take the points if the user has them."""
        if self.wait_ms(user, points):
            return False
        now = self._now()
        self._clear_at[user] = max(self._clear_at.get(user, 0), now) + points * 1000
        return True
