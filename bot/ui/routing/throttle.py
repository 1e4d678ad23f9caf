"""Limiting how fast one user may send requests, without slowing anyone else."""

from collections.abc import Callable

_BURST_MS = 30_000


class Throttle:
    """A user may spend 30 points at once, and gets one back each second."""

    def __init__(self, now: Callable[[], int]) -> None:
        self._now = now
        self._clear_at: dict[int, int] = {}  # when each user has all their points back
        self._most = 1000

    def wait_ms(self, user: int, points: int = 1) -> int:
        """Return how long until the user has these points."""
        return max(self._clear_at.get(user, 0) + points * 1000 - _BURST_MS - self._now(), 0)

    def spend(self, user: int, points: int = 1) -> bool:
        """Take the points if the user has them."""
        if self.wait_ms(user, points):
            return False
        now = self._now()
        self._clear_at[user] = max(self._clear_at.get(user, 0), now) + points * 1000
        if len(self._clear_at) > self._most:
            self._clear_at = {who: at for who, at in self._clear_at.items() if at > now}
            self._most = max(2 * len(self._clear_at), 1000)
        return True
