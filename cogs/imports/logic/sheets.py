"""A CSV or JSON file as rows and columns, within limits that keep reading it quick and small."""

import csv
import io
import json
import marshal
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import IO

import ijson

from bot.engine import Refusal
from bot.words import figure, msg
from cogs.imports.logic.cells import LONGEST_CELL, Cell, is_id, is_number
from cogs.imports.logic.columns import IDS, MONEY, NAMES, SCORES, SERVERS, bare, is_among

MOST_MEGABYTES = 10
MOST_ROWS = 100_000
MOST_COLUMNS = 200
MOST_VALUES = 1_000_000  # in JSON, counting objects and lists
_LONGEST_ROW = 100_000  # characters
_TOO_MANY_ROWS = msg("That file has over {most} rows. Split it up.", most=figure(MOST_ROWS))
_TOO_MANY_COLUMNS = msg(
    "That file has over {most} columns. Keep only the ids, balances and names.", most=MOST_COLUMNS
)

# How workbooks, PDFs, pictures, archives and databases begin.
_NOT_TEXT = b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8", b"\x1f\x8b", b"SQLite"
_JSON_START = re.compile(r'^[ \t]*(?:```\w* ?)?(\{\s*["}]|\[\s*[\[\]{])', re.MULTILINE)
_TOP_ROWS = 50  # how many are looked at for the delimiter and the headings
_ID_ON_A_LATER_LINE = re.compile(r"\n[^\n]*\d{17}")
_SPLIT_NUMBER = re.compile(r"(?:^|,)[^\d,]{0,3}\d{1,3},\d{1,3}(?!\d)")
_KEY = "(key)"  # the heading of the ids that JSON keeps rows under
_NUMBER_AS_KEY = re.compile(r"(?:<@!?)?\d[\d.e+]*>?")
_OPENS = "start_map", "start_array"

_Record = tuple[int, list[str]]  # a row of CSV, after its number


@dataclass(slots=True)
class Row:
    line: int  # its number in a spreadsheet, or its place in a JSON list
    packed: bytes  # as objects, short cells would take twenty times their size in the file
    aligned: int  # how many of the columns it is sure to line up with
    server: Cell = ""  # what the JSON around the row says of its server


@dataclass
class Sheet:
    headings: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    pages: list[tuple[Cell, Cell]] = field(default_factory=list)  # number, and how many exist
    other_lists: list[str] = field(default_factory=list)  # the names of those that hold balances

    def add(self, line: int, cells: list[str] | dict[int, Cell], aligned: int) -> None:
        """Add a row. One of JSON may leave most columns out, so its cells come by their places."""
        self.rows.append(Row(line, marshal.dumps(cells), aligned))
        if len(self.rows) > MOST_ROWS:
            raise Refusal(_TOO_MANY_ROWS)
        if len(self.headings) > MOST_COLUMNS:
            raise Refusal(_TOO_MANY_COLUMNS)

    def column(self, place: int | None) -> list[Cell]:
        """Return a cell for each row, which is empty if there is no such column."""
        if place is None:
            return [""] * len(self.rows)
        return [_at(marshal.loads(row.packed), place) for row in self.rows]

    def sample(self, size: int) -> list[list[Cell]]:
        """Return each column, with the cells of only some rows from all through the sheet."""
        rows = [marshal.loads(row.packed) for row in self.rows[:: len(self.rows) // size + 1]]
        return [[_at(cells, place) for cells in rows] for place in range(len(self.headings))]


def _at(cells: list[str] | dict[int, Cell], place: int) -> Cell:
    if isinstance(cells, dict):
        return cells.get(place, "")
    return cells[place] if place < len(cells) else ""


def read_sheet(data: bytes) -> Sheet:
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
    start = text.read(_LONGEST_ROW)
    if not start.strip():
        raise Refusal(msg("That file is empty."))
    text.seek(0)
    found = _JSON_START.search(start)
    if not found or _delimiter(start[: found.start()]):
        return _read_csv(start, text)
    text.read(found.start(1))  # a title or a comment
    return _JsonReader(text).read()


def _read_csv(start: str, text: IO[str]) -> Sheet:
    """`start` is a copy of the text's first pages."""
    delimiter = _delimiter(start) or ","
    heading_line, titles = _headings(_top(start, delimiter))
    width = max((at for at, title in enumerate(titles, 1) if title.strip()), default=0)
    sheet = Sheet([title.strip()[:LONGEST_CELL] for title in titles[:width]])
    for line, row in _records(text, delimiter):
        if line <= heading_line or row == titles:  # each page may have its own headings
            continue
        # Empty cells at the end are harmless, unless a comma in a number has pushed them there.
        is_pushed = (
            len(row) > len(titles) and delimiter == "," and _SPLIT_NUMBER.search(",".join(row))
        )
        is_too_long = is_pushed or "".join(row[width:]).strip()
        sheet.add(line, row[:width], aligned=0 if is_too_long else len(row))
    return sheet


def _delimiter(start: str) -> str | None:
    """Return the mark that splits most of the first rows into ids or headings, if any does."""
    fits = {
        mark: sum(_is_data(row) or _has_known_headings(row) for _, row in _top(start, mark))
        for mark in ",;\t|"
    }
    return max(fits, key=fits.__getitem__) if any(fits.values()) else None


def _top(start: str, delimiter: str) -> list[_Record]:
    found: list[_Record] = []
    with suppress(Refusal):  # with the wrong delimiter, quotation marks may not pair up
        found.extend(islice(_records(io.StringIO(start), delimiter), _TOP_ROWS))
    return [(line, row[: MOST_COLUMNS + 1]) for line, row in found]


def _is_data(row: list[str]) -> bool:
    return len(row) > 1 and any(map(is_id, row))


def _has_known_headings(row: list[str]) -> bool:
    known = sum(is_among(cell[:LONGEST_CELL], IDS + SERVERS + NAMES + MONEY) for cell in row)
    return known > 1 and not _is_data(row)


def _headings(top: list[_Record]) -> _Record:
    """Return the row that names the columns. If none does, number them."""
    if known := [(line, row) for line, row in top if _has_known_headings(row)]:
        return known[0]
    widths = Counter(len(row) for _, row in top if _is_data(row))
    # Of two widths that are equally common, a comma in a number has made the greater.
    width = min(widths, key=lambda width: (-widths[width], width), default=0)
    found = 0, [f"#{number + 1}" for number in range(width)]
    for line, row in top:
        if _is_data(row):
            break
        if sum(bool(cell.strip()) for cell in row) > 1 and not any(map(is_number, row)):
            found = line, row
    return found


def _records(text: IO[str], delimiter: str) -> Iterator[_Record]:
    """Yield each row that holds anything."""
    line = lines_read = row_length = 0

    def lines() -> Iterator[str]:
        nonlocal row_length
        for _ in range(4 * MOST_ROWS):  # counting empty ones
            if not (found := text.readline(_LONGEST_ROW + 1)):
                return
            row_length += len(found)
            if row_length > _LONGEST_ROW:
                raise Refusal(
                    msg(
                        "Row {line} is over {most} characters long. Look for a quotation mark "
                        "that is never closed.",
                        line=figure(line + 1),
                        most=figure(_LONGEST_ROW),
                    )
                )
            yield found.replace("```", "")  # copied from a chat
        raise Refusal(_TOO_MANY_ROWS)

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    for line, row in enumerate(reader, start=1):
        # A cell of several lines is fine, unless those lines are other members' rows.
        if reader.line_num > lines_read + 1 and any(map(_ID_ON_A_LATER_LINE.search, row)):
            raise Refusal(
                msg(
                    "Row {line} has a quotation mark that is never closed, which hides the rows "
                    "after it. Remove it.",
                    line=figure(line),
                )
            )
        lines_read, row_length = reader.line_num, 0
        if "".join(row).strip():
            yield line, row


class _JsonReader:
    """Reads JSON as a stream, so that no file takes much memory.

    Whatever is an item of a list, or is kept under an id, is a row. Rows with the same `path` make
    one sheet: that is the keys that lead to them, leaving out ids and places in lists.
    """

    def __init__(self, text: IO[str]) -> None:
        source = ijson.from_iter(map(_strict, iter(partial(text.read, 2**18), "")))
        # Pages of a leaderboard may be saved one after another.
        self._events = ijson.basic_parse(source, multiple_values=True, allow_comments=True)
        self._sheets = defaultdict[str, Sheet](Sheet)  # by path
        self._places = defaultdict[str, dict[str, int]](dict)  # each one's columns, by heading
        self._rows: list[Row] = []  # of all the sheets
        self._pages: list[tuple[Cell, Cell]] = []
        self._values = 0

    def read(self) -> Sheet:
        """Return the sheet that is most like a list of balances."""
        try:
            for event, _ in self._events:
                if event in _OPENS:
                    self._row(event, "", "")
        except (ijson.JSONError, ValueError, ArithmeticError, RecursionError):
            entries = max((len(sheet.rows) for sheet in self._sheets.values()), default=0)
            raise Refusal(
                msg(
                    "That JSON is damaged or cut short at entry {number}. Save it again.",
                    number=figure(entries + 1),
                )
            ) from None
        ranks = {path: _rank(sheet) for path, sheet in self._sheets.items()}
        best = max(ranks, key=lambda path: (ranks[path], len(path)), default="")
        others = [path for path in ranks if path != best and ranks[path][0] == 2]
        return Sheet(self._sheets[best].headings, self._sheets[best].rows, self._pages, others)

    def _row(self, opening: str, path: str, key: str) -> None:
        """Read an object or list that has just opened. `key` is the id it is kept under, if any."""
        cells: dict[str, Cell] = {_KEY: key} if key else {}
        rows_before = len(self._rows)
        self._fill(cells, opening, path, "")
        if holds_rows := len(self._rows) > rows_before:  # as a page does
            about = {bare(heading): cell for heading, cell in cells.items()}
            own_id = key if is_id(key) else ""
            if server := about.get("guildid") or about.get("serverid") or own_id:
                for row in self._rows[rows_before:]:
                    row.server = row.server or server
            if "page" in about or "totalpages" in about:
                self._pages.append((about.get("page", ""), about.get("totalpages", "")))
        if cells.keys() - {_KEY} or not holds_rows:
            self._add(path, cells)

    def _fill(self, cells: dict[str, Cell], opening: str, path: str, prefix: str) -> None:
        """Read to the end of an object or list. `prefix` is the keys from its row down to it."""
        in_list, key = opening == "start_array", ""
        for event, value in self._events:
            if event == "map_key":
                key = value[:LONGEST_CELL]
                continue
            if event in ("end_map", "end_array"):
                return
            self._values += 1
            if self._values > MOST_VALUES:
                most = figure(MOST_VALUES)
                raise Refusal(msg("That JSON has over {most} values. Split it up.", most=most))
            is_row = in_list or (not key.isalpha() and _NUMBER_AS_KEY.fullmatch(key))
            if event in _OPENS and is_row:
                self._row(event, path, key)
            elif event in _OPENS:
                deeper = f"{path}.{key}".removeprefix(".")[-LONGEST_CELL:]
                self._fill(cells, event, deeper, f"{prefix}{key}."[-LONGEST_CELL:])
            elif not is_row:
                cells[prefix + key] = _cell(value)
            elif not in_list:  # an id and its amount, which the key above them may name
                self._add(path, {_KEY: key, path or "(value)": _cell(value)})
            elif not prefix:  # a row that is written as a list
                cells[f"#{len(cells) + 1}"] = _cell(value)
            if len(cells) > MOST_COLUMNS or len(self._sheets) > MOST_COLUMNS:
                raise Refusal(_TOO_MANY_COLUMNS)

    def _add(self, path: str, cells: dict[str, Cell]) -> None:
        sheet, places = self._sheets[path], self._places[path]
        row = {places.setdefault(heading, len(places)): cell for heading, cell in cells.items()}
        if len(places) > len(sheet.headings):
            sheet.headings = list(places)
        sheet.add(len(sheet.rows) + 1, row, aligned=MOST_COLUMNS)
        self._rows.append(sheet.rows[-1])
        if len(self._rows) > 3 * MOST_ROWS:  # a member's row may hold lists of its own
            raise Refusal(_TOO_MANY_ROWS)


def _strict(chunk: str) -> bytes:
    """Drop a chat's code fences, and respell what Python writes though JSON does not allow it."""
    chunk = re.sub(r": ?NaN\b", ": null", re.sub(r": ?(-?)Infinity\b", r": \g<1>1e999", chunk))
    return chunk.replace("```", "").encode()


def _cell(value: object) -> Cell:
    if type(value) is str or type(value) is int:
        return value
    return float(value) if type(value) is Decimal else ""


def _rank(sheet: Sheet) -> tuple[int, int]:
    """Rate a sheet: 1 if it has ids, 2 if it has a known heading of amounts too. Then its size."""
    has_ids = any(is_id(cell) for column in sheet.sample(20) for cell in column if cell)
    has_amounts = any(is_among(heading, MONEY + SCORES) for heading in sheet.headings)
    return has_ids * (1 + has_amounts), len(sheet.rows)
