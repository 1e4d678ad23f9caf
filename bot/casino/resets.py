"""Bringing every wallet into the new season after a reset."""

from contextlib import suppress
from functools import partial

from bot.casino.clock import Clock
from bot.casino.scheduler import Scheduler
from bot.store import Database, Transaction, Unavailable, Wallets
from bot.store.ledger import wallets

_BATCH = 100  # wallets in one transaction, which a press may have to wait for


class Resets:
    def __init__(self, database: Database, scheduler: Scheduler, clock: Clock) -> None:
        self._database = database
        self._scheduler = scheduler
        self._clock = clock

    async def catch_up(self, guild: int) -> None:
        """Put wallets that a reset has not reached on the chips board: a batch now, the rest soon.

        A wallet is right without this whenever it is used. So after a kill, the rest can wait for
        the next look at the board.
        """
        key = "Resetting the wallets of server", guild
        with suppress(Unavailable):
            if key not in self._scheduler and await self._batch(guild):
                self._scheduler.after(0, key, partial(self._finish, guild))

    async def _finish(self, guild: int) -> None:
        while await self._batch(guild):
            pass

    async def _batch(self, guild: int) -> bool:
        """Bring some wallets into the new season. Say whether more may be left."""
        now = self._clock.now()

        async def work(tx: Transaction) -> bool:
            found = Wallets(tx, now)
            await found.load(await wallets.behind(tx, guild, _BATCH))
            await found.save()
            return len(found.accounts) == _BATCH

        return await self._database.write(work)
