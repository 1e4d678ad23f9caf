"""CSV as rows and columns, with or without headings and title rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from bot.engine import Refusal
from bot.words import figure, msg
from cogs.imports.logic.reading import headings
from cogs.imports.logic.reading.amounts import is_number
from cogs.imports.logic.reading.cells import is_id
from cogs.imports.logic.reading.sheet import (
    LONGEST_CELL,
    MOST_COLUMNS,
    MOST_ROWS,
    Cell,
    Sheet,
    too_many_rows,
)

LONGEST_ROW = 100_000  # characters
_DELIMITERS = ",;\t|"
_MOST_LINES = 4 * MOST_ROWS  # counting empty ones
_TOP_ROWS = 50  # how many are looked at for the delimiter and the headings
_KNOWN = *headings.IDS, *headings.SERVERS, *headings.NAMES, *headings.MONEY
_ID_ON_A_LATER_LINE = re.compile(r"\n[^\n]*\d{17}")
_SPLIT_NUMBER = re.compile(r"(?:^|,)[^\d,]{0,3}\d{1,3},\d{1,3}(?!\d)")

Record = tuple[int, list[str]]


def read_csv(start: str, text: IO[str]) -> Sheet:
    """`start` is a copy of the text's first pages."""
    tops = {delimiter: _top(start, delimiter) for delimiter in _DELIMITERS}
    delimiter = max(tops, key=lambda mark: sum(_is_data(row) for _, row in tops[mark]))
    heading_line, titles = _headings(tops[delimiter])
    width = max((at for at, title in enumerate(titles, 1) if title.strip()), default=0)
    sheet = Sheet([title.strip()[:LONGEST_CELL] for title in titles[:width]])
    no_server: list[Cell] = [""]
    for line, row in _records(text, delimiter):
        if line <= heading_line or row == titles:  # each page may have its own headings
            continue
        # Empty cells at the end are harmless, unless a comma in a number has pushed them there.
        is_pushed = len(row) > len(titles) and delimiter == ","
        if "".join(row[width:]).strip() or (is_pushed and _SPLIT_NUMBER.search(",".join(row))):
            sheet.misaligned.add(line)
        sheet.add(line, [*row[:width]], no_server)
        sheet.check_limits()
    return sheet


def is_csv(start: str) -> bool:
    rows = [row for delimiter in _DELIMITERS for _, row in _top(start, delimiter)]
    return any(_is_data(row) or _has_known_headings(row) for row in rows)


def _top(start: str, delimiter: str) -> list[Record]:
    found: list[Record] = []
    with suppress(Refusal):  # with the wrong delimiter, quotation marks may not pair up
        found.extend(islice(_records(io.StringIO(start), delimiter), _TOP_ROWS))
    return [(line, row[: MOST_COLUMNS + 1]) for line, row in found]


def _is_data(row: list[str]) -> bool:
    return len(row) > 1 and any(map(is_id, row))


def _headings(top: list[Record]) -> Record:
    """Return the row that names the columns. If none does, number them."""
    above: list[Record] = []
    for line, row in top:
        if _has_known_headings(row):
            return line, row
    for line, row in top:
        if _is_data(row):
            break
        if sum(bool(cell.strip()) for cell in row) > 1 and not any(map(is_number, row)):
            above.append((line, row))
    widths = Counter(len(row) for _, row in top if _is_data(row))
    # Of two widths that are equally common, a comma in a number has made the greater.
    width = min(widths, key=lambda width: (-widths[width], width), default=0)
    return above[-1] if above else (0, [f"#{number + 1}" for number in range(width)])


def _has_known_headings(row: list[str]) -> bool:
    known = sum(headings.is_among(cell[:LONGEST_CELL], _KNOWN) for cell in row)
    return known > 1 and not _is_data(row)


def _records(text: IO[str], delimiter: str) -> Iterator[Record]:
    """Yield each row that holds anything, with its number."""
    line = lines_read = row_length = 0

    def lines() -> Iterator[str]:
        nonlocal row_length
        for _ in range(_MOST_LINES):
            if not (found := text.readline(LONGEST_ROW + 1)):
                return
            row_length += len(found)
            if row_length > LONGEST_ROW:
                raise _too_long(line + 1)
            yield found.replace("```", "")  # copied from a chat
        raise too_many_rows()

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    for line, row in enumerate(reader, start=1):
        # A cell of several lines is fine, unless those lines are other members' rows.
        if reader.line_num > lines_read + 1 and any(map(_ID_ON_A_LATER_LINE.search, row)):
            raise _unclosed(line)
        lines_read, row_length = reader.line_num, 0
        if "".join(row).strip():
            yield line, row


def _too_long(line: int) -> Refusal:
    return Refusal(
        msg(
            "Row {line} is over {most} characters long. Look for a quotation mark that is never "
            "closed.",
            line=figure(line),
            most=figure(LONGEST_ROW),
        )
    )


def _unclosed(line: int) -> Refusal:
    return Refusal(
        msg(
            "Row {line} has a quotation mark that is never closed, which hides the rows after it. "
            "Remove it.",
            line=figure(line),
        )
    )
