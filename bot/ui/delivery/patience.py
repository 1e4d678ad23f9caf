"""How long an answer may take to prepare before the interaction must be acknowledged instead."""

from collections.abc import Callable

import discord

_LONGEST_SECONDS = 1.5
# An answer that is ready by then travels as fast as an acknowledgement, and saves a request.
_SHORTEST_SECONDS = 0.2
_DEADLINE_SECONDS = 2.5  # Discord's three, less a margin
_HALF_LIFE_MS = 30_000  # a slow request counts half as much after this long
_DRIFT = 0.01  # how fast our clock and Discord's may move apart


class Patience:
    """Allows for the time lost on the way here, and for how slow Discord has lately been."""

    def __init__(self, now: Callable[[], int]) -> None:
        self._now = now
        self._least_delay = float("inf")
        self._delay_at = 0
        self._slowest = 0.0
        self._slowest_at = 0

    def seconds(self, interaction: int) -> float:
        """Return how long the interaction with this id can wait from now."""
        spare = _DEADLINE_SECONDS - self._request_seconds() - self.lateness(interaction)
        return max(min(spare, _LONGEST_SECONDS), _SHORTEST_SECONDS)

    def note_request(self, seconds: float) -> None:
        """Learn from how long a first answer took."""
        self._slowest = max(self._request_seconds(), min(seconds, _DEADLINE_SECONDS))
        self._slowest_at = self._now()

    def _request_seconds(self) -> float:
        age = abs(self._now() - self._slowest_at)
        return self._slowest * float(0.5 ** (age / _HALF_LIFE_MS))

    def lateness(self, interaction: int) -> float:
        """Return an id's age in seconds. The least age ever seen counts as no delay."""
        now = self._now()
        delay = (now - (interaction >> 22) - discord.utils.DISCORD_EPOCH) / 1000
        drift, self._delay_at = abs(now - self._delay_at) / 1000 * _DRIFT, now
        self._least_delay = min(self._least_delay + drift, delay)
        return delay - self._least_delay
