"""Interactions that come faster than the bot can answer them.

If all were started at once, all would be late, and a late one costs more: it is acknowledged first
and answered afterwards. So only a few start in each pass of the event loop, and none while many
steps wait to be saved. The rest wait here. A slow Discord does not hold them up.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable

from bot.ui.delivery.patience import Patience

log = logging.getLogger(__name__)

_STARTS_A_PASS = 4
_MOST_STEPS_WAITING = 32
_LOOK_AGAIN_SECONDS = 0.005
_TOO_LATE_SECONDS = 1.5  # of Discord's three: the rest is needed to save the move and to answer
_SECONDS_TO_RETRY = 10  # to see "This interaction failed", and to press again


class Backlog:
    def __init__(
        self, elapsed: Callable[[], int], patience: Patience, steps_waiting: Callable[[], int]
    ) -> None:
        self._elapsed = elapsed
        self._patience = patience
        self._steps_waiting = steps_waiting
        self._started = 0  # in this pass
        self._next: asyncio.Handle | None = None
        # Each with its interaction's id, oldest first.
        self._moves: deque[tuple[int, asyncio.Future[bool]]] = deque()
        self._others: deque[tuple[int, asyncio.Future[bool]]] = deque()
        self._behind_until = 0

    @property
    def is_behind(self) -> bool:
        """Say whether a press is waiting, or a player whose press was dropped needs more time."""
        return bool(self._moves or self._others) or self._elapsed() < self._behind_until

    async def admits(self, interaction: int, is_move: bool) -> bool:
        """Wait until an interaction may start. False: it could no longer be answered in time."""
        loop = asyncio.get_running_loop()
        self._next = self._next or loop.call_soon(self._next_pass)
        if not (self._moves or self._others) and self._take_turn():
            return True
        turn: asyncio.Future[bool] = loop.create_future()
        (self._moves if is_move else self._others).append((interaction, turn))
        return await asyncio.shield(turn)  # or a cancelled caller would break `_next_pass`

    def _take_turn(self) -> bool:
        is_free = self._started < _STARTS_A_PASS and self._steps_waiting() < _MOST_STEPS_WAITING
        self._started += is_free
        return is_free

    def _next_pass(self) -> None:
        self._started, self._next = 0, None
        for waiting in self._moves, self._others:
            while waiting:
                interaction, turn = waiting[0]
                if self._patience.lateness(interaction) > _TOO_LATE_SECONDS:
                    self._drop(turn)
                elif self._take_turn():
                    turn.set_result(True)
                else:
                    break
                waiting.popleft()
        if self._started:
            self._next = asyncio.get_running_loop().call_soon(self._next_pass)
        elif self._moves or self._others:
            self._next = asyncio.get_running_loop().call_later(_LOOK_AGAIN_SECONDS, self._next_pass)

    def _drop(self, turn: asyncio.Future[bool]) -> None:
        if self._elapsed() >= self._behind_until:
            log.warning("Presses are coming faster than they can be answered, so some are dropped.")
        self._behind_until = self._elapsed() + _SECONDS_TO_RETRY * 1000
        turn.set_result(False)
