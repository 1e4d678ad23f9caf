"""From a file and its manager's choices to balances, and all that the preview must say of them.

This runs in a worker process, as a file can be long.
"""

import heapq
import marshal
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from bot.engine import CHIP, Refusal
from bot.engine.money import MAX_BALANCE
from bot.words import msg
from cogs.imports.logic import cells, columns
from cogs.imports.logic.cells import LONGEST_CELL, Amount, Cell, Skip
from cogs.imports.logic.columns import MOST_OPTIONS, Column
from cogs.imports.logic.sheets import Sheet, read_sheet

_BATCH = 1000  # rows that are stored in one transaction
_PAGE = 100  # members on a page of MEE6's or Tatsu's

Balance = tuple[int, int, str]  # a user, their amount and their name, if the file has one
# What the manager chose in the selects `ids`, `amounts`, `server`, and `format:N` for column N.
# Whatever is missing is guessed or asked.
Choices = Mapping[str, Sequence[str]]


class TwoReadings(NamedTuple):
    """A column whose cells leave its decimal mark open, and one cell that shows it."""

    column: Column
    line: int
    cell: str
    by_mark: dict[str, int | None]  # in hundredths, or None if the row would be skipped
    chosen: str


@dataclass
class Reading:
    """While it has a question, it has no balances."""

    id_columns: list[Column]
    number_columns: list[Column]
    ids: Column
    amounts: list[Column]
    other_lists: list[str]
    missing_pages: int | None  # None if some seem to be missing, but the file does not say
    servers: list[tuple[str, int]] = field(default_factory=list)  # to choose from, with their rows
    server: str = ""  # the one that was chosen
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
        return bool(self.servers) and not self.server

    @property
    def asks_format(self) -> TwoReadings | None:
        return next((number for number in self.formats if not number.chosen), None)


def read_balances(data: bytes, choices: Choices, guild: int) -> Reading:
    sheet = read_sheet(data)
    ids, numbers = columns.sort_out(sheet.headings, sheet.sample(200))
    if not (ids and numbers):
        raise Refusal(
            msg(
                "That file needs a column of Discord user ids and a column of numbers. "
                "`/blackjack-admin status` has an example to download."
            )
        )
    # A row may stop short of a name or a note. Without a number, its other cells may have moved.
    last_number = max(column.place for column in numbers)
    ids, numbers = ids[:MOST_OPTIONS], numbers[:MOST_OPTIONS]
    reading = Reading(
        ids,
        numbers,
        next((one for one in ids if str(one.place) in choices.get("ids", ())), ids[0]),
        [one for one in numbers if str(one.place) in choices.get("amounts", ())]
        or columns.guess_amounts(numbers),
        sheet.other_lists,
        _missing_pages(sheet),
    )
    _keep_one_server(sheet, reading, str(guild), "".join(choices.get("server", ())))
    misaligned = [row.line for row in sheet.rows if row.aligned <= last_number]
    sheet.rows = [row for row in sheet.rows if row.aligned > last_number]
    totals: list[Amount] = [None] * len(sheet.rows)
    for column in reading.amounts:
        totals = list(map(cells.add, totals, _in_one_format(sheet, column, reading, choices)))
    if not (reading.asks_server or reading.asks_format):
        _judge(sheet, totals, misaligned, reading)
    return reading


def _missing_pages(sheet: Sheet) -> int | None:
    numbers = {number for number, _ in sheet.pages if isinstance(number, int)}
    if total := max((total for _, total in sheet.pages if isinstance(total, int)), default=0):
        return max(total - (len(numbers) or len(sheet.pages)), 0)
    if numbers and (gaps := max(numbers) + (0 in numbers) - len(numbers)) > 0:  # from 0, or from 1
        return gaps
    ranks = columns.find(sheet.headings, ["rank"])
    if not numbers and ranks is None:
        return 0
    # A whole leaderboard seldom ends with a full page, and has as many rows as ranks.
    rows, last = len(sheet.rows), str(sheet.column(ranks)[-1])[:LONGEST_CELL]
    return None if rows % _PAGE == 0 or (last.isdecimal() and int(last) > rows) else 0


def _keep_one_server(sheet: Sheet, reading: Reading, wanted: str, chosen: str) -> None:
    """Keep the rows of the importing server or, if it has none, of the one that was chosen."""
    place = columns.find(sheet.headings, columns.SERVERS)
    written = sheet.column(None if place == reading.ids.place else place)
    written = [cell or row.server for cell, row in zip(written, sheet.rows, strict=True)]
    servers = list(map(cache(_server), written))
    counts = Counter(filter(None, servers))
    if counts and wanted not in counts:
        reading.servers = counts.most_common(MOST_OPTIONS)
        reading.server = wanted = chosen if chosen in counts else ""
    reading.other_servers = counts.total() - counts[wanted]
    sheet.rows = [row for row, of in zip(sheet.rows, servers, strict=True) if of in ("", wanted)]


def _server(cell: Cell) -> str:
    found = cells.user_id(cell)
    return str(found) if isinstance(found, int) else " ".join(str(cell)[:LONGEST_CELL].split())


def _in_one_format(
    sheet: Sheet, column: Column, reading: Reading, choices: Choices
) -> list[Amount]:
    """Read a column by the one decimal mark that its cells call for, or else ask which it has."""
    written = sheet.column(column.place)
    both = list(map(cells.readings, written))
    # Of the cells that the two marks read differently, this has the place of the first that only
    # "." fits, of the first that only "," fits, and under ".," of the first that both fit.
    examples: dict[str, int] = {}
    for at, (point, comma) in enumerate(both):
        if point is not comma and point != comma:
            fitting = "." * (point is not Skip.NO_AMOUNT) + "," * (comma is not Skip.NO_AMOUNT)
            examples.setdefault(fitting, at)
    mark = "".join(mark for mark in ".," if mark in examples)
    if examples and len(mark) != 1:
        at = examples[".," if ".," in examples else "."]
        by_mark = {
            mark: cells.hundredths(amount) if isinstance(amount, Decimal) else None
            for mark, amount in zip(".,", both[at], strict=True)
        }
        mark = "".join(choices.get(f"format:{column.place}", ()))
        cell = str(written[at]).strip()
        reading.formats.append(TwoReadings(column, sheet.rows[at].line, cell, by_mark, mark))
    return [comma if mark == "," else point for point, comma in both]


def _judge(sheet: Sheet, totals: list[Amount], misaligned: list[int], reading: Reading) -> None:
    """Give a reading its balances, and the rows that are skipped."""
    users = cells.user_ids(sheet.column(reading.ids.place))
    names = list(map(cells.name, sheet.column(columns.find(sheet.headings, columns.NAMES))))
    lines, sheet.rows = [row.line for row in sheet.rows], []  # to free their memory
    skipped = defaultdict(list, {Skip.MISALIGNED: misaligned})
    first: dict[int, tuple[int, int, str]] = {}  # each member's balance, line and name
    again, conflicting = defaultdict[int, list[int]](list), set()
    for line, user, total, name in zip(lines, users, totals, names, strict=True):
        if isinstance(user, Skip):
            skipped[user].append(line)
        elif not isinstance(total, Decimal):
            skipped[total or Skip.NO_AMOUNT].append(line)
        elif total < 0 or (amount := cells.hundredths(total)) > MAX_BALANCE:
            skipped[Skip.NEGATIVE if total < 0 else Skip.TOO_LARGE].append(line)
        elif user in first:
            again[user].append(line)
            if amount != first[user][0]:
                conflicting.add(user)
        else:
            first[user] = amount, line, name
            reading.rounded += amount != total * CHIP
    for user, later in again.items():
        if user in conflicting:
            skipped[Skip.CONFLICTING] += [first.pop(user)[1], *later]
        else:
            skipped[Skip.REPEATED] += later
    # The store keeps them in the order of their ids.
    kept = [(user, first[user][0], first[user][2]) for user in sorted(first)]
    reading.skipped = {why: sorted(skipped[why]) for why in Skip if skipped[why]}
    reading.members, reading.total = len(kept), sum(amount for _, amount, _ in kept)
    reading.richest = heapq.nlargest(3, kept, key=lambda balance: balance[1])
    reading.batches = [marshal.dumps(kept[at : at + _BATCH]) for at in range(0, len(kept), _BATCH)]
