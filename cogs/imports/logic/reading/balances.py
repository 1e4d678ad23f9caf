"""From a file and its manager's choices to balances, and all that the preview must say of them."""

import heapq
import io
import json
import marshal
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from bot.engine import Refusal
from bot.words import msg
from cogs.imports.logic.reading import cells, headings
from cogs.imports.logic.reading.amounts import Amount, AmountColumn, Example, add_up
from cogs.imports.logic.reading.cells import Skip
from cogs.imports.logic.reading.columns import MOST_OPTIONS, Column, Columns
from cogs.imports.logic.reading.csv_sheet import LONGEST_ROW, is_csv, read_csv
from cogs.imports.logic.reading.json_sheet import read_json
from cogs.imports.logic.reading.sheet import LONGEST_CELL, Cell, Row, Sheet

_BATCH = 1000  # rows that are stored in one transaction
_PAGE = 100  # members on a page of MEE6's or Tatsu's
_JSON_START = re.compile(r'^[ \t]*(?:```\w* ?)?(\{\s*["}]|\[\s*[\[\]{])', re.MULTILINE)
# How workbooks, PDFs, pictures, archives and databases begin.
_NOT_TEXT = b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8", b"\x1f\x8b", b"SQLite"


class Balance(NamedTuple):
    user: int
    amount: int
    name: str  # empty if the file has none


@dataclass
class Choices:
    """What the manager chose. Columns go by their places, and what is unset is guessed or asked."""

    ids: int | None = None
    amounts: list[int] = field(default_factory=list)
    server: str | None = None
    decimal_marks: dict[str, str] = field(default_factory=dict)  # by the column's place, as text


class TwoReadings(NamedTuple):
    """A column whose cells leave its decimal mark open."""

    column: Column
    example: Example
    chosen: str | None


@dataclass
class Reading:
    """While it has a question, it has no balances."""

    id_columns: list[Column]
    number_columns: list[Column]
    ids: Column
    amounts: list[Column]
    missing_pages: int
    other_lists: list[str]
    may_be_partial: bool = False
    servers: list[tuple[str, int]] = field(default_factory=list)  # to choose from, with their rows
    server: str | None = None  # the one that was chosen
    other_servers: int = 0  # rows
    formats: list[TwoReadings] = field(default_factory=list)
    members: int = 0
    total: int = 0
    richest: list[Balance] = field(default_factory=list)
    batches: list[bytes] = field(default_factory=list)  # unpickling 100,000 rows would stall tables
    skipped: dict[Skip, list[int]] = field(default_factory=dict)  # the rows' numbers
    rounded: int = 0  # balances that were finer than a hundredth

    @property
    def asks_server(self) -> bool:
        return bool(self.servers) and self.server is None

    @property
    def asks_format(self) -> TwoReadings | None:
        return next((doubt for doubt in self.formats if not doubt.chosen), None)

    @property
    def counts_stakes(self) -> bool:
        return any(cells.bare(column.heading) == headings.AT_STAKE for column in self.amounts)


def read_balances(compressed: bytes | bytearray, guild: int, choices: Choices) -> Reading:
    sheet = _sheet(zlib.decompress(compressed))
    columns = Columns(sheet)
    if not (columns.ids and columns.numbers):
        raise Refusal(
            msg(
                "That file needs a column of Discord user ids and a column of numbers. "
                "`/blackjack-admin status` has an example to download."
            )
        )
    ids, numbers = columns.ids[:MOST_OPTIONS], columns.numbers[:MOST_OPTIONS]
    reading = Reading(
        ids,
        numbers,
        next((column for column in ids if column.place == choices.ids), ids[0]),
        [column for column in numbers if column.place in choices.amounts]
        or [column for column in columns.guess_amounts() if column in numbers],
        sheet.missing_pages,
        sheet.other_lists,
    )
    reading.may_be_partial = _may_be_partial(sheet, columns)
    rows = _of_one_server(sheet, columns, reading, guild, choices)
    members, read = _read_rows(rows, sheet, columns, reading)
    del sheet, rows  # to make room
    amounts = [
        _in_one_format(*pair, reading, choices) for pair in zip(reading.amounts, read, strict=True)
    ]
    if not (reading.asks_server or reading.asks_format):
        _judge(members, amounts, reading)
    return reading


def unpack(batch: bytes) -> list[Balance]:
    return [Balance(*row) for row in marshal.loads(batch)]


def _sheet(data: bytes) -> Sheet:
    if data.startswith(_NOT_TEXT):
        raise Refusal(
            msg(
                "That is not a CSV or JSON file. In Excel, use File, Save As, CSV UTF-8. In Google "
                "Sheets, use File, Download, CSV."
            )
        )
    encoding: str = json.detect_encoding(data)
    try:
        data.decode(encoding)
    except UnicodeDecodeError:  # as Excel saves it. If that is wrong, only names suffer
        encoding = "cp1252"
    text = io.TextIOWrapper(io.BytesIO(data), encoding, "replace")
    start = text.read(LONGEST_ROW)
    if not start.strip():
        raise Refusal(msg("That file is empty."))
    text.seek(0)
    found = _JSON_START.search(start)
    if not found or is_csv(start[: found.start()]):
        return read_csv(start, text)
    text.read(found.start(1))  # a title or a comment
    return read_json(text)


def _may_be_partial(sheet: Sheet, columns: Columns) -> bool:
    """Say whether a leaderboard ends with a full page, or its ranks outnumber its rows."""
    ranks = columns.find(["rank"])
    if sheet.page_count or not (sheet.is_paged or ranks is not None):
        return False
    last = str(_at(sheet.last_row(), ranks))[:LONGEST_CELL]
    return len(sheet) % _PAGE == 0 or (last.isdecimal() and int(last) > len(sheet))


def _at(row: list[Cell], place: int | None) -> Cell:
    return row[place] if place is not None and place < len(row) else ""


def _of_one_server(
    sheet: Sheet, columns: Columns, reading: Reading, guild: int, choices: Choices
) -> Iterable[Row]:
    """Return the rows of the importing server or, if it has none, of the one that was chosen."""
    place = columns.find(headings.SERVERS)
    if place == reading.ids.place:
        place = None
    servers = [_server(_at(row.cells, place) or row.server) for row in sheet.rows()]
    counts = Counter(filter(None, servers))
    wanted: str | None = str(guild)
    if counts and wanted not in counts:
        reading.servers = counts.most_common(MOST_OPTIONS)
        reading.server = wanted = choices.server if choices.server in counts else None
    reading.other_servers = counts.total() - counts[wanted or ""]
    return compress(sheet.rows(), [server in ("", wanted) for server in servers])


@lru_cache(maxsize=256)
def _server(cell: Cell) -> str:
    found = cells.user_id(cell)
    return str(found) if isinstance(found, int) else " ".join(str(cell)[:LONGEST_CELL].split())


class _Member(NamedTuple):
    line: int
    user: int | Skip
    looks_rounded: bool
    name: str


def _read_rows(
    rows: Iterable[Row], sheet: Sheet, columns: Columns, reading: Reading
) -> tuple[list[_Member], list[AmountColumn]]:
    names, members = columns.find(headings.NAMES), []
    amounts = {column.place: AmountColumn() for column in reading.amounts}
    # A row may stop short of a name or a note. Without a number, its other cells may have moved.
    least = 0 if sheet.is_ragged else max(column.place for column in columns.numbers) + 1
    for line, row, _ in rows:
        user = cells.user_id(cell := _at(row, reading.ids.place))
        if len(row) < least or line in sheet.misaligned:
            user, row = Skip.MISALIGNED, []
        looks_rounded = isinstance(user, int) and cells.looks_rounded(user, cell)
        name = "" if names is None else cells.name(_at(row, names))
        members.append(_Member(line, user, looks_rounded, name))
        for place, column in amounts.items():
            column.add(line, _at(row, place))
    return members, list(amounts.values())


def _in_one_format(
    column: Column, read: AmountColumn, reading: Reading, choices: Choices
) -> list[Amount]:
    mark = read.decimal_mark()
    if isinstance(mark, Example):
        chosen = choices.decimal_marks.get(str(column.place))
        reading.formats.append(TwoReadings(column, mark, chosen))
        mark = chosen or "."
    return read.by_mark[mark]


def _judge(members: list[_Member], amounts: list[list[Amount]], reading: Reading) -> None:
    # A few ids look rounded by chance, so they are distrusted only when far more of them do.
    suspects = sum(member.looks_rounded for member in members)
    ids = sum(isinstance(member.user, int) for member in members)
    were_rounded = suspects >= min(ids, 3 + ids // 8)
    skipped: defaultdict[Skip, list[int]] = defaultdict(list)
    first: dict[int, tuple[int, int, str]] = {}  # each member's balance, line and name
    again: defaultdict[int, list[int]] = defaultdict(list)
    conflicting = set()
    sums = map(add_up, zip(*amounts, strict=True))
    for (line, user, looks_rounded, name), found in zip(members, sums, strict=True):
        if isinstance(user, Skip):
            skipped[user].append(line)
        elif were_rounded and looks_rounded:
            skipped[Skip.ROUNDED_ID].append(line)
        elif isinstance(found, Skip):
            skipped[found].append(line)
        elif user in first:
            again[user].append(line)
            if found[0] != first[user][0]:
                conflicting.add(user)
        else:
            first[user] = found[0], line, name
            reading.rounded += found[1]
    for user, lines in again.items():
        if user in conflicting:
            skipped[Skip.CONFLICTING] += [first.pop(user)[1], *lines]
        else:
            skipped[Skip.REPEATED] += lines
    reading.skipped = {why: sorted(skipped[why]) for why in Skip if skipped[why]}
    reading.members, reading.total = len(first), sum(row[0] for row in first.values())
    users = sorted(first)  # the store keeps them in this order
    richest = heapq.nlargest(3, users, key=lambda user: first[user][0])
    reading.richest = [Balance(user, first[user][0], first[user][2]) for user in richest]
    reading.batches = [
        marshal.dumps([(user, first[user][0], first[user][2]) for user in users[at : at + _BATCH]])
        for at in range(0, len(users), _BATCH)
    ]
