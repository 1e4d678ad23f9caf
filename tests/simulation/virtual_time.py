"""An event loop that jumps to its next timer instead of waiting for it."""

import asyncio
import math
import selectors

_START_MS = 1_800_000_000_000


class _Jumps(selectors.SelectSelector):
    elapsed_ms = 0

    def select(self, timeout=None):
        if timeout is None:
            raise RuntimeError("deadlock: every task waits, and no timer is running")
        self.elapsed_ms += math.ceil(timeout * 1000)
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._jumps = _Jumps()
        super().__init__(self._jumps)

    def now(self):
        """Return Unix milliseconds."""
        return _START_MS + self._jumps.elapsed_ms

    def time(self):
        return self._jumps.elapsed_ms / 1000

    def call_at(self, when, *args, **kwargs):
        # Between two ticks, so that rounding cannot decide whether a timer is due.
        return super().call_at((round(when * 1000) - 0.5) / 1000, *args, **kwargs)
