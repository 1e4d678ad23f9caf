"""Starting interactions in batches, and dropping those that can no longer be answered in time.

One that comes to an idle bot starts at once. Those that follow it closely wait a moment and start
together, so they share a commit, and each costs far less CPU.

A batch has a limit. If all were started at once in an overload, all would be late, and a late one
costs more: it is acknowledged first and answered afterwards. A slow Discord holds up no batch.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable

from bot.ui.delivery.patience import Patience

log = logging.getLogger(__name__)

SECONDS_APART = 0.06  # small beside the trip from a phone to Discord and back
_SECONDS_APART_WHEN_BEHIND = 0.005
_MOST_IN_BATCH = 32  # counting the steps of earlier ones that still wait to be saved
_TOO_LATE_SECONDS = 1.5  # of Discord's three: the rest is needed to save the move and to answer
_SECONDS_TO_RETRY = 10  # to see "This interaction failed", and to press again


class Backlog:
    def __init__(
        self, elapsed: Callable[[], int], patience: Patience, steps_waiting: Callable[[], int]
    ) -> None:
        self._elapsed = elapsed
        self._patience = patience
        self._steps_waiting = steps_waiting
        self._next_batch: asyncio.TimerHandle | None = None
        # Each with its interaction's id, oldest first.
        self._moves: deque[tuple[int, asyncio.Future[bool]]] = deque()
        self._others: deque[tuple[int, asyncio.Future[bool]]] = deque()
        self._were_left_over = False  # by the last batch
        self._retries_until = 0

    @property
    def is_behind(self) -> bool:
        """Say whether presses pile up, or a player whose press was dropped needs more time."""
        return self._were_left_over or self._elapsed() < self._retries_until

    async def admits(self, interaction: int, is_move: bool) -> bool:
        """Wait until an interaction may start. False: it could no longer be answered in time."""
        turn: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        (self._moves if is_move else self._others).append((interaction, turn))
        if not self._next_batch:
            self._start_batch()
        return await turn

    def _start_batch(self) -> None:
        self._next_batch = None
        if not (self._moves or self._others):
            return
        places = _MOST_IN_BATCH - self._steps_waiting()
        for waiting in self._moves, self._others:
            while waiting:
                interaction, turn = waiting[0]
                # A late one is still worth a try, unless it would keep others waiting.
                is_late = self._patience.lateness(interaction) > _TOO_LATE_SECONDS
                drops = is_late and self._were_left_over
                if drops:
                    self._note_drop()
                elif places > 0:
                    places -= 1
                else:
                    break
                waiting.popleft()
                if not turn.cancelled():
                    turn.set_result(not drops)
        self._were_left_over = bool(self._moves or self._others)
        seconds = _SECONDS_APART_WHEN_BEHIND if self._were_left_over else SECONDS_APART
        self._next_batch = asyncio.get_running_loop().call_later(seconds, self._start_batch)

    def _note_drop(self) -> None:
        if self._elapsed() >= self._retries_until:
            log.warning("Presses are coming faster than they can be answered, so some are dropped.")
        self._retries_until = self._elapsed() + _SECONDS_TO_RETRY * 1000
