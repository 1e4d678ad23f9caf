"""What a player did most recently, for the screens that pick up from there."""

from contextlib import suppress
from typing import NamedTuple

from bot.engine import Bet, Round, Rules
from bot.engine.events import Dealt, RulesChanged, TableOpened
from bot.store import event_log, results
from bot.store.account import Account
from bot.store.database import Transaction

_ROUNDS_BACK = 50  # so that a long history costs no more than a short one
_ROUNDS_TO_BE_NEW = 2000  # played elsewhere, after which a player counts as new to a channel


class Paid(NamedTuple):
    """A player's record just after round number `round` of a table was paid.

    `streak`, `wins` and `rounds` are 0 where they are no longer known.
    """

    round: int
    balance: int
    streak: int = 0
    wins: int = 0
    rounds: int = 0
    is_best_win: bool = False
    achievement: int = 0  # a new one
    is_before_reset: bool = False  # and so `balance` means nothing any more


async def bet(tx: Transaction, account: Account) -> Bet | None:
    """Return the stakes of a player's last finished round, at whichever table."""
    for _, lines in await results.with_events(tx, account, [account.played]):
        for _, event in lines:
            if isinstance(event, Dealt):
                return next(bet for bet in event.bets if bet.player == account.id)
    return None


async def main_stake(tx: Transaction, account: Account) -> int:
    """Return the main bet of a player's last finished round, or 0. It is quicker than `bet`."""
    last = await results.results(tx, account.id, [account.played])
    return last[0].bet if last else 0


async def table_in(tx: Transaction, account: Account, channel: int) -> int | None:
    """Return the number of the table where a player last played in a channel, if lately."""
    number: int | None = await tx.value(
        "SELECT table_no FROM results WHERE player = ? AND n > ? AND channel = ?"
        " ORDER BY n DESC LIMIT 1",
        account.id,
        account.played - _ROUNDS_BACK,
        channel,
    )
    return number


async def rules_in(tx: Transaction, account: Account, channel: int) -> Rules | None:
    """Return the rules of a player's last round in a channel. None: they are new to it."""
    row = await tx.one(
        "SELECT r.table_no, d.rules_seq FROM results r JOIN rounds d"
        " ON (d.channel, d.table_no, d.round) = (r.channel, r.table_no, r.round)"
        " WHERE r.player = ? AND r.n > ? AND r.channel = ? ORDER BY r.n DESC LIMIT 1",
        *(account.id, account.played - _ROUNDS_TO_BE_NEW, channel),
    )
    with suppress(event_log.Damaged):
        for _, event in (
            await event_log.read_all(tx, channel, row[0], row[1], row[1]) if row else ()
        ):
            if isinstance(event, TableOpened | RulesChanged):
                return event.rules
    return None


async def paid(
    tx: Transaction, account: Account, channel: int, table: int, round_: Round
) -> Paid | None:
    """Look up how a finished round left one of its players, for a table that is being loaded."""
    box = round_.box(account.id)
    if not box or box.returned is None:
        return None
    row = await tx.one(
        "SELECT n, spare FROM results"
        " WHERE player = ? AND n > ? AND channel = ? AND table_no = ? AND round = ?",
        *(account.id, account.played - _ROUNDS_BACK, channel, table, round_.number),
    )
    if not row:
        return None
    if account.user_id and not account.owner and row[0] <= account.played - account.rounds:
        return Paid(round_.number, 0, is_before_reset=True)
    record = (account.streak, account.wins, account.rounds) if row[0] == account.played else ()
    return Paid(round_.number, row[1] + box.returned, *record)
