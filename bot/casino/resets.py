"""Bringing every wallet into the new season after a reset."""

from contextlib import suppress

from bot.casino.casino import Casino
from bot.store import Transaction, Unavailable, Wallets
from bot.store.ledger.wallets import behind

_BATCH = 100  # wallets in one transaction, which a press may have to wait for


async def reset_wallets(casino: Casino, guild: int) -> None:
    """Put wallets that a reset has not reached on the chips board: a batch now, the rest soon.

    A wallet is right without this whenever it is used. So after a kill, the rest can wait for the
    next look at the board.
    """
    key = "Resetting the wallets of server", guild

    async def batch() -> None:
        if await casino.database.write(_reset_some, guild, casino.clock.now()):
            casino.scheduler.after(0, key, batch)

    if key not in casino.scheduler:
        with suppress(Unavailable):
            await batch()


async def _reset_some(tx: Transaction, guild: int, now: int) -> bool:
    """Say whether more may be left."""
    wallets = Wallets(tx, now)
    await wallets.load(await behind(tx, guild, _BATCH))
    await wallets.save()
    return len(wallets.accounts) == _BATCH
