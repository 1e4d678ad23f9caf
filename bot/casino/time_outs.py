"""Hands that the table played for someone who ran out of time, kept until that person is told."""

from typing import NamedTuple

from bot.casino.live_table import LiveTable
from bot.engine.events import Forced
from bot.engine.round import Box, Round
from bot.store.tables import Address

_MOST_KEPT = 5000  # the oldest go first; `/blackjack history` still has their rounds


class TimeOut(NamedTuple):
    address: Address
    round: Round
    box: Box
    is_told: bool


class TimeOuts:
    def __init__(self) -> None:
        self._latest: dict[tuple[int, int], TimeOut] = {}  # by server and user

    def follow(self, live: LiveTable) -> None:
        for round_ in filter(None, (live.state.overtaken, live.state.round)):
            for box in round_.boxes:
                if box.forced is Forced.IDLE and (user := live.players[box.player].user):
                    self._note(user, TimeOut(live.address, round_, box, is_told=False))

    def take(self, guild: int, user: int) -> TimeOut | None:
        """Return a person's latest time-out, once."""
        found = self._latest.get((guild, user))
        if not found or found.is_told:
            return None
        self._latest[guild, user] = found._replace(is_told=True)
        return found

    def _note(self, user: int, new: TimeOut) -> None:
        key = new.address.guild, user
        old = self._latest.get(key)
        if old and old.address == new.address and old.round.number >= new.round.number:
            new = new._replace(is_told=old.is_told) if old.round.number == new.round.number else old
        self._latest[key] = new
        if len(self._latest) > _MOST_KEPT:
            del self._latest[next(iter(self._latest))]
