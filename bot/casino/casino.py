"""The casino's parts, wired together."""

from collections.abc import Callable

from bot.casino.admin import Admin
from bot.casino.bank import Bank
from bot.casino.clock import Clock
from bot.casino.coaching import Coaching
from bot.casino.reports import Reports
from bot.casino.seating import Seating
from bot.casino.servers import Servers
from bot.casino.table_runner import TableRunner
from bot.engine.fairness import Chance
from bot.store.database import Database


class Casino:
    """`is_ours` says whether this process runs a server's tables."""

    def __init__(
        self, database: Database, clock: Clock, chance: Chance, is_ours: Callable[[int], bool]
    ) -> None:
        self.clock = clock
        self.servers = Servers(database)
        self.tables = TableRunner(database, self.servers, clock, chance)
        self.bank = Bank(database, self.tables, self.servers, clock)
        self.seating = Seating(self.tables, self.servers, self.bank, clock)
        self.admin = Admin(self.bank, self.tables, self.servers, clock)
        self.coaching = Coaching(database, self.tables, clock, is_ours)
        self.reports = Reports(database, self.servers, self.coaching, clock)
        self._is_ours = is_ours
        self._share = 0.0  # until it opens
        database.on_reconnect = self._start_over

    def open(self, share: float = 1) -> None:
        """Pick up where the last run stopped. Call it once presses can arrive.

        `share` is this process's part of all the shards.
        """
        self._share = share
        self.clock.start(self.tables.recover(self._is_ours, share))
        self.coaching.watch_for_quiet()

    async def close(self) -> None:
        await self.clock.stop()
        self.coaching.quick.stop()
        self.coaching.slow.stop()

    def _start_over(self) -> None:
        self.servers.forget()
        self.tables.doubt_all()
        if self._share:
            self.open(self._share)
