"""What the feature that runs a kind of place tells other features about its tables."""

from typing import NamedTuple, Protocol

from bot.casino.request import Request
from bot.casino.tables.live_table import LiveTable
from bot.engine import Rules


class NextRound(NamedTuple):
    """`player` is the number under which the asker would play it, or 0 for a stranger."""

    live: LiveTable
    rules: Rules
    player: int


class Game(Protocol):
    async def next_round(self, request: Request, table: int) -> NextRound:
        """Return the next round at one of its tables, or refuse if it will deal no more."""
