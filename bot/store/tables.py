"""Loading tables, and remembering where each is shown."""

from collections.abc import Collection
from typing import NamedTuple

from bot.engine.chips import chips
from bot.engine.decide import reopen
from bot.engine.fairness import Chance
from bot.engine.refusal import Refusal
from bot.engine.table import Table
from bot.store import log
from bot.store.books import Books, Movement, Reason
from bot.store.database import Transaction
from bot.store.log import Damaged


class Player(NamedTuple):
    """Who a number at a table is. An erased player has no user and no name."""

    user: int | None
    name: str | None
    balance: int


class Stored(NamedTuple):
    state: Table
    players: dict[int, Player]
    shown_round: int = 0
    message: int | None = None
    ping: int | None = None


class Address(NamedTuple):
    guild: int
    channel: int
    number: int


async def numbers(tx: Transaction, channel: int) -> list[int]:
    rows = await tx.run("SELECT table_no FROM tables WHERE channel = ? ORDER BY table_no", channel)
    return [number for (number,) in rows]


async def load(tx: Transaction, address: Address, now: int) -> Stored:
    """Rebuild a table from its snapshot and the events since. A new table has version 0."""
    guild, channel, number = address
    row = await tx.one(
        "SELECT guild, version, first_seq, snapshot, snapshot_crc, shown_round, message, ping"
        " FROM tables WHERE channel = ? AND table_no = ?",
        channel,
        number,
    )
    if not row:
        return Stored(Table(channel, number), {})
    if row[0] != guild:
        raise Refusal("That table belongs to another server.")
    _, version, first_seq, snapshot, crc, *shown = row
    state = Table(channel, number, first_seq - 1)
    if snapshot is not None:
        state = log.restore(channel, number, snapshot, crc)
    for line in await log.read_all(tx, channel, number, state.version + 1, version):
        state = log.apply(state, line)
    books = Books(tx, now)
    await books.load(state.players)
    players = {a.id: Player(a.user_id, a.name, a.balance) for a in books.accounts.values()}
    return Stored(state, players, *shown)


async def unfinished(tx: Transaction, guild: int | None = None) -> list[Address]:
    """Return the tables with chips at stake or a ping to tidy away, latest played first."""
    only, parameters = ("AND guild = ?", [guild]) if guild else ("", [])
    rows = await tx.run(
        "SELECT guild, channel, table_no FROM tables"
        f" WHERE (deadline IS NOT NULL OR ping IS NOT NULL) {only} ORDER BY deadline DESC",
        *parameters,
    )
    return [Address(*row) for row in rows]


async def save_messages(
    tx: Transaction, address: Address, shown_round: int, message: int | None, ping: int | None
) -> None:
    await tx.run(
        "UPDATE tables SET shown_round = ?, message = ?, ping = ?"
        " WHERE channel = ? AND table_no = ?",
        shown_round,
        message,
        ping,
        address.channel,
        address.number,
    )


async def release(tx: Transaction, channel: int, number: int, now: int) -> Collection[str]:
    """Refund a damaged table's stakes, by the ledger, and start it afresh. Say who got what."""
    key = "channel = ? AND table_no = ?"
    row = await tx.one(
        f"SELECT guild, version FROM tables WHERE {key} {tx.FOR_UPDATE}", channel, number
    )
    if not row:
        raise Refusal(f"Channel {channel} has no table {number}.")
    try:
        await load(tx, Address(row[0], channel, number), now)
    except Damaged:
        pass
    else:
        raise Refusal("That table is not damaged. A manager can use /blackjack-admin close.")
    last_round = await tx.value(f"SELECT MAX(round) FROM rounds WHERE {key}", channel, number) or 0
    held = await tx.run(
        "SELECT player, SUM(escrow) FROM ledger"
        f" WHERE player IN (SELECT id FROM players WHERE guild = ? AND staked > 0) AND {key}"
        " GROUP BY player HAVING SUM(escrow) > 0",
        row[0],
        channel,
        number,
    )
    books = Books(tx, now)
    await books.load([player for player, _ in held])
    for player, amount in held:
        refund = Movement(player, last_round, Reason.RELEASE, int(amount), -int(amount))
        books.move(channel, number, refund)
    await books.save()
    # The round after the last has a published commitment, which is never replaced: skip it.
    events, table = reopen(Table(channel, number, row[1]), last_round + 2, Chance())
    await tx.insert("log", [log.step_row(table, events)])
    await tx.run(
        "UPDATE tables SET version = ?, first_seq = ?, deadline = NULL, snapshot = NULL"
        f" WHERE {key}",
        table.version,
        row[1] + 1,
        channel,
        number,
    )
    return [f"{chips(int(amount))} to player {player}" for player, amount in held]
