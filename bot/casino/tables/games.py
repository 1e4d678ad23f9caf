"""What the feature that runs a kind of place tells other features about its tables."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from bot.casino.request import Request
from bot.casino.tables.live_table import LiveTable
from bot.engine import Rules


class NextRound(NamedTuple):
    """`player` is the number under which the asker would play it, or 0 for a stranger."""

    live: LiveTable
    rules: Rules
    player: int


class Game(ABC):
    @abstractmethod
    async def next_round(self, request: Request, table: int) -> NextRound:
        """Return the next round at one of its tables, or refuse if it will deal no more."""

    async def current(self, request: Request) -> LiveTable | None:
        """Return its table here that the asker is in, if that comes before an ordinary one."""
        return None

    async def channels(self, guild: int) -> list[int]:
        """Return the channel of each of its games that a manager's `close` would end."""
        return []

    async def call_off(self, guild: int, channel: int | None) -> int:
        """End its games that hold wallets' chips, as a manager asks, and return how many.

        They are those of a channel and its threads or, without one, of the whole server.
        """
        return 0
