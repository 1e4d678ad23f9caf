"""Carrying an import on, one small transaction at a time.

A batch is deleted in the transaction that acts on it, so a kill neither loses nor repeats one.
"""

from bot.engine.money import MAX_BALANCE
from bot.store import Reason, Transaction, Wallets, servers
from cogs.imports import queries
from cogs.imports.queries import Import, State

BATCH = 100  # wallets in one transaction, which a press may have to wait for
GRACE_MS = 2000  # for a press that was made just before the preview lapsed


async def move_chips(tx: Transaction, wallets: Wallets, import_id: int) -> Import | None:
    """Set or undo the next batch of an import that is under way, and return how it stands."""
    found = await queries.find(tx, import_id)
    if not found or not found.is_under_way:
        return found
    if tx.DIALECT == "postgresql":
        # A plan made while there were few players reads all of them, and would be kept.
        await tx.run("DISCARD PLANS")
    server = await servers.load(tx, found.guild)
    if server.season != found.season:  # a reset came later, so it wins
        await queries.change(tx, import_id, state=State.DROPPED.value)
    elif found.state == State.RUNNING:
        await _set(tx, wallets, found)
    else:
        await _undo(tx, wallets, found, server.settings.starting_chips)
    return await queries.find(tx, import_id)


async def _set(tx: Transaction, wallets: Wallets, one: Import) -> None:
    if not (batch := await queries.take_rows(tx, one.id, BATCH)):
        await queries.change(tx, one.id, state=State.DONE.value)
        return
    names = {user: name for user, _, name in batch}
    had_wallets = await queries.with_wallets(tx, one.guild, list(names))
    accounts = await wallets.open_empty(one.guild, names)
    changes = []
    for user, amount, _ in batch:
        if account := accounts.get(user):
            # A stake that the file counts, and that is still on a table, must not count twice.
            balance = max(amount - account.staked, 0) if one.counts_stakes else amount
            difference, is_new = balance - account.balance, user not in had_wallets
            wallets.mint(account, Reason.IMPORT, difference, one.manager)
            if one.undo_until and (difference or is_new):
                changes.append((account.id, difference, int(is_new)))
    await queries.add_changes(tx, one.id, changes)
    await queries.change(tx, one.id, applied=one.applied + len(accounts))


async def _undo(tx: Transaction, wallets: Wallets, one: Import, starting_chips: int) -> None:
    if not (batch := await queries.take_changes(tx, one.id, BATCH)):
        await queries.change(tx, one.id, state=State.UNDONE.value)
        return
    await wallets.load([player for player, _, _ in batch])
    shortfall = int(one.shortfall)
    for player, amount, opened_wallet in batch:
        account = wallets.accounts[player]
        is_unused = account.balance == amount and not (account.played or account.staked)
        if opened_wallet and not is_unused:  # but for the import, they would have had these
            wallets.mint(account, Reason.START, starting_chips)
        most_that_fits = max(MAX_BALANCE - account.balance - account.staked, 0)
        back = min(max(-amount, -account.balance), most_that_fits)
        wallets.mint(account, Reason.UNDO, back, one.manager)
        if back > 0:  # a loss that has been made good is no news
            account.untold_loss = max(account.untold_loss - back, 0)
        shortfall += max(amount + back, 0)
        if opened_wallet and is_unused:  # they are a newcomer again, and on no leaderboard
            account.has_wallet = account.untold_loss = 0
    await queries.change(tx, one.id, undone=one.undone + len(batch), shortfall=str(shortfall))


async def tidy(tx: Transaction, import_id: int, now: int) -> bool:
    """Delete some of what an import no longer needs. Say whether more may be left."""
    one = await queries.find(tx, import_id)
    if not one or one.is_under_way:
        return False
    if one.state == State.OFFERED:
        if now < one.until + GRACE_MS:
            await queries.look_at(tx, one, one.until + GRACE_MS)
            return False
        await queries.change(tx, one.id, state=State.DROPPED.value)
    if await queries.take_rows(tx, one.id):
        return True
    can_be_undone = one.state == State.DONE and now < one.undo_until
    if not can_be_undone and await queries.take_changes(tx, one.id):
        return True
    if now < (last_needed := max(one.until + GRACE_MS, one.undo_until)):
        await queries.look_at(tx, one, last_needed)  # until then, it answers for its buttons
    else:
        await queries.forget(tx, one.id)
    return False
