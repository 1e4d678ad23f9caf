"""Replaying every log against the ledger."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from bot.engine import Table, chips
from bot.engine.events import Restored, Settled, Voided
from bot.engine.payout import returned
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


class _Totals:
    """What one pass over the ledger adds up to."""

    def __init__(self) -> None:
        self.entries = 0
        self.wallets: Counter[int] = Counter()
        self.staked: Counter[int] = Counter()
        self.gifts: Counter[tuple[int, int]] = Counter()
        self.escrow: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        # A hash of each table's movements in order, so that memory does not grow with history.
        self.trails: Counter[tuple[int, int]] = Counter()
        self.restores: Counter[int] = Counter()  # chips refunded, by the time of the restore


def _ignore(_: int) -> None:
    """Stand in for a progress bar."""


async def count_events(tx: Transaction) -> int:
    """Return how many events an audit replays."""
    return int(await tx.value("SELECT SUM(version - first_seq + 1) FROM tables") or 0)


async def audit(tx: Transaction, progress: Callable[[int], object] = _ignore) -> Report:
    """Name every chip that is out of place. `progress` is told of each batch of events."""
    problems: list[str] = []
    totals = await _add_up(tx, problems)
    await _check_wallets(tx, totals, problems)
    rows = await tx.run(
        "SELECT guild, channel, table_no, first_seq, version, deadline FROM tables"
        " ORDER BY channel, table_no"
    )
    for guild, channel, number, first_seq, version, deadline in rows:
        address = Address(guild, channel, number)
        try:
            found = await _check_table(tx, address, first_seq, version, deadline, totals, progress)
        except Damaged as damage:
            problems.append(str(damage.cause))
        else:
            problems += [f"channel {channel}, table {number}: {problem}" for problem in found]
    for channel, number in sorted(totals.escrow.keys() - {(row[1], row[2]) for row in rows}):
        problems.append(f"channel {channel}, table {number}: it is in the ledger but has no log")
    for share in shares():
        problems += await share.audit(tx) if share.audit else []
    restores = tuple(sorted(totals.restores.items()))
    return Report(problems, len(rows), await count_events(tx), totals.entries, restores)


async def _add_up(tx: Transaction, problems: list[str]) -> _Totals:
    totals, last = _Totals(), -1
    last_balance: Counter[int] = Counter()
    while rows := await tx.run(
        "SELECT id, player, reason, wallet, escrow, house, mint, balance, channel, table_no, round,"
        f" other FROM ledger WHERE id > ? ORDER BY id LIMIT {_PAGE}",
        last,
    ):
        for row in rows:
            last, player, reason, wallet, escrow, house, mint, balance, *where, round_, other = row
            totals.entries += 1
            totals.wallets[player] += wallet
            at_table = where[0] is not None
            is_stake = at_table or reason in ANTE_REASONS
            gift = reason in (Reason.GAVE, Reason.GIFT)
            if wallet + escrow + house + mint or (mint if is_stake or gift else escrow):
                problems.append(f"ledger entry {last} ({reason}, player {player}) is not balanced")
            elif house and not is_stake:
                problems.append(f"ledger entry {last} moves {chips(house)} to the house off table")
            if balance < 0 or last_balance[player] + wallet != balance:
                problems.append(
                    f"ledger entry {last}: player {player} goes from {chips(last_balance[player])} "
                    f"to {chips(balance)} by {chips(wallet)}"
                )
            last_balance[player] = balance
            if gift:
                giver, receiver = (player, other) if reason == Reason.GAVE else (other, player)
                totals.gifts[giver, receiver] += escrow
            if is_stake:
                totals.staked[player] += escrow
            if at_table:
                key = where[0], where[1]
                totals.escrow[key][player] += escrow
                totals.trails[key] = _trail(
                    totals.trails[key], (player, round_, reason, wallet, escrow)
                )
    for (giver, receiver), amount in totals.gifts.items():
        if amount:
            problems.append(f"gifts from player {giver} to {receiver} are out by {chips(amount)}")
    return totals


async def _check_wallets(tx: Transaction, totals: _Totals, problems: list[str]) -> None:
    stored = {row[0]: row[1:] for row in await tx.run("SELECT id, balance, staked FROM players")}
    for player in sorted(stored.keys() | totals.wallets.keys()):
        due = totals.wallets[player], totals.staked[player]
        for what, has, owed in zip(
            ("holds", "has staked"), stored.get(player, (0, 0)), due, strict=True
        ):
            if has != owed:
                problems.append(
                    f"player {player} {what} {chips(has)}, but the ledger says {chips(owed)}: "
                    f"{chips(abs(has - owed))} out of place"
                )


async def _check_table(
    tx: Transaction,
    address: Address,
    first_seq: int,
    version: int,
    deadline: int | None,
    totals: _Totals,
    progress: Callable[[int], object],
) -> list[str]:
    key = address.channel, address.number
    problems: list[str] = []
    trail = 0

    def follow(movement: Movement) -> None:
        nonlocal trail
        trail = _trail(trail, movement)

    start = Table(*key, first_seq - 1)
    table = await _replay(tx, start, version, follow, problems, progress, totals.restores)
    # The hashes also differ after `cutcard release`, which starts the log afresh but not the
    # ledger. So a difference is only a reason to compare the movements one by one.
    if trail != totals.trails[key]:
        problems += await _differences(tx, start, version)
    held, stakes = totals.escrow.get(key, Counter()), table.stakes
    for player in sorted(held.keys() | stakes.keys()):
        if held[player] != stakes.get(player, 0):
            problems.append(
                f"the ledger holds {chips(held[player])} of player {player}, "
                f"but the log has {chips(stakes.get(player, 0))} at stake"
            )
    loaded = (await tables.load(tx, address, 0)).state
    # Only whether there is a deadline is relied on: releases differ in how long a hand may wait.
    if loaded != table or (deadline is None) != (table.deadline is None):
        problems.append("its snapshot or deadline disagrees with its log")
    if await tx.one(
        "SELECT seq FROM log WHERE channel = ? AND table_no = ? AND seq > ? LIMIT 1", *key, version
    ):
        problems.append(f"its log goes on past its version, {version}")
    return problems


async def _replay(
    tx: Transaction,
    table: Table,
    version: int,
    moved: Callable[[Movement], object],
    problems: list[str],
    progress: Callable[[int], object],
    restores: Counter[int],
) -> Table:
    while table.version < version:
        lines = await event_log.read_page(
            tx, table.channel, table.number, table.version + 1, version
        )
        for line in lines:
            for movement in movements_of(table, [line.event]):
                moved(movement)
            before, table, event = table, event_log.apply(table, line), line.event
            if isinstance(event, Voided):
                refunds = {refund.player: refund.amount for refund in event.refunds}
                what = "restore" if isinstance(event, Restored) else "reset"
                if isinstance(event, Restored):
                    restores[event.at] += sum(refunds.values())
                if refunds != before.stakes:
                    problems.append(f"the {what} at event {line.seq} did not refund its stakes")
            if (
                isinstance(event, Settled)
                and table.round
                and (box := table.round.box(event.player))
            ):
                due = returned(box, table.round)
                if (event.staked, event.returned) != (box.staked, due):
                    problems.append(
                        f"round {table.round.number} paid player {box.player} "
                        f"{chips(event.returned)} on {chips(event.staked)}, "
                        f"but the cards give {chips(due)} on {chips(box.staked)}"
                    )
        progress(len(lines))
    return table


async def _differences(tx: Transaction, start: Table, version: int) -> list[str]:
    """Name each movement of chips that only one of the log and the ledger has."""
    logged: list[Movement] = []
    await _replay(tx, start, version, logged.append, [], _ignore, Counter())
    rows = await tx.run(
        "SELECT player, round, reason, wallet, escrow FROM ledger"
        " WHERE channel = ? AND table_no = ? ORDER BY id",
        start.channel,
        start.number,
    )
    booked = [Movement(*row) for row in rows]
    if start.version:  # the table was released, so leave out the rounds before that
        _, opened = await event_log.read_all(tx, *start[:2], start.version + 1, start.version + 2)
        first_round = event_log.apply(start, opened).next_seal.round
        booked = [movement for movement in booked if movement.round >= first_round]
    in_log, in_ledger = Counter(logged), Counter(booked)
    return [
        f"round {m.round}: {m.reason} of {chips(abs(m.wallet))} for player {m.player} is {where}"
        for where, extra in (
            ("in the log but not the ledger", in_log - in_ledger),
            ("in the ledger but not the log", in_ledger - in_log),
        )
        for m in extra.elements()
    ]


def _trail(trail: int, movement: tuple[object, ...]) -> int:
    # As text, because Python hashes -1 and -2 alike.
    return hash(f"{trail} {' '.join(map(str, movement))}")
