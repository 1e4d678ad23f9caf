"""Saving which finished tables are up to date on screen, so that a start redraws only the rest."""

from contextlib import suppress

from bot.casino.clock import Clock
from bot.store import unshown
from bot.store.database import Database, Unavailable
from bot.store.places import Address

_SAVE_SECONDS = 15


class ShownNotes:
    """Notes are saved many to a commit. One that is lost costs only a needless redraw."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._versions: dict[Address, int] = {}

    def add(self, address: Address, version: int) -> None:
        if not self._versions:
            self._clock.later(_SAVE_SECONDS, self.save)
        self._versions[address] = version

    async def withdraw(self, address: Address) -> None:
        self._versions.pop(address, None)
        with suppress(Unavailable):
            await self._database.write(lambda tx: unshown.mark(tx, address))

    async def save(self) -> None:
        versions, self._versions = self._versions, {}
        if versions:
            with suppress(Unavailable):
                await self._database.write(lambda tx: unshown.clear(tx, versions))
