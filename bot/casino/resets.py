"""What follows a reset: bringing every wallet into the new season, and telling each player once."""

from contextlib import suppress

from bot.casino.clock import Clock
from bot.casino.request import Request
from bot.engine.chips import chips
from bot.engine.refusal import Refusal
from bot.store.account import Account
from bot.store.database import Database, Transaction, Unavailable
from bot.store.ledger import wallets
from bot.store.ledger.wallets import Wallets
from bot.words import joined, msg
from bot.words.times import date_and_time

_BATCH = 100  # wallets in one transaction, which a press may have to wait for


class WasReset(Refusal):
    """A player's first bet or gift since a reset. Once they have seen this, call `Resets.told`."""

    def __init__(self, account: Account, is_gift: bool) -> None:
        self.at = account.untold_reset
        news = msg(
            "A manager reset this server's economy on {date}, and everyone started again. "
            "You now have **{balance}**.",
            date=date_and_time(self.at),
            balance=chips(account.balance),
        )
        stopped = msg("Nothing was bet: bet again when you are ready.")
        if is_gift:
            stopped = msg("Nothing was given: give again if you still want to.")
        super().__init__(joined([news, stopped]))


def check_told(account: Account, now: int, *, is_gift: bool = False) -> None:
    if account.untold_reset:
        account.check_welcome(now)
        raise WasReset(account, is_gift)


class Resets:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._running: set[int] = set()

    async def told(self, request: Request, news: WasReset) -> None:
        """Note that a player has seen the news, so that their next bet or gift is made."""
        now = self._clock.now()

        async def work(tx: Transaction) -> None:
            found = Wallets(tx, now)
            account = await found.find(request.guild, request.user, to_change=True)
            if account and account.untold_reset == news.at:
                account.untold_reset = 0
            await found.save()

        with suppress(Unavailable):  # they are told again, which is the safe side
            await self._database.write(work)

    async def catch_up(self, guild: int) -> None:
        """Put wallets that a reset has not reached on the chips board: a batch now, the rest soon.

        A wallet is right without this whenever it is used. So after a kill, the rest can wait for
        the next look at the board.
        """
        if guild in self._running:
            return
        with suppress(Unavailable):
            is_due = await self._database.read_latest(lambda tx: wallets.behind(tx, guild, 1))
            if is_due and await self._batch(guild):
                self._running.add(guild)
                self._clock.start(self._finish(guild))

    async def _finish(self, guild: int) -> None:
        try:
            with suppress(Unavailable):
                while await self._batch(guild):
                    pass
        finally:
            self._running.discard(guild)

    async def _batch(self, guild: int) -> bool:
        """Bring some wallets into the new season. Say whether more may be left."""
        now = self._clock.now()

        async def work(tx: Transaction) -> bool:
            found = Wallets(tx, now)
            await found.load(await wallets.behind(tx, guild, _BATCH))
            await found.save()
            return len(found.accounts) == _BATCH

        return await self._database.write(work)
