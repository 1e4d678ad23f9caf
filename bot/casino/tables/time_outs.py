"""Hands that the table played for someone who ran out of time, kept until that person is told."""

from typing import NamedTuple

from cachetools import FIFOCache

from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.table_runner import TableRunner
from bot.engine import Box, Round
from bot.engine.events import Forced
from bot.store import Address

_MOST_KEPT = 5000  # the oldest go first; `/blackjack history` still has their rounds


class TimeOut(NamedTuple):
    address: Address
    round: Round
    box: Box

    @property
    def hand(self) -> tuple[Address, int, int]:
        return self.address, self.round.number, self.box.player


class TimeOuts:
    def __init__(self, tables: TableRunner) -> None:
        # By server and user.
        self._untold: FIFOCache[tuple[int, int], TimeOut] = FIFOCache(_MOST_KEPT)
        self._told: FIFOCache[tuple[Address, int, int], None] = FIFOCache(_MOST_KEPT)
        tables.loaded.listen(self._follow)
        tables.stepped.listen(self._follow)

    def _follow(self, live: LiveTable, _: object) -> None:
        if not live.place.is_ordinary:
            return
        for round_ in filter(None, (live.state.overtaken, live.state.round)):
            for box in round_.boxes:
                if box.forced is Forced.IDLE and (user := live.players[box.player].user):
                    found = TimeOut(live.address, round_, box)
                    if found.hand not in self._told:
                        self._untold[live.address.guild, user] = found

    def take(self, guild: int, user: int) -> TimeOut | None:
        """Return a person's latest time-out, once."""
        if found := self._untold.pop((guild, user), None):
            self._told[found.hand] = None
        return found
