"""The event log: packing steps into rows, reading them back, and snapshots."""

from collections.abc import Iterable, Iterator
from typing import Any
from zlib import crc32

import orjson

from bot.engine import Table, codec
from bot.engine.events import Event
from bot.engine.fairness import Seal
from bot.engine.table import evolve
from bot.engine.transcript import Line, round_lines
from bot.store.database import Row, Transaction
from bot.store.faults import Fault
from bot.store.places import Kind
from bot.store.short_events import lengthen, shorten
from bot.words import msg

LOG = "log (channel, table_no, seq, events, crc)"
ROUNDS = "rounds (channel, table_no, round, commitment_seq, rules_seq)"
_PAGE = 500


class Damaged(Fault):
    """A table's log cannot be trusted."""

    def __init__(self, channel: int, number: int, cause: str) -> None:
        message = msg(
            "The record of table {table} is damaged, so that table is stopped. Bets are kept "
            "until the bot's host refunds them. Use `/blackjack play` to find another table.",
            table=number,
        )
        if Kind.of(number) is Kind.MATCH:
            message = msg(
                "The record of this match is damaged, so the match is cancelled. Any antes are "
                "refunded."
            )
        super().__init__(message, f"channel {channel}, table {number}: {cause}")
        self.table = channel, number


def pack(data: object) -> tuple[str, int]:
    """Return JSON and its checksum, which catches damage that still reads as JSON."""
    packed = orjson.dumps(data)
    return packed.decode(), crc32(packed)


def step_row(after: Table, events: Iterable[Event]) -> Row:
    """Return the row of `LOG` for the events that led to this state."""
    step = [shorten(codec.encode(event)) for event in events]
    return after.channel, after.number, after.version, *pack(step)


def snapshot(table: Table) -> tuple[str, int]:
    """Pack the table as it was just before its latest deal.

    The deal itself names the seats, their bets and the shoe, so little else is needed.
    """
    assert table.round
    seal = table.seal
    return pack(
        {
            "version": table.next_seal.version - 2,
            "rules": codec.write_rules(table.round.rules),
            "rules_version": table.rules_version,
            "seal": (seal.round, seal.commitment, seal.secret.hex(), seal.version),
            "scheme": seal.scheme,
            "resealed": seal.resealed,
            **({"after_restart": True} if seal.after_restart else {}),
        }
    )


def restore(channel: int, number: int, text: str, crc: int) -> Table:
    try:
        data = _unpack(text, crc)
    except ValueError as error:
        raise Damaged(channel, number, f"its snapshot {error}") from None
    round_, commitment, secret, version = data["seal"]
    later = data.get("scheme", 1), data.get("resealed", False), data.get("after_restart", False)
    seal = Seal(round_, commitment, bytes.fromhex(secret), version, *later)
    rules = codec.read_rules(data["rules"])
    return Table(channel, number, data["version"], rules, data["rules_version"], next_seal=seal)


async def read_page(
    tx: Transaction, channel: int, number: int, first: int, last: int
) -> list[Line]:
    """Return some events from `first` on, none past `last` or past any damage.

    Raise Damaged if `first` itself cannot be read.
    """
    rows = await tx.run(
        "SELECT seq, events, crc FROM log WHERE channel = ? AND table_no = ? AND seq BETWEEN ? AND"
        " COALESCE((SELECT MIN(seq) FROM log WHERE channel = ? AND table_no = ? AND seq >= ?), ?)"
        f" ORDER BY seq LIMIT {_PAGE}",
        *(channel, number, first),
        *(channel, number, last, last),
    )
    lines: list[Line] = []
    try:
        for line in _lines(channel, number, rows, first, last):
            lines.append(line)
    except Damaged:
        if not lines:
            raise
    if not lines:
        raise Damaged(channel, number, f"event {first} is missing")
    return lines


def _lines(channel: int, number: int, rows: Iterable[Row], first: int, last: int) -> Iterator[Line]:
    for seq, text, crc in rows:
        try:
            step = _unpack(text, crc)
            for at, data in enumerate(step, start=seq - len(step) + 1):
                if at > first:
                    return
                if at == first:
                    yield Line(at, codec.decode(lengthen(data)))
                    first += 1
                if first > last:
                    return
        except ValueError as error:
            raise Damaged(channel, number, f"the step that ends at event {seq} {error}") from None


def apply(table: Table, line: Line) -> Table:
    try:
        return evolve(table, line.event)
    except (ValueError, LookupError, StopIteration) as error:
        cause = f"event {line.seq} does not fit the table ({error})"
        raise Damaged(table.channel, table.number, cause) from None


async def read_all(tx: Transaction, channel: int, number: int, first: int, last: int) -> list[Line]:
    lines: list[Line] = []
    while first + len(lines) <= last:
        lines += await read_page(tx, channel, number, first + len(lines), last)
    return lines


async def read_round(
    tx: Transaction, guild: int, channel: int, number: int, round_: int
) -> list[Line] | None:
    """Return a finished round's own events. None: this server has no such finished round."""
    # `commitment_seq` is where a round's events can begin: just after the deal before it, unless
    # the table was opened or restored since. So a round has ended by that of the next but one.
    row = await tx.one(
        "SELECT commitment_seq, rules_seq, COALESCE((SELECT commitment_seq FROM rounds n"
        "  WHERE (n.channel, n.table_no, n.round) = (r.channel, r.table_no, r.round + 2)), version)"
        " FROM rounds r JOIN tables t ON (t.channel, t.table_no) = (r.channel, r.table_no)"
        " WHERE t.guild = ? AND r.channel = ? AND r.table_no = ? AND r.round = ? AND rules_seq > 0",
        guild,
        channel,
        number,
        round_,
    )
    if not row:
        return None
    first, rules_seq, last = row
    lines = await read_all(tx, channel, number, rules_seq, rules_seq) if rules_seq < first else []
    # Page by page, so that damage after a round's end does not take the round with it.
    while first <= last:
        lines += await read_page(tx, channel, number, first, last)
        if found := round_lines(lines, round_):
            return found
        first = lines[-1].seq + 1
    return None


def _unpack(text: object, crc: int) -> Any:
    packed = text.encode() if isinstance(text, str) else b""
    if crc32(packed) != crc:
        raise ValueError("does not match its checksum")
    return orjson.loads(packed)
