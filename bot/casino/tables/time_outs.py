"""Hands that the table played for someone who ran out of time, kept until that person is told."""

from typing import Any, NamedTuple

from bot.casino.tables.live_table import LiveTable
from bot.engine.events import Forced
from bot.engine.round import Box, Round
from bot.store.places import Address

_MOST_KEPT = 5000  # the oldest go first; `/blackjack history` still has their rounds


class TimeOut(NamedTuple):
    address: Address
    round: Round
    box: Box

    @property
    def hand(self) -> tuple[Address, int, int]:
        return self.address, self.round.number, self.box.player


class TimeOuts:
    def __init__(self) -> None:
        self._untold: dict[tuple[int, int], TimeOut] = {}  # by server and user
        self._told: dict[tuple[Address, int, int], None] = {}  # an ordered set of hands

    def follow(self, live: LiveTable) -> None:
        for round_ in filter(None, (live.state.overtaken, live.state.round)):
            for box in round_.boxes:
                if box.forced is Forced.IDLE and (user := live.players[box.player].user):
                    found = TimeOut(live.address, round_, box)
                    if found.hand not in self._told:
                        self._untold[live.address.guild, user] = found
                        _trim(self._untold)

    def take(self, guild: int, user: int) -> TimeOut | None:
        """Return a person's latest time-out, once."""
        if found := self._untold.pop((guild, user), None):
            self._told[found.hand] = None
            _trim(self._told)
        return found


def _trim(kept: dict[Any, Any]) -> None:
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]
