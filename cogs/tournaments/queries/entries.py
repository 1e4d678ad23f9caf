"""Entering a tournament, and whether an entrant may bet."""

from typing import NamedTuple

from bot.engine import Refusal
from bot.store import Account, Kind, Transaction, Wallets
from bot.words import msg
from cogs.tournaments.queries.schedule import Tournament

OVER = msg("That tournament is over. `/blackjack tournament` shows what is on.")
ALL_PLAYED = msg("You have played all your hands.")


class Entry(NamedTuple):
    """`stack` is the number of the account that holds the entrant's tournament chips."""

    stack: int
    table: int


async def find(tx: Transaction, tournament: Tournament, user: int) -> Entry | None:
    row = await tx.one(
        "SELECT stack, table_no FROM entries WHERE tournament = ?"
        " AND player = (SELECT id FROM players WHERE guild = ? AND user_id = ?)",
        *(tournament.id, tournament.guild, user),
    )
    return Entry(*row) if row else None


async def enter(
    tx: Transaction, wallets: Wallets, tournament: Tournament, person: Account
) -> Entry:
    """Give a person who has no entry their stack and their table."""
    if person.entered == tournament.id:
        raise Refusal(
            msg(
                "You entered this tournament before you erased your data. Each person can enter "
                "only once."
            )
        )
    person.entered = tournament.id
    stack = await wallets.open_stack(person.guild, person.id, tournament.stack)
    last = await tx.value("SELECT MAX(table_no) FROM entries WHERE tournament = ?", tournament.id)
    entry = Entry(stack, last + 1 if last else Kind.TOURNAMENT.value)
    await tx.insert(
        "entries (player, tournament, stack, table_no)", [(person.id, tournament.id, *entry)]
    )
    return entry


async def check_bet(tx: Transaction, wallets: Wallets, tournament: int, stack: int) -> None:
    """Refuse a stack's bet in the transaction that would save it, so that none comes too late."""
    account, now = wallets.accounts[stack], wallets.now
    row = await tx.one(
        "SELECT t.state = 'open' AND t.ends_at > ?, t.hands,"
        " p.user_id IS NULL OR p.banned = 1 OR p.break_until > ?"
        " FROM tournaments t, players p WHERE t.id = ? AND p.id = ?",
        *(now, now, tournament, account.owner),
    )
    assert row
    is_running, hands, is_barred = row
    if not is_running:
        raise Refusal(OVER)
    if account.played >= hands:
        raise Refusal(ALL_PLAYED)
    if is_barred:
        (await Wallets(tx, now).peek(account.owner)).check_welcome(now)


async def in_play(tx: Transaction, tournament: int) -> list[Entry]:
    """Return the entries that have a hand in play."""
    rows = await tx.run(
        "SELECT e.stack, e.table_no FROM entries e JOIN players s ON s.id = e.stack"
        " WHERE e.tournament = ? AND s.staked > 0 ORDER BY e.table_no",
        tournament,
    )
    return [Entry(*row) for row in rows]


async def held_in(tx: Transaction, channel: int) -> list[int]:
    rows = await tx.run("SELECT id FROM tournaments WHERE channel = ? ORDER BY id", channel)
    return [tournament for (tournament,) in rows]
