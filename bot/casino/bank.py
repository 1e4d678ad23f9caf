"""Wallets away from the tables: the daily gift, rescues, gifts, breaks and erasure."""

from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from bot.casino.clock import Clock
from bot.casino.parsing.amounts import parse_amount
from bot.casino.request import Person, Request
from bot.casino.servers import Servers
from bot.casino.table_runner import TableRunner
from bot.engine import commands
from bot.engine.chips import CHIP, MAX_BALANCE, chips
from bot.engine.refusal import Refusal
from bot.store import interactions, ledger_queries
from bot.store.account import DAY_MS, Account
from bot.store.database import Database, Transaction, Unavailable
from bot.store.faults import Fault
from bot.store.movements import Reason
from bot.store.servers import Server
from bot.store.tables import Player
from bot.store.wallets import Wallets

T = TypeVar("T")

RESCUE_EVERY_MS = 60 * 60 * 1000
_STREAK_BONUS_DAYS = 10  # each adds a tenth of the daily gift


class Claim(NamedTuple):
    """A daily gift, or with no streak a rescue."""

    amount: int
    balance: int
    streak: int
    next_daily: int


class Bank:
    def __init__(
        self, database: Database, tables: TableRunner, servers: Servers, clock: Clock
    ) -> None:
        self._database = database
        self._tables = tables
        self._servers = servers
        self._clock = clock
        self.resetting: Counter[int] = Counter()

    async def transact(
        self, request: Request, work: Callable[[Transaction, Wallets, Account], Awaitable[T]]
    ) -> T:
        """Do an interaction's work on the asker's account, atomically and only once."""
        now = self._clock.now()

        async def once(tx: Transaction, wallets: Wallets) -> T:
            await interactions.claim(tx, request.interaction, now)
            return await work(tx, wallets, await request.account(wallets))

        return await self._with_wallets(now, once)

    async def enter(self, request: Request) -> Account:
        """Return the asker's account, opening it on their first visit."""
        return await self._with_wallets(
            self._clock.now(), lambda _, wallets: request.account(wallets)
        )

    async def look_up(self, guild: int, user: int) -> Account | None:
        """Return someone's account if they have one, with any reset entered in its ledger."""
        return await self._with_wallets(
            self._clock.now(), lambda _, wallets: wallets.find(guild, user, to_change=True)
        )

    async def _with_wallets(
        self, now: int, work: Callable[[Transaction, Wallets], Awaitable[T]]
    ) -> T:
        async def whole(tx: Transaction) -> T:
            wallets = Wallets(tx, now)
            result = await work(tx, wallets)
            await wallets.save()
            return result

        return await self._database.write(whole)

    def check_open(self, guild: int) -> None:
        if guild in self.resetting:
            raise Refusal("A manager is resetting this server's chips. Bet again in a moment.")

    async def daily(self, request: Request) -> Claim:
        """Pay the day's gift or, once that is taken, rescue a player who cannot make a bet."""
        server, now = await self._servers.get(request.guild), self._clock.now()
        gift, today = server.settings.daily_chips, now // DAY_MS
        if not gift:
            raise Refusal("This server has no daily gift. Ask a manager for chips.")

        async def work(tx: Transaction, wallets: Wallets, account: Account) -> Claim:
            account.check_welcome(now)
            tomorrow = (today + 1) * DAY_MS
            if account.daily_day >= today:
                amount = await _rescue(tx, account, server, request, now, tomorrow)
                wallets.mint(account, Reason.RESCUE, amount)
                return Claim(amount, account.balance, 0, tomorrow)
            days = account.daily_streak if account.daily_day == today - 1 else 0
            amount = gift + gift * min(days, _STREAK_BONUS_DAYS) // (10 * CHIP) * CHIP
            check_room(account, amount)
            account.daily_day, account.daily_streak = today, days + 1
            wallets.mint(account, Reason.DAILY, amount)
            return Claim(amount, account.balance, days + 1, tomorrow)

        return await self.transact(request, work)

    async def give(self, request: Request, to: Person, typed: str) -> tuple[int, int]:
        """Move chips to another player. Return the amount and the giver's new balance."""
        settings, now = (await self._servers.get(request.guild)).settings, self._clock.now()
        if not settings.gifts:
            raise Refusal("Gifts are off in this server.")
        if to.user == request.user:
            raise Refusal("You can't give chips to yourself. Choose another member.")

        async def work(_: Transaction, wallets: Wallets, giver: Account) -> tuple[int, int]:
            giver.check_welcome(now)
            amount = read_amount(typed, giver.balance, settings.unit)
            if amount > giver.balance:
                staked = f", besides {chips(giver.staked)} at stake" if giver.staked else ""
                raise Refusal(f"You have only {chips(giver.balance)} to give{staked}.")
            # Only they themselves, or a manager, may bring an erased person's name back.
            erased = await wallets.is_erased(request.guild, to.user)
            if erased or (receiver := await wallets.enter(request.guild, *to)).banned:
                raise Refusal("That member can't receive chips.")
            check_room(receiver, amount)
            wallets.give(giver, receiver, amount)
            return amount, giver.balance

        return await self.transact(request, work)

    async def take_break(self, request: Request, seconds: int) -> int:
        """Lock the asker out, and return until when. A break can only get longer."""
        until = self._clock.now() + seconds * 1000

        async def work(_: Transaction, __: Wallets, account: Account) -> Account:
            account.break_until = max(account.break_until, until)
            return account

        account = await self.transact(request, work)
        await self.unseat(account)
        return account.break_until

    async def unseat(self, account: Account) -> None:
        """Refund a barred player's undealt bets and free their seats. Dealt hands play on."""
        if account.staked:
            with suppress(Unavailable):  # a table refunds them when it does load
                await self._tables.in_use(account.guild)
        for live in self._tables.in_memory(account.guild):
            if account.id in live.players or live.lock.locked():
                with suppress(Refusal, Fault):  # no seat there; or loading it will refund them
                    if await self._tables.apply(live, commands.Leave(account.id, keep_hand=True)):
                        self._tables.redraw(live)

    async def erase(self, request: Request, player: int) -> None:
        """Erase the asker, if they are still the player who was asked to confirm it."""
        now = self._clock.now()

        async def work(tx: Transaction, wallets: Wallets, account: Account) -> Account:
            if account.id != player:
                raise Refusal("That data has been erased already.")
            if account.staked:
                raise Refusal(
                    f"You have {chips(account.staked)} at stake, and erasure waits for that. "
                    "Finish the hand or use `/blackjack leave`, then press the button again."
                )
            await forget(tx, wallets, account, now)
            return account

        await self.unseat(await self.transact(request, work))
        for live in self._tables.in_memory(request.guild):
            async with live.lock:
                if player in live.players:
                    live.players[player] = Player(None, None, 0)
                    self._tables.redraw(live)
        await self._database.scrub()


async def forget(tx: Transaction, wallets: Wallets, account: Account, now: int) -> None:
    """Erase an account that has nothing at stake."""
    given, last_gift = await ledger_queries.gifts_since(tx, account.id, now - DAY_MS)
    if given:  # the gifts will be out of sight, and must still hold off a rescue
        account.rescue_after = max(account.rescue_after, last_gift + DAY_MS)
    await wallets.erase(account)


def read_amount(typed: str, balance: int, unit: str) -> int:
    """Read an amount that is to change hands."""
    amount = parse_amount(typed, balance=balance, unit=unit)
    if not amount:
        raise Refusal("That comes to 0. The least is 1 chip.")
    return amount


def check_room(account: Account, amount: int) -> None:
    if account.balance + account.staked + amount > MAX_BALANCE:
        raise Refusal(f"That would take a wallet over {chips(MAX_BALANCE)}, the most it can hold.")


async def _rescue(
    tx: Transaction, account: Account, server: Server, request: Request, now: int, tomorrow: int
) -> int:
    amount = max(server.settings.daily_chips // (5 * CHIP) * CHIP, server.lowest_bet)
    least_here = server.rules(request.channel, request.parent).min_bet * CHIP
    # A high-stakes channel must not make a well-off player count as broke.
    broke_below = min(amount, least_here)
    claimed = f"You have had today's gift. The next comes <t:{tomorrow // 1000}:R>."
    if account.balance >= broke_below:
        if account.balance < least_here:
            claimed += f" Until then, other channels take bets from {chips(server.lowest_bet)}."
        raise Refusal(claimed)
    given, _ = await ledger_queries.gifts_since(tx, account.id, now - DAY_MS)
    if account.balance + account.staked + given >= broke_below:
        raise Refusal(
            f"{claimed} A rescue is for when you are broke, and chips at stake or given away in "
            "the last day count as yours."
        )
    if account.rescue_after > now:
        raise Refusal(f"{claimed} Your next rescue comes <t:{account.rescue_after // 1000}:R>.")
    account.rescue_after = now + RESCUE_EVERY_MS
    return amount
