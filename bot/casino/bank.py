"""Work on wallets away from the tables, which the tables must hear of."""

from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from cachetools import FIFOCache

from bot.casino.clock import Clock
from bot.casino.request import Request
from bot.casino.servers import Servers
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.open_hands import OpenHands
from bot.casino.tables.table_runner import TableRunner
from bot.engine import CHIP, Refusal, chips, commands
from bot.engine.money import MAX_BALANCE
from bot.signals import Signal
from bot.store import (
    DAY_MS,
    Account,
    Database,
    Fault,
    Transaction,
    Unavailable,
    Wallets,
    interactions,
)
from bot.store.commits import Broke
from bot.store.ledger import ledger_queries
from bot.store.ledger.free_chips import FreeChips, free_chips
from bot.words import joined, msg

T = TypeVar("T")


class Bank:
    def __init__(
        self,
        database: Database,
        tables: TableRunner,
        servers: Servers,
        clock: Clock,
        hands: OpenHands,
    ) -> None:
        self._hands = hands
        self._database = database
        self._tables = tables
        self._servers = servers
        self._clock = clock
        self.ban_changed = Signal[Account]()
        self.barred = Signal[Account]()  # banned, on a break or erased, just now
        self.erased = Signal[int, int, int]()  # the server, the player, and who they were
        self.done: FIFOCache[int, None] = FIFOCache(1000)  # the latest interactions of `transact`
        self.resetting: Counter[int] = Counter()  # the resets under way in each server

    async def transact(
        self, request: Request, work: Callable[[Transaction, Wallets, Account], Awaitable[T]]
    ) -> T:
        """Do an interaction's work on the asker's account, atomically and only once.

        That opens no wallet. Work that moves the asker's chips calls `request.account` first.
        """
        now = self._clock.now()

        async def once(tx: Transaction, wallets: Wallets) -> T:
            await interactions.claim(tx, request.interaction, now)
            asker = await wallets.register(request.guild, request.user, request.name)
            return await work(tx, wallets, asker)

        result = await self.with_wallets(now, once)
        self.done[request.interaction] = None
        return result

    async def enter(self, request: Request) -> Account:
        """Return the asker's account, opening their wallet if they have none.

        A refusal must store nothing, so make every check before calling this.
        """
        return await self.with_wallets(
            self._clock.now(), lambda _, wallets: request.account(wallets)
        )

    async def preview(self, request: Request) -> Account:
        """Return the asker's account as `enter` would, but store nothing about them."""
        now = self._clock.now()
        account = await self._database.read_latest(
            lambda tx: Wallets(tx, now).preview(request.guild, request.user, request.name)
        )
        self._notice_season(account)
        return account

    async def find(self, guild: int, user: int) -> Account | None:
        """Return someone's account if they have one, for a report."""
        now = self._clock.now()
        return await self._database.read(lambda tx: Wallets(tx, now).find(guild, user))

    async def free_chips(self, request: Request, account: Account) -> FreeChips:
        """Say what `daily` would give in this channel, or when it next gives anything."""
        server, now = await self._servers.get(request.guild), self._clock.now()
        least = server.rules(request.channel, request.parent).min_bet * CHIP
        return await self._database.read(free_chips, account, server, least, now)

    async def advise(self, request: Request, broke: Broke) -> None:
        """Tell a player who cannot pay how to get more, or when, unless they have other advice."""
        account = await self.preview(request)
        if not account.is_barred(self._clock.now()):
            free = await self.free_chips(request, account)
            broke.can_claim = free.due
            if broke.message is broke.shortfall:
                broke.message = joined([broke.shortfall, free.advice])

    async def look_up(self, guild: int, user: int) -> Account | None:
        """Return someone's account if they have one, with any reset entered in its ledger."""
        return await self.with_wallets(
            self._clock.now(), lambda _, wallets: wallets.find(guild, user, to_change=True)
        )

    async def with_wallets(
        self, now: int, work: Callable[[Transaction, Wallets], Awaitable[T]]
    ) -> T:
        """Do work on wallets in one transaction, and tell the tables where their owners play."""

        async def whole(tx: Transaction) -> tuple[T, Wallets]:
            wallets = Wallets(tx, now)
            result = await work(tx, wallets)
            await wallets.save()
            return result, wallets

        result, wallets = await self._database.write(whole)
        self._hands.wallets_changed(wallets.changed)
        for account in wallets.accounts.values():
            self._notice_season(account)
        return result

    def _notice_season(self, account: Account) -> None:
        """Reload a server if another process began a season, as `cutcard erase --everyone` does."""
        if self._servers.is_behind(account.guild, account.season):
            self._servers.forget(account.guild)
            for live in self._tables.in_memory(account.guild):
                self._tables.distrust(live)

    def check_open(self, guild: int) -> None:
        if guild in self.resetting:
            raise Refusal(
                msg("A manager is resetting this server's wallets. Bet again in a moment.")
            )

    async def unseat(self, account: Account) -> dict[LiveTable, int]:
        """Free a barred player's seats, and return the bets refunded. Dealt hands play on."""
        refunded = {}
        self.barred.send(account)
        if account.staked:
            with suppress(Unavailable):  # a table refunds them when it does load
                await self._tables.load_stakes(account)
        for live in self._tables.in_memory(account.guild):
            if account.id in live.players or live.lock.locked():
                had_bet = live.state.bet_of(account.id)
                with suppress(Refusal, Fault):  # a failed table refunds them when it loads
                    if await self._tables.apply(live, commands.Leave(account.id, keep_hand=True)):
                        self._tables.redraw(live)
                        refunded[live] = live.withdrawn.get(account.id, 0) if had_bet else 0
        return {live: amount for live, amount in refunded.items() if amount}


async def forget(tx: Transaction, wallets: Wallets, account: Account, now: int) -> None:
    """Erase an account that has nothing at stake."""
    for at, _ in await ledger_queries.gifts_since(tx, account.id, now - DAY_MS):
        # A new wallet won't show these gifts, so delay the rescue that would replace them.
        account.rescue_after = max(account.rescue_after, at + DAY_MS)
    await wallets.erase(account)


def above_zero(amount: int) -> int:
    """Refuse to give, grant or take nothing."""
    if not amount:
        raise Refusal(msg("That works out to 0. The minimum is {least}.", least=chips(1)))
    return amount


def check_under_limit(account: Account, amount: int) -> None:
    if account.balance + account.staked + amount > MAX_BALANCE:
        most = chips(MAX_BALANCE)
        raise Refusal(msg("That would put a wallet over the limit of {most}.", most=most))
