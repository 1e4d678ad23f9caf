"""Reading what a database knows of breaks, bans and erasures, which a restore must not undo.

The database may be damaged, or have any release's schema. So only the first release's columns are
relied on, and whatever cannot be read is passed over.
"""

import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

from bot.store import meta
from bot.store.backups.restores import REOPENED
from bot.store.database import Row, Transaction
from bot.store.ledger.movements import Reason
from bot.store.meta import ERASED_SERVER

_ERASED_RECORDS = "erased_records"
_PAGE = 1000
_TRACE = ("season", "daily_day", "rescue_after", "break_until", "banned", "has_wallet")


class Record(NamedTuple):
    """Tells a player's record from every other, without saying whose it is.

    The number alone does not: after a restore, newer numbers are given out a second time.
    """

    number: int
    guild: int
    first_entry_at: int  # 0 if it has never held chips


class Person(NamedTuple):
    record: Record
    name: str
    break_until: int
    banned: int
    unbanned_at: int  # 0 if they never were
    is_returner: bool  # their wallet was opened after an erasure


@dataclass
class People:
    """`present` is by server and Discord id, and `traces` by the keyed hash of those."""

    erasure_key: bytes = b""
    last_restore: str = ""
    present: dict[tuple[int, int], Person] = field(default_factory=dict)
    erased: set[Record] = field(default_factory=set)
    traces: dict[str, dict[str, Any]] = field(default_factory=dict)  # rows of the table `erased`
    erased_servers: dict[int, int] = field(default_factory=dict)  # when each last was
    last_action_at: dict[int, int] = field(default_factory=dict)  # of each server's managers
    last_entry_at: int = 0
    is_whole: bool = True  # False if some of it could not be read

    @cached_property
    def erased_numbers(self) -> set[tuple[int, int]]:
        return {(record.number, record.guild) for record in self.erased}


async def read(tx: Transaction) -> People:
    """Read a SQLite database."""
    people = People()
    rows = partial(_readable_rows, tx, people)

    async def columns_of(table: str) -> list[str]:
        return [name for (name,) in await tx.run("SELECT name FROM pragma_table_info(?)", table)]

    for key, value in await rows("meta", "key", "value"):
        _note_value(people, key, value)
    kept = [column for column in await columns_of("erased") if column in _TRACE]
    for digest, *values in await rows("erased", "digest", ", ".join(kept)):
        people.traces[digest] = dict(zip(kept, values, strict=True))
    unbanned_at = {}
    for _, guild, at, action, target in await rows("actions", "id", "guild, at, action, target"):
        people.last_action_at[guild] = max(at, people.last_action_at.get(guild, 0))
        if action == "unban":
            unbanned_at[target] = at
    entry = "(SELECT {} FROM ledger WHERE player = players.id ORDER BY ledger.id {} LIMIT 1)".format
    wanted = f"{entry('at', 'ASC')}, {entry('reason', 'ASC')}, {entry('at', 'DESC')}"
    entries = {row[0]: row[1:] for row in await rows("players", "id", wanted) if row[1] is not None}
    owner = "owner" if "owner" in await columns_of("players") else "0"
    for number, guild, user, name, until, banned, is_stack in await rows(
        "players", "id", f"guild, user_id, name, break_until, banned, {owner}"
    ):
        first_at, reason, last_at = entries.get(number, (0, Reason.START, 0))
        record = Record(number, guild, first_at)
        people.last_entry_at = max(people.last_entry_at, last_at)
        if user is not None:
            is_returner = reason not in (Reason.START, Reason.IMPORT)
            people.present[guild, user] = Person(
                record, name or "", until, banned, unbanned_at.get(number, 0), is_returner
            )
        elif not is_stack:
            people.erased.add(record)
    return people


def _note_value(people: People, key: str, value: str) -> None:
    try:
        if key == "erasure_key":
            people.erasure_key = bytes.fromhex(value)
        elif key == REOPENED:
            people.last_restore = value
        elif key == _ERASED_RECORDS:
            people.erased |= {Record(*map(int, record.split(":"))) for record in value.split()}
        elif key.startswith(ERASED_SERVER):
            people.erased_servers[int(key.removeprefix(ERASED_SERVER))] = int(value)
    except (ValueError, TypeError):
        people.is_whole = False


async def _readable_rows(
    tx: Transaction, people: People, table: str, key: str, columns: str
) -> list[Row]:
    """Read from each end of a table as far as any damage, which is noted in `people`."""
    found: list[Row] = []
    for beyond, order in ((">", "ASC"), ("<", "DESC")):
        last: Sequence[object] = ()
        most = _PAGE
        while most:
            where = f"WHERE {key} {beyond} ?" if last else ""
            select = f"SELECT {key}, {columns} FROM {table} {where} ORDER BY {key} {order}"
            try:
                page = await tx.run(f"{select} LIMIT {most}", *last)
            except sqlite3.DatabaseError:
                most //= 10
                continue
            if not page:
                return found
            found += page
            last = page[-1][:1]
        people.is_whole = False
    return found


async def keep_trace(tx: Transaction, digest: str, trace: dict[str, Any]) -> None:
    """Add another database's row of `erased`. Of two breaks or bans, the stricter stands."""
    await tx.insert(
        f"erased (digest, {', '.join(trace)})",
        [(digest, *trace.values())],
        "ON CONFLICT (digest) DO UPDATE SET banned = MAX(banned, excluded.banned),"
        " break_until = MAX(break_until, excluded.break_until)",
    )


async def keep_erased_records(tx: Transaction, records: Collection[Record]) -> None:
    """Remember erased records, which this database may have no row for and a later backup may."""
    await meta.put(tx, _ERASED_RECORDS, " ".join(":".join(map(str, r)) for r in sorted(records)))
