"""Erasing one person, at their own request."""

from bot.casino.bank import forget
from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.engine import Refusal, chips
from bot.store import Account, Transaction, Wallets
from bot.store.shares import shares
from bot.store.tables import Player
from bot.words import Message, joined, msg


async def also_lost(tx: Transaction, account: Account) -> Message:
    """Say what else an erasure would cost, such as a place in a tournament."""
    warnings = filter(None, [share.lost_at_erasure for share in shares()])
    return joined([await warning(tx, account) for warning in warnings])


async def erase(casino: Casino, request: Request, player: int) -> None:
    """Erase the asker, if they are still the player who was asked to confirm it."""
    now = casino.clock.now()

    async def work(tx: Transaction, wallets: Wallets, account: Account) -> Account:
        if account.id != player:
            raise Refusal(msg("That data has been erased already."))
        if account.staked:
            raise Refusal(
                msg(
                    "You have {amount} at stake, so your data can't be erased yet. Finish the "
                    "hand or use `/blackjack leave`, then press the button again.",
                    amount=chips(account.staked),
                )
            )
        await forget(tx, wallets, account, now)
        return account

    erased = await casino.bank.transact(request, work)
    casino.bank.erased.send(request.guild, player, request.user)
    await casino.bank.unseat(erased)
    for live in casino.tables.in_memory(request.guild):
        async with live.lock:
            if player in live.players:
                live.players[player] = Player(None, None, 0)
                casino.tables.redraw(live)
    await casino.database.scrub()
