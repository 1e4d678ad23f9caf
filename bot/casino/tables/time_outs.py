"""Hands that the table played for someone who ran out of time, kept until that person is told."""

from typing import NamedTuple

from cachetools import FIFOCache

from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.table_runner import TableRunner
from bot.engine import Box, Round, Table
from bot.engine.events import Forced
from bot.store import Address

_MOST_KEPT = 5000  # the oldest go first; `/blackjack history` still has their rounds


class TimeOut(NamedTuple):
    address: Address
    round: Round
    box: Box


class TimeOuts:
    """Only the step in which time runs out is news, so no restart can repeat it."""

    def __init__(self, tables: TableRunner) -> None:
        # By server and user.
        self._untold: FIFOCache[tuple[int, int], TimeOut] = FIFOCache(_MOST_KEPT)
        tables.stepped.listen(self._follow)

    def _follow(self, live: LiveTable, before: Table) -> None:
        was, state = before.live, live.state
        if not (was and live.place.is_ordinary):
            return
        round_ = state.round if state.seal is before.seal else state.overtaken
        for box in round_.boxes if round_ else ():
            if round_ and box.forced is Forced.IDLE and (user := live.players[box.player].user):
                key, old = (live.address.guild, user), was.box(box.player)
                is_new = old and (old.insurance, old.active) != (box.insurance, box.active)
                if is_new or key in self._untold:  # then it gets the hand as it is now
                    self._untold[key] = TimeOut(live.address, round_, box)

    def take(self, guild: int, user: int) -> TimeOut | None:
        """Return a person's latest time-out, once."""
        return self._untold.pop((guild, user), None)
