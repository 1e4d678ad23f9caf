"""The time of day, kept right whatever happens to the host's clock."""

import logging
import time
from collections.abc import Callable

from bot.signals import Signal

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
