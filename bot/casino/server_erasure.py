"""Erasing everyone in a server, a few at a time so that no press elsewhere waits for it."""

from collections.abc import Callable

from bot.casino.bank import forget
from bot.engine import Chance, Refusal, commands
from bot.engine.decide import decide
from bot.store import Address, Database, Transaction, Wallets, servers, tables
from bot.store.commits import Step, save_steps
from bot.store.event_log import Damaged
from bot.store.shares import shares

_AT_ONCE = 50


async def erase_everyone(
    database: Database, guild: int, now: int, go_on: Callable[[], bool] = lambda: True
) -> int | None:
    """Erase a server's people and start it afresh. Return how many, or None if it never had any.

    It stops early once `go_on` says no. After that or a kill, another call finishes the work.
    """
    await database.write(_erase_shares, guild)
    newest = await database.read(servers.newest_player, guild)
    if newest is None:
        return None
    total = 0
    while go_on():
        erased = await database.write(_erase_some, guild, newest, now)
        if not erased:
            break
        total += erased
    await database.scrub()
    return total


async def _erase_shares(tx: Transaction, guild: int) -> None:
    for share in shares():
        if share.erase_server:
            await share.erase_server(tx, guild)


async def _erase_some(tx: Transaction, guild: int, newest: int, now: int) -> int:
    # A season must not end with chips at stake, nor can their owner be erased.
    for share in shares():
        if share.call_off:
            await share.call_off(tx, guild, now)
    for address in await tables.unfinished(tx, guild):
        await _close(tx, address, now)
    wallets = Wallets(tx, now)
    await wallets.load(await servers.people(tx, guild, newest, _AT_ONCE))
    for account in wallets.accounts.values():
        if account.staked:
            raise Refusal(
                f"Player {account.id} of server {guild} still has chips at stake, so not everyone "
                "was erased. Try again, and if this keeps happening, run `cutcard audit`."
            )
        if (user := account.user_id) is not None:
            barred = account.banned or account.break_until > now
            await forget(tx, wallets, account, now)
            if not barred:
                await wallets.drop_trace(guild, user)
    await wallets.save()
    if not wallets.accounts:
        await servers.start_afresh(tx, guild, now)
    return len(wallets.accounts)


async def _close(tx: Transaction, address: Address, now: int) -> None:
    """Close a table as a manager would. A bot that has it in memory notices at its next step."""
    try:
        before = (await tables.load(tx, address, now)).state
    except Damaged:
        await tables.release(tx, address.channel, address.number, now)
        return
    events, after = decide(before, commands.Close(), now, Chance())
    if events:
        step = Step(address.guild, before, after, events)
        await save_steps(tx, [step], now)
