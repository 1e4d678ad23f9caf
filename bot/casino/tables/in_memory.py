"""The tables that are in memory, by place. A place leaves memory when it has been idle a while."""

import asyncio
from collections.abc import Iterator

from bot.casino.clock import Clock
from bot.casino.scheduler import Scheduler
from bot.casino.tables.live_table import LiveTable
from bot.store import Database, Place, interactions

_IDLE_SECONDS = 300


class PlaceTables:
    """One place's tables. `lock` is held while one of them is being chosen for a player."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.lock = asyncio.Lock()
        self.tables: dict[int, LiveTable] = {}
        self.is_complete = False  # whether `tables` has every one that the database has
        self.used = 0  # when last, by `Clock.elapsed`

    def table(self, number: int) -> LiveTable:
        if number not in self.tables:
            self.tables[number] = LiveTable(self.place.table(number))
        return self.tables[number]

    @property
    def is_busy(self) -> bool:
        held = self.tables.values()
        return self.lock.locked() or any(
            live.lock.locked() or (live.loaded and live.state.deadline) for live in held
        )


class InMemory:
    def __init__(self, database: Database, scheduler: Scheduler, clock: Clock) -> None:
        self._database = database
        self._scheduler = scheduler
        self._clock = clock
        self.places: dict[Place, PlaceTables] = {}

    def __iter__(self) -> Iterator[LiveTable]:
        return iter([live for here in self.places.values() for live in here.tables.values()])

    def __contains__(self, live: LiveTable) -> bool:
        """Say whether a table is still in memory. If not, a newer copy may have taken its place."""
        here = self.places.get(live.place)
        return here is not None and here.tables.get(live.address.number) is live

    def at(self, place: Place) -> PlaceTables:
        """Return a place's tables, and keep them in memory for a while."""
        here = self.places.get(place)
        if here is None:
            here = self.places[place] = PlaceTables(place)
            self._tidy_later()
        here.used = self._clock.elapsed()
        return here

    def _tidy_later(self) -> None:
        self._scheduler.within(_IDLE_SECONDS, ("Tidying up",), self._tidy)

    async def _tidy(self) -> None:
        """Let idle places leave memory, and old interactions the database."""
        now, idle_since = self._clock.now(), self._clock.elapsed() - _IDLE_SECONDS * 1000
        for place, here in list(self.places.items()):
            if here.used <= idle_since and not here.is_busy:
                del self.places[place]
                for live in here.tables.values():
                    live.loaded = False
        if self.places:
            self._tidy_later()
        while await self._database.write(lambda tx: interactions.forget_old(tx, now)):
            pass
