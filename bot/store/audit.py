"""Replaying every log against the ledger."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from typing import NamedTuple

from bot.engine import Table, chips
from bot.engine.events import Restored, Settled, Voided
from bot.engine.payout import returned
from bot.engine.transcript import Line
from bot.store import event_log, tables
from bot.store.database import Transaction
from bot.store.event_log import Damaged
from bot.store.ledger.movements import ANTE_REASONS, Movement, Reason, movements_of
from bot.store.places import Address
from bot.store.shares import shares

_PAGE = 20_000


class Report(NamedTuple):
    problems: list[str]
    tables: int = 0
    events: int = 0
    entries: int = 0
    restores: tuple[tuple[int, int], ...] = ()  # when each was, and the chips that it refunded


async def count_events(tx: Transaction) -> int:
    """Return how many events an audit replays."""
    return int(await tx.value("SELECT SUM(version - first_seq + 1) FROM tables") or 0)


async def audit(tx: Transaction, progress: Callable[[int], object] = lambda _: None) -> Report:
    """Name every chip that is out of place. `progress` is told of each event."""
    books = _Books(tx, progress)
    await books.add_up_ledger()
    await books.check_wallets()
    rows = await tx.run(
        "SELECT guild, channel, table_no, first_seq, version, deadline FROM tables"
        " ORDER BY channel, table_no"
    )
    problems = books.problems
    for guild, channel, number, *extent in rows:
        try:
            found = await books.check_table(Address(guild, channel, number), *extent)
            problems += [f"channel {channel}, table {number}: {problem}" for problem in found]
        except Damaged as damage:
            problems.append(str(damage.cause))
    for channel, number in sorted(books.escrow.keys() - {(row[1], row[2]) for row in rows}):
        problems.append(f"channel {channel}, table {number}: it is in the ledger but has no log")
    for share in shares():
        problems += await share.audit(tx) if share.audit else []
    restores = tuple(sorted(books.restores.items()))
    return Report(problems, len(rows), await count_events(tx), books.entries, restores)


class _Books:
    """What one pass over the ledger adds up to, which wallets and tables must then agree with."""

    def __init__(self, tx: Transaction, progress: Callable[[int], object]) -> None:
        self._tx = tx
        self._progress = progress
        self.problems: list[str] = []
        self.entries = 0
        self.restores: Counter[int] = Counter()  # chips refunded, by the time of the restore
        self.escrow: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        self._wallets: Counter[int] = Counter()
        self._staked: Counter[int] = Counter()
        # The sum of each table's movements' hashes, so that memory does not grow with history.
        self._hashes: Counter[tuple[int, int]] = Counter()

    async def add_up_ledger(self) -> None:
        note, last = self.problems.append, -1
        last_balance: Counter[int] = Counter()
        gifts: Counter[tuple[int, int]] = Counter()
        while rows := await self._tx.run(
            "SELECT id, player, reason, wallet, escrow, house, mint, balance, other,"
            f" channel, table_no, round FROM ledger WHERE id > ? ORDER BY id LIMIT {_PAGE}",
            last,
        ):
            self.entries += len(rows)
            for row in rows:
                last, player, reason, wallet, escrow, house, mint, balance, other = row[:9]
                channel, number, round_ = row[9:]
                is_stake = channel is not None or reason in ANTE_REASONS
                is_gift = reason in (Reason.GAVE, Reason.GIFT)
                if wallet + escrow + house + mint or (mint if is_stake or is_gift else escrow):
                    note(f"ledger entry {last} ({reason}, player {player}) is not balanced")
                elif house and not is_stake:
                    note(f"ledger entry {last} moves {chips(house)} to the house off table")
                if balance < 0 or last_balance[player] + wallet != balance:
                    change = f"{chips(last_balance[player])} to {chips(balance)} by {chips(wallet)}"
                    note(f"ledger entry {last}: player {player} goes from {change}")
                last_balance[player] = balance
                self._wallets[player] += wallet
                if is_gift:
                    gifts[(player, other) if reason == Reason.GAVE else (other, player)] += escrow
                if is_stake:
                    self._staked[player] += escrow
                if channel is not None:
                    self.escrow[channel, number][player] += escrow
                    self._hashes[channel, number] += _hash(player, round_, reason, wallet, escrow)
        for (giver, receiver), amount in gifts.items():
            if amount:
                note(f"gifts from player {giver} to {receiver} are out by {chips(amount)}")

    async def check_wallets(self) -> None:
        for column, verb, due in (
            ("balance", "holds", self._wallets),
            ("staked", "has staked", self._staked),
        ):
            rows = await self._tx.run(f"SELECT id, {column} FROM players")
            has = Counter({row[0]: row[1] for row in rows})
            self.problems += [
                f"player {player} {verb} {chips(has[player])}, but the ledger says "
                f"{chips(due[player])}: {chips(abs(has[player] - due[player]))} out of place"
                for player in _differing(has, due)
            ]

    async def check_table(
        self, address: Address, first_seq: int, version: int, deadline: int | None
    ) -> list[str]:
        """Return a table's problems, or raise Damaged."""
        tx, key = self._tx, (address.channel, address.number)
        problems: list[str] = []
        table = start = Table(*key, first_seq - 1)
        async for before, line, table in _replay(tx, start, version):
            self._hashes[key] -= sum(
                [_hash(*moved) for moved in movements_of(before, [line.event])]
            )
            if isinstance(line.event, Restored):
                self.restores[line.event.at] += sum(back.amount for back in line.event.refunds)
            problems += _wrong_payments(before, line, table)
            self._progress(1)
        # The hashes also differ after `cutcard release`, which starts the log afresh but not the
        # ledger. So a difference is only a reason to compare the movements one by one.
        if self._hashes[key]:
            problems += await _differences(tx, start, version)
        held, stakes = self.escrow[key], Counter(table.stakes)
        problems += [
            f"the ledger holds {chips(held[player])} of player {player}, "
            f"but the log has {chips(stakes[player])} at stake"
            for player in _differing(held, stakes)
        ]
        loaded = (await tables.load(tx, address, 0)).state
        # Only whether there is a deadline is checked: releases differ in how long a hand may wait.
        if loaded != table or (deadline is None) != (table.deadline is None):
            problems.append("its snapshot or deadline disagrees with its log")
        later = "SELECT seq FROM log WHERE channel = ? AND table_no = ? AND seq > ? LIMIT 1"
        if await tx.one(later, *key, version):
            problems.append(f"its log goes on past its version, {version}")
        return problems


async def _replay(
    tx: Transaction, table: Table, version: int
) -> AsyncIterator[tuple[Table, Line, Table]]:
    """Yield each event up to `version`, between the states before and after it."""
    while table.version < version:
        for line in await event_log.read_page(tx, *table[:2], table.version + 1, version):
            before, table = table, event_log.apply(table, line)
            yield before, line, table


def _wrong_payments(before: Table, line: Line, after: Table) -> Iterator[str]:
    event = line.event
    if isinstance(event, Voided) and {r.player: r.amount for r in event.refunds} != before.stakes:
        what = "restore" if isinstance(event, Restored) else "reset"
        yield f"the {what} at event {line.seq} did not refund its stakes"
    if isinstance(event, Settled) and after.round and (box := after.round.box(event.player)):
        due = returned(box, after.round)
        if (event.staked, event.returned) != (box.staked, due):
            yield (
                f"round {after.round.number} paid player {box.player} {chips(event.returned)} on "
                f"{chips(event.staked)}, but the cards give {chips(due)} on {chips(box.staked)}"
            )


async def _differences(tx: Transaction, start: Table, version: int) -> list[str]:
    """Name each movement of chips that only one of the log and the ledger has."""
    logged: Counter[Movement] = Counter()
    async for before, line, _ in _replay(tx, start, version):
        logged.update(movements_of(before, [line.event]))
    rows = await tx.run(
        "SELECT player, round, reason, wallet, escrow FROM ledger"
        " WHERE channel = ? AND table_no = ? ORDER BY id",
        *start[:2],
    )
    if start.version:  # the table was released, so leave out the rounds before that
        _, opened = await event_log.read_all(tx, *start[:2], start.version + 1, start.version + 2)
        first_round = event_log.apply(start, opened).next_seal.round
        rows = [row for row in rows if row[1] >= first_round]
    booked = Counter(map(Movement._make, rows))
    return [
        f"round {m.round}: {m.reason} of {chips(abs(m.wallet))} for player {m.player} is {where}"
        for where, extra in (
            ("in the log but not the ledger", logged - booked),
            ("in the ledger but not the log", booked - logged),
        )
        for m in extra.elements()
    ]


def _differing(ours: Counter[int], theirs: Counter[int]) -> list[int]:
    return sorted(
        player for player in ours.keys() | theirs.keys() if ours[player] != theirs[player]
    )


def _hash(*movement: object) -> int:
    return hash(" ".join(map(str, movement)))  # as text, because Python hashes -1 and -2 alike
