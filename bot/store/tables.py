"""Finding and loading tables, and releasing a damaged one."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from bot.engine import CHIP, Chance, Refusal, Table, chips
from bot.engine.bets import WaitingSeed
from bot.engine.decide import reopen
from bot.store import event_log, latest, seeds
from bot.store.account import Account
from bot.store.database import Transaction
from bot.store.event_log import Damaged
from bot.store.latest import Paid
from bot.store.ledger.free_chips import FreeChips, free_chips_if_broke
from bot.store.ledger.movements import Movement, Reason
from bot.store.ledger.wallets import Wallets
from bot.store.places import Address, Kind, Place
from bot.words import msg

_KEY = "channel = ? AND table_no = ?"


class Player(NamedTuple):
    """Who a number at a table is. A stack is its owner. An erased player has no user or name."""

    user: int | None
    name: str | None
    balance: int
    is_barred: bool = False
    paid: Paid | None = None
    free: FreeChips | None = None  # what they can claim, or when, if they are out of chips
    played: int = 0  # rounds
    has_news: bool = False  # of a manager's doing. They may have been told since, elsewhere
    owner: int = 0  # of a stack
    card_back: int = 0
    table_colour: int = 0

    @staticmethod
    def of(
        account: Account, now: int, paid: Paid | None = None, free: FreeChips | None = None
    ) -> "Player":
        return Player(
            user=account.user_id,
            name=account.name,
            balance=account.balance,
            is_barred=account.is_barred(now),
            paid=paid,
            free=free,
            played=account.played,
            has_news=account.has_news,
            owner=account.owner,
            card_back=account.card_back,
            table_colour=account.table_colour,
        )

    def played_by(self, person: "Player | Account", user: int | None) -> "Player":
        """Give a stack its owner's name, card back and colour."""
        return self._replace(
            user=user,
            name=person.name,
            card_back=person.card_back,
            table_colour=person.table_colour,
        )

    def updated(self, newer: "Player") -> "Player":
        """Take on the figures after a step, which knows neither a stack's name nor earlier pay."""
        if newer.owner:
            newer = newer.played_by(self, self.user)
        return newer if newer.paid else newer._replace(paid=self.paid)


class Stored(NamedTuple):
    state: Table
    players: dict[int, Player]
    message: int | None = None
    ping: int | None = None
    seeds: Mapping[int, WaitingSeed] = {}


async def numbers(tx: Transaction, place: Place) -> list[int]:
    end = min([kind.value for kind in Kind if kind > place.kind], default=2**62)
    rows = await tx.run(
        "SELECT table_no FROM tables WHERE channel = ? AND table_no BETWEEN ? AND ? ORDER BY 1",
        *(place.channel, place.kind.value, end - 1),
    )
    return [number for (number,) in rows]


async def players(
    tx: Transaction, numbers: Collection[int], now: int, table: Table | None = None
) -> dict[int, Player]:
    """Return players by their numbers, with how a `table`'s last round left them."""
    wallets, found = Wallets(tx, now), {}
    await wallets.load(numbers)
    for account in list(wallets.accounts.values()):
        paid, free = None, None
        if table:
            paid = table.round and await latest.paid(tx, account, *table[:2], table.round)
            free = await free_chips_if_broke(tx, account, table.rules.min_bet * CHIP, now)
        person = await wallets.peek(account.owner) if account.owner else account
        player = Player.of(account, now, paid or None, free)
        found[account.id] = player.played_by(person, person.user_id)
    return found


async def load(tx: Transaction, address: Address, now: int) -> Stored:
    """Rebuild a table from its snapshot and the events since. A new table has version 0."""
    guild, channel, number = address
    row = await tx.one(
        "SELECT guild, version, first_seq, snapshot, snapshot_crc, message, ping"
        " FROM tables WHERE channel = ? AND table_no = ?",
        channel,
        number,
    )
    if not row:
        return Stored(Table(channel, number), {})
    if row[0] != guild:
        raise Refusal(msg("That table belongs to another server."))
    _, version, first_seq, snapshot, crc, message, ping = row
    state = Table(channel, number, first_seq - 1)
    if snapshot is not None:
        state = event_log.restore(channel, number, snapshot, crc)
    if state.version >= version:
        raise Damaged(channel, number, f"its version has gone back to {version}")
    for line in await event_log.read_all(tx, channel, number, state.version + 1, version):
        state = event_log.apply(state, line)
    named = await players(tx, state.players, now, state)
    return Stored(state, named, message, ping, await seeds.load(tx, channel, number))


async def extents(tx: Transaction, channel: int) -> list[tuple[Address, int, int]]:
    """Return a channel's tables in order, each with the first and last event of its log."""
    rows = await tx.run(
        "SELECT guild, table_no, first_seq, version FROM tables WHERE channel = ?"
        " ORDER BY table_no",
        channel,
    )
    return [(Address(guild, channel, number), first, last) for guild, number, first, last in rows]


async def unfinished(tx: Transaction, guild: int | None = None) -> list[Address]:
    """Return the tables with chips at stake or a ping to tidy away, latest played first."""
    only, parameters = ("AND guild = ?", [guild]) if guild else ("", [])
    rows = await tx.run(
        "SELECT guild, channel, table_no FROM tables"
        f" WHERE (deadline IS NOT NULL OR ping IS NOT NULL) {only}"
        " ORDER BY deadline DESC, channel, table_no",
        *parameters,
    )
    return [Address(*row) for row in rows]


async def last_shard(tx: Transaction, address: Address) -> int:
    """Return a shard of the process that took a table's last step."""
    return await tx.value(f"SELECT shard FROM tables WHERE {_KEY}", *address[1:]) or 0


async def staked_at(tx: Transaction, account: Account) -> list[Address]:
    """Return the tables that hold chips of a player's."""
    rows = await tx.run(
        "SELECT channel, table_no FROM ledger WHERE player = ? AND channel IS NOT NULL"
        " GROUP BY channel, table_no HAVING SUM(escrow) > 0",
        account.id,
    )
    return [Address(account.guild, *row) for row in rows]


async def is_readable(tx: Transaction, channel: int, number: int) -> bool:
    """Say whether a table's whole log can be read, and not just the part that loading needs."""
    for address, first, last in await extents(tx, channel):
        try:
            while address.number == number and first <= last:
                first += len(await event_log.read_page(tx, channel, number, first, last))
        except Damaged:
            return False
    return True


async def release(
    tx: Transaction, channel: int, number: int, now: int, unreadable: bool = False
) -> Collection[str]:
    """Refund a damaged table's stakes, by the ledger, and start it afresh. Say who got what.

    `unreadable` comes from `is_readable`, which takes too long to ask while holding up presses.
    """
    row = await tx.one(
        f"SELECT guild, version FROM tables WHERE {_KEY} {tx.FOR_UPDATE}", channel, number
    )
    if not row:
        raise Refusal(f"Channel {channel} has no table {number}.")
    address = Address(row[0], channel, number)
    with suppress(Damaged):
        await load(tx, address, now)
        if not unreadable:
            raise Refusal("That table is not damaged. A manager can use /blackjack-admin close.")
    last_seq = await tx.value(f"SELECT MAX(seq) FROM log WHERE {_KEY}", channel, number) or 0
    last_round = await tx.value(f"SELECT MAX(round) FROM rounds WHERE {_KEY}", channel, number) or 0
    # Skip the next round: its commitment was published, and must never be replaced.
    end = max(row[1], last_seq)
    events, table = reopen(Table(channel, number, end), last_round + 2, Chance())
    await tx.insert(event_log.LOG, [event_log.step_row(table, events)])
    await tx.insert(event_log.ROUNDS, [(channel, number, last_round + 1, end, 0)])
    await tx.run(
        "UPDATE tables SET version = ?, first_seq = ?, deadline = NULL, snapshot = NULL"
        f" WHERE {_KEY}",
        table.version,
        end + 1,
        channel,
        number,
    )
    return await _refund(tx, address, last_round, now)


async def _refund(tx: Transaction, address: Address, round_: int, now: int) -> list[str]:
    held = await tx.run(
        "SELECT player, SUM(escrow) FROM ledger"
        f" WHERE player IN (SELECT id FROM players WHERE guild = ? AND staked > 0) AND {_KEY}"
        " GROUP BY player HAVING SUM(escrow) > 0 ORDER BY player",
        *address,
    )
    wallets = Wallets(tx, now)
    await wallets.load([player for player, _ in held])
    for player, amount in held:
        refund = Movement(player, round_, Reason.RELEASE, int(amount), -int(amount))
        wallets.move(address.channel, address.number, refund)
    await wallets.save()
    return [f"{chips(int(amount))} to player {player}" for player, amount in held]
