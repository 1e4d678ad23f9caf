"""What managers can do. Each action is recorded before it takes effect, or together with it."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from bot.casino.bank import above_zero, check_under_limit
from bot.casino.casino import Casino
from bot.casino.parsing.amounts import parse_amount, parse_fixed_amount
from bot.casino.request import Person, Request
from bot.casino.resets import reset_wallets
from bot.casino.servers import change_settings
from bot.casino.tables.live_table import LiveTable
from bot.engine import Refusal, chips, commands
from bot.store import Account, Reason, Transaction, Unavailable, Wallets, servers
from bot.store.event_log import Damaged
from bot.store.servers import Server
from bot.store.shares import shares
from bot.words import Message, joined, msg


async def set_rules(
    casino: Casino,
    request: Request,
    channel: int,
    parent: int | None,
    changes: Mapping[str, object],
    inherit: bool,
) -> None:
    """Change a channel's rules or the server's. `inherit` first drops earlier changes."""

    async def work(tx: Transaction, wallets: Wallets, manager: Account) -> None:
        old = (await servers.load(tx, request.guild)).rules(channel, parent)
        if inherit:
            await servers.save_rules(tx, request.guild, channel, None)
        new = (await servers.load(tx, request.guild)).rules(channel, parent).changed(changes)
        if changes:
            await servers.save_rules(tx, request.guild, channel, new)
        changed = {key: now for key, now in new.as_dict().items() if now != getattr(old, key)}
        await _record(tx, wallets.now, manager, "rules", None, channel=channel, changes=changed)

    await _configure(casino, request, work)


async def set_settings(casino: Casino, request: Request, changes: Mapping[str, Any]) -> None:
    async def work(tx: Transaction, wallets: Wallets, manager: Account) -> None:
        await change_settings(tx, manager, changes, wallets.now)

    await _configure(casino, request, work)


async def adjust(
    casino: Casino, request: Request, who: Person, typed: str, reason: Reason
) -> tuple[int, Account]:
    """Grant or take chips. Return the amount, and the member's account after it."""
    unit = (await casino.servers.get(request.guild)).settings.unit

    async def work(tx: Transaction, wallets: Wallets, manager: Account) -> tuple[int, Account]:
        if reason is Reason.GRANT:
            account = await wallets.enter(request.guild, *who)
            amount = above_zero(parse_fixed_amount(typed, unit, step=1))
            check_under_limit(account, amount)
        else:
            account = await wallets.register(request.guild, *who)
            amount = _to_take(typed, account, unit)
        wallets.mint(account, reason, amount if reason is Reason.GRANT else -amount, manager.id)
        await _record(tx, wallets.now, manager, reason.value, account.id, amount=amount)
        return amount, account

    return await casino.bank.transact(request, work)


async def set_banned(
    casino: Casino, request: Request, who: Person, banned: bool
) -> dict[LiveTable, int]:
    """Ban or unban. Return the undealt bets that went back."""

    async def work(tx: Transaction, wallets: Wallets, manager: Account) -> Account:
        account = await wallets.register(request.guild, *who)
        if banned and account.banned:
            raise Refusal(msg("That member is banned already."))
        if not (banned or account.banned):
            raise Refusal(
                msg("That member is not banned. If they took a break, nobody can end it early.")
            )
        account.banned = int(banned)
        await _record(tx, wallets.now, manager, "ban" if banned else "unban", account.id)
        return account

    account = await casino.bank.transact(request, work)
    casino.bank.ban_changed.send(account)
    return await casino.bank.unseat(account) if banned else {}


async def close(
    casino: Casino, request: Request, number: int | None
) -> tuple[list[LiveTable], int]:
    """Close one table here, or all tables and matches in this channel and its threads.

    Dealt hands at tables play on. Return the tables, and how many matches there were.
    """
    now = casino.clock.now()
    in_use = [live for live in await _meant(casino, request, number) if live.state.seated(now)]
    tables = [live for live in in_use if not live.state.closed]
    matches = 0 if number else await casino.call_off_games(request.guild, request.channel)
    if not (tables or matches):
        if in_use:
            raise Refusal(msg("Already closed. Players are just finishing their hands."))
        if number:
            raise Refusal(msg("Nobody is sitting at table {table} in this channel.", table=number))
        raise Refusal(msg("Nobody is sitting at any table in this channel or its threads."))

    async def work(tx: Transaction, _: Wallets, manager: Account) -> None:
        for channel in sorted({live.address.channel for live in tables}):
            numbers = numbers_in(channel, tables)
            await _record(tx, now, manager, "close", None, channel=channel, tables=numbers)
        if matches:
            await _record(tx, now, manager, "close", None, channel=request.channel, matches=matches)

    await casino.bank.transact(request, work)
    await _close(casino, tables, commands.CloseAfterRound())
    return tables, matches


async def reset(casino: Casino, request: Request, season: int, amount: int) -> None:
    """Void every round and start a new season, if `season` and `amount` are as confirmed."""

    def check(server: Server) -> None:
        if server.season != season:
            raise Refusal(msg("A manager has already reset all balances."))
        if amount != server.settings.starting_chips:
            raise Refusal(
                msg(
                    "The starting balance has changed to {amount}, so nothing was reset. Use "
                    "`/blackjack-admin reset` again.",
                    amount=chips(server.settings.starting_chips),
                )
            )

    async def work(tx: Transaction, wallets: Wallets, manager: Account) -> None:
        server = await servers.load(tx, request.guild)
        check(server)
        for share in shares():
            if share.end_season:
                await share.end_season(tx, request.guild, server.season)
        await servers.start_season(tx, request.guild, server.settings, wallets.now)
        await _record(tx, wallets.now, manager, "reset", None, amount=amount)

    check(await casino.servers.get(request.guild))
    casino.bank.resetting += Counter([request.guild])
    try:
        await casino.call_off_games(request.guild)
        await _close(casino, await casino.tables.in_use(request.guild), commands.Void())
        try:
            await _configure(casino, request, work)
        finally:  # a commit that failed may have been made all the same
            await casino.tables.reload(request.guild)
    finally:
        casino.bank.resetting -= Counter([request.guild])
    await reset_wallets(casino, request.guild)


async def _meant(casino: Casino, request: Request, number: int | None) -> list[LiveTable]:
    """Return the table with this number here, or without one all here and in the threads."""
    guild, here = request.guild, request.channel
    own = await casino.tables.undamaged(request.place)
    if number:
        exists = number in casino.tables.memory.at(request.place).tables
        return [await casino.tables.get(guild, here, number)] if exists else []
    others = sorted(await casino.tables.in_use(guild), key=lambda live: live.address)
    return own + [t for t in others if casino.servers.parent_of(guild, t.address.channel) == here]


async def _close(casino: Casino, tables: list[LiveTable], command: commands.Command) -> None:
    for live in tables:
        try:
            if await casino.tables.apply(live, command):
                casino.tables.redraw(live)
        except Damaged:
            pass
        except Unavailable as error:
            raise Unavailable(
                msg(
                    "The casino's database failed part way, so some tables may still be open. "
                    "Nothing is lost. Try again in a moment."
                ),
                error.cause,
            ) from None


async def _configure(
    casino: Casino,
    request: Request,
    work: Callable[[Transaction, Wallets, Account], Awaitable[None]],
) -> None:
    """Do work that changes a server's settings or rules, and have its tables follow."""
    try:
        await casino.bank.transact(request, work)
    finally:  # a commit that failed may have been made all the same
        casino.servers.forget(request.guild)
        casino.stored_work.look(request.guild)
        with suppress(Unavailable):  # each table then gets the rules at its next press
            await casino.tables.follow_server(request.guild)


async def _record(
    tx: Transaction, now: int, manager: Account, action: str, target: int | None, **facts: object
) -> None:
    """Put an action on record. `cogs/admin/screens/ledger.py` puts its facts into words."""
    await servers.record_action(tx, manager.guild, now, manager.id, action, target, facts)


def numbers_in(channel: int, tables: list[LiveTable]) -> list[int]:
    return [live.address.number for live in tables if live.address.channel == channel]


def _to_take(typed: str, account: Account, unit: str) -> int:
    if not account.has_wallet:
        raise Refusal(msg("That member has no wallet in this server."))
    amount = parse_amount(typed, balance=account.balance, unit=unit, step=1)
    if amount > account.balance or not account.balance:
        has = msg(
            "That member has only {amount}. Use `all` to take everything.",
            amount=chips(account.balance),
        )
        has = has if account.balance else msg("That member's wallet is empty.")
        raise Refusal(joined([has, out_of_reach(account)]))
    return above_zero(amount)


def out_of_reach(account: Account) -> Message | None:
    """Tell a manager of a member's chips on tables."""
    if not account.staked:
        return None
    return msg(
        "That member also has {amount} at stake, which you can't take until the round ends.",
        amount=chips(account.staked),
    )
