"""A press acts only on what its player has had time to see.

The second tap of a double tap lands on whichever button has taken the first one's place, and so
does a finger that was on its way down when the cards were dealt. Such a press is ignored.
"""

from collections.abc import Callable
from enum import Enum, auto

import discord
from cachetools import LRUCache

TO_SEE_MS = 850
TO_CONFIRM_MS = 1500
_MOST_USERS = 20_000


class Waits(Enum):
    """Whether a button is ignored until its player has had time to see it."""

    NEVER = auto()
    ALWAYS = auto()  # it stakes chips, makes a move or cannot be undone
    UNLESS_REPEATED = auto()  # it is meant to be tapped several times, as ×2 is


class TimeToSee:
    def __init__(self, elapsed: Callable[[], int]) -> None:
        self._elapsed = elapsed
        self._last_press: LRUCache[int, tuple[int, str]] = LRUCache(_MOST_USERS)
        self._held_until: LRUCache[int, int] = LRUCache(_MOST_USERS)

    def admits(self, press: discord.Interaction, action: str, waits: Waits) -> bool:
        """Say whether a press or a form's Submit counts, and if so note it."""
        # The time in its id says when the finger came down, however late the press arrives here.
        user, at = press.user.id, press.id >> 22
        if waits is not Waits.NEVER:
            last_at, last_action = self._last_press.get(user, (0, ""))
            is_repeat = waits is Waits.UNLESS_REPEATED and action == last_action
            if abs(at - last_at) < TO_SEE_MS and not is_repeat:
                return False
            if self._elapsed() < self._held_until.get(user, 0):
                return False
        self._last_press[user] = at, action
        return True

    def dealt(self, user: int) -> None:
        """Note that a deal which somebody else caused has just changed a player's buttons."""
        self._hold(user, TO_SEE_MS)

    def asked(self, user: int) -> None:
        """Note that somebody has just been asked to confirm what cannot be undone."""
        self._hold(user, TO_CONFIRM_MS)

    def _hold(self, user: int, ms: int) -> None:
        self._held_until[user] = max(self._held_until.get(user, 0), self._elapsed() + ms)
