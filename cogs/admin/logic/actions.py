"""What managers can do. Each action is recorded before it takes effect, or together with it."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import NamedTuple, TypeVar

from bot.casino.bank import at_least_one, check_room
from bot.casino.casino import Casino
from bot.casino.parsing.amounts import needs_balance, parse_amount, parse_fixed_amount
from bot.casino.request import Person, Request
from bot.casino.tables.live_table import LiveTable
from bot.engine import commands
from bot.engine.chips import CHIP, chips
from bot.engine.refusal import Refusal
from bot.engine.rules import Rules
from bot.store import servers, standings
from bot.store.account import Account
from bot.store.database import Transaction, Unavailable
from bot.store.event_log import Damaged
from bot.store.ledger.movements import Reason
from bot.store.ledger.wallets import Wallets
from bot.store.servers import SERVER_DEFAULT, Server, Settings
from bot.words import Message, joined, msg

T = TypeVar("T")


class _Record(NamedTuple):
    """What goes on record. `cogs/admin/screens/actions.py` puts the facts into words."""

    facts: Mapping[str, object]
    target: int | None = None


class Admin:
    def __init__(self, casino: Casino) -> None:
        self._resets = casino.resets
        self._bank = casino.bank
        self._tables = casino.tables
        self._servers = casino.servers
        self._clock = casino.clock

    async def set_rules(
        self, request: Request, whole_server: bool, changes: Mapping[str, object], inherit: bool
    ) -> Rules:
        """Change this channel's rules or the server's. `inherit` first drops earlier changes."""
        channel = SERVER_DEFAULT if whole_server else request.channel
        parent = None if whole_server else request.parent

        async def work(tx: Transaction, _: Wallets, __: Account) -> tuple[Rules, _Record]:
            old = (await servers.load(tx, request.guild)).rules(channel, parent)
            if inherit:
                await servers.save_rules(tx, request.guild, channel, None)
            new = (await servers.load(tx, request.guild)).rules(channel, parent).changed(changes)
            if changes:
                await servers.save_rules(tx, request.guild, channel, new)
            changed = _changes(old.as_dict(), new.as_dict())
            return new, _Record({"channel": channel, "changes": changed})

        return await self._configure(request, "rules", work)

    async def set_settings(
        self, request: Request, change: Callable[[Settings], Settings]
    ) -> Settings:
        async def work(tx: Transaction, _: Wallets, __: Account) -> tuple[Settings, _Record]:
            old = (await servers.load(tx, request.guild)).settings
            new = change(old)
            await servers.save_settings(tx, request.guild, new)
            return new, _Record({"changes": _changes(asdict(old), asdict(new))})

        return await self._configure(request, "settings", work)

    async def adjust(
        self, request: Request, who: Person, typed: str, reason: Reason
    ) -> tuple[int, Account]:
        """Grant or take chips. Return the amount, and the member's account after it."""
        unit = (await self._servers.get(request.guild)).settings.unit

        async def work(
            _: Transaction, wallets: Wallets, manager: Account
        ) -> tuple[tuple[int, Account], _Record]:
            account = await wallets.enter(request.guild, *who)
            if reason is Reason.GRANT:
                amount = at_least_one(parse_fixed_amount(typed, unit))
                check_room(account, amount)
            else:
                amount = _to_take(typed, account, unit)
            wallets.mint(account, reason, amount if reason is Reason.GRANT else -amount, manager.id)
            return (amount, account), _Record({"amount": amount}, account.id)

        return await self._act(request, reason.value, work)

    async def set_banned(self, request: Request, who: Person, banned: bool) -> None:
        async def work(_: Transaction, wallets: Wallets, __: Account) -> tuple[Account, _Record]:
            account = await wallets.register(request.guild, *who)
            if not (banned or account.banned):
                raise Refusal(
                    msg("That member is not banned. A break is their own, and can't be lifted.")
                )
            account.banned = int(banned)
            return account, _Record({}, account.id)

        account = await self._act(request, "ban" if banned else "unban", work)
        self._bank.ban_changed.send(account)
        if banned:
            await self._bank.unseat(account)

    async def close(self, request: Request, number: int | None) -> list[LiveTable]:
        """Close one table here, or all in this channel and its threads. Dealt hands play on."""
        guild, now = request.guild, self._clock.now()
        in_use = [live for live in await self._meant(request, number) if live.state.seated(now)]
        if not (tables := [live for live in in_use if not live.state.closed]):
            raise Refusal(_nothing_to_close(number, bool(in_use)))

        async def work(tx: Transaction, _: Wallets, manager: Account) -> None:
            for channel, numbers in by_channel(tables).items():
                facts = {"channel": channel, "tables": numbers}
                await servers.record_action(tx, guild, now, manager.id, "close", None, facts)

        await self._bank.transact(request, work)
        await self._close(tables, commands.CloseAfterRound())
        return tables

    async def reset(self, request: Request, season: int, amount: int | None = None) -> None:
        """End every round and start a new season, if `season` and `amount` are as confirmed."""

        def check(server: Server) -> None:
            if server.season != season:
                raise Refusal(msg("The economy has been reset since this question was asked."))
            if amount not in (None, server.settings.starting_chips):
                raise Refusal(
                    msg(
                        "New players now get {amount}, which is not what this question showed, so "
                        "nothing was reset. Use `/blackjack-admin reset` again.",
                        amount=chips(server.settings.starting_chips),
                    )
                )

        async def work(tx: Transaction, _: Wallets, __: Account) -> tuple[None, _Record]:
            server = await servers.load(tx, request.guild)
            check(server)
            await standings.keep_podiums(tx, request.guild, server.season)
            await servers.start_season(tx, request.guild, server.settings, now)
            return None, _Record({"amount": server.settings.starting_chips})

        check(await self._servers.get(request.guild))
        self._bank.resetting += Counter([request.guild])
        try:
            await self._close(await self._tables.in_use(request.guild), commands.Close())
            now = self._clock.now()
            try:
                await self._configure(request, "reset", work)
            finally:  # a commit that failed may have been made all the same
                await self._tables.reload(request.guild)
        finally:
            self._bank.resetting -= Counter([request.guild])
        await self._resets.catch_up(request.guild)

    async def _meant(self, request: Request, number: int | None) -> list[LiveTable]:
        """Return the table with this number here, or without one all here and in the threads."""
        guild, here = request.guild, request.channel
        room = self._tables.room(guild, here)
        own = await self._tables.working(room)
        if number:
            return [await self._tables.get(guild, here, number)] if number in room.tables else []
        others = sorted(await self._tables.in_use(guild), key=lambda live: live.address)
        return own + [
            t for t in others if self._servers.parent_of(guild, t.address.channel) == here
        ]

    async def _close(self, tables: list[LiveTable], command: commands.Command) -> None:
        for live in tables:
            try:
                if await self._tables.apply(live, command):
                    self._tables.redraw(live)
            except Damaged:
                pass
            except Unavailable as error:
                raise Unavailable(
                    msg(
                        "The casino's database failed part way, so some tables may still be open. "
                        "Nothing is lost. Try again shortly."
                    ),
                    error.cause,
                ) from None

    async def _configure(
        self,
        request: Request,
        action: str,
        work: Callable[[Transaction, Wallets, Account], Awaitable[tuple[T, _Record]]],
    ) -> T:
        try:
            return await self._act(request, action, work)
        finally:
            self._servers.forget(request.guild)
            with suppress(Unavailable):  # each table then gets the rules at its next press
                await self._tables.follow_server(request.guild)

    async def _act(
        self,
        request: Request,
        action: str,
        work: Callable[[Transaction, Wallets, Account], Awaitable[tuple[T, _Record]]],
    ) -> T:
        now = self._clock.now()

        async def recorded(tx: Transaction, wallets: Wallets, manager: Account) -> T:
            result, (facts, target) = await work(tx, wallets, manager)
            await servers.record_action(tx, request.guild, now, manager.id, action, target, facts)
            return result

        return await self._bank.transact(request, recorded)


def by_channel(tables: list[LiveTable]) -> dict[int, list[int]]:
    numbers: dict[int, list[int]] = {}
    for live in tables:
        numbers.setdefault(live.address.channel, []).append(live.address.number)
    return numbers


def _nothing_to_close(number: int | None, is_closing: bool) -> Message:
    if is_closing:
        return msg("That is closed already. Only hands that were dealt are still being played.")
    if number:
        return msg("Nobody is sitting at table {table} in this channel.", table=number)
    return msg("Nobody is sitting at any table in this channel or its threads.")


def _to_take(typed: str, account: Account, unit: str) -> int:
    amount = parse_amount(typed, balance=account.balance, unit=unit)
    if needs_balance(typed, unit) and 0 <= account.balance - amount < CHIP:
        amount = account.balance  # `all` leaves no part of a chip behind
    if amount > account.balance or not account.balance:
        has = msg("They have only {amount}. `all` takes it.", amount=chips(account.balance))
        has = has if account.balance else msg("Their wallet is empty.")
        raise Refusal(joined([has, out_of_reach(account)]))
    return at_least_one(amount)


def out_of_reach(account: Account) -> Message | None:
    """Tell a manager of a member's chips on tables."""
    if not account.staked:
        return None
    return msg(
        "They also have {amount} at stake, which can't be taken until that round ends.",
        amount=chips(account.staked),
    )


def _changes(old: Mapping[str, object], new: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in new.items() if value != old[key]}
