"""A table while it is in memory."""

import asyncio
from typing import Protocol

from bot.casino.clock import Timer
from bot.engine.table import Table
from bot.store.servers import Settings
from bot.store.tables import Address, Player


class LiveTable:
    """`state` is always something that was committed. It changes only under `lock`."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.lock = asyncio.Lock()
        self.state = Table(address.channel, address.number)
        self.players: dict[int, Player] = {}
        self.settings = Settings()
        self.loaded = False  # False again whenever the database may know better
        self.owed_time = False  # its players could not act, so its clocks must start again
        self.rescued_round = 0  # the last round that got new clocks because its message was gone
        self.timer: Timer | None = None
        self.message: int | None = None
        self.ping: int | None = None
        self.shown_round = 0  # the latest round whose commitment has been on screen

    def player_of(self, user: int) -> int | None:
        for number, player in self.players.items():
            if player.user == user:
                return number
        return None

    def has_seated(self, user: int, now: int) -> bool:
        return self.state.seat(self.player_of(user) or 0, now) is not None


class ChannelTables:
    """A channel's tables. `lock` is held while a table is being chosen."""

    def __init__(self, guild: int, channel: int) -> None:
        self.guild = guild
        self.channel = channel
        self.lock = asyncio.Lock()
        self.tables: dict[int, LiveTable] = {}
        self.listed = False
        self.used = 0

    def table(self, number: int) -> LiveTable:
        if number not in self.tables:
            self.tables[number] = LiveTable(Address(self.guild, self.channel, number))
        return self.tables[number]


class Audience(Protocol):
    """Whatever shows tables to their players."""

    def redraw(self, live: LiveTable) -> None:
        """Show a table that changed without a press on it."""

    async def can_see(self, live: LiveTable) -> bool:
        """Find out whether a table is still on show, putting it back if it has gone."""
