"""JSON as rows and columns. It is read as a stream, so that no file takes much memory.

Whatever is an item of a list, or is kept under an id, is a row. Rows that are reached by the same
keys make one sheet, and the sheet that is most like a list of balances is read.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import IO, Any

import ijson

from bot.engine import Refusal
from bot.words import figure, msg
from cogs.imports.logic.reading import headings
from cogs.imports.logic.reading.cells import bare, is_id
from cogs.imports.logic.reading.sheet import (
    LONGEST_CELL,
    MOST_COLUMNS,
    MOST_ROWS,
    MOST_VALUES,
    Cell,
    Sheet,
    too_many_columns,
    too_many_rows,
)

_KEY = "(key)"  # the heading of the ids that rows are kept under
_CHUNK = 2**18
_SAMPLE_ROWS = 20
_MOST_ROWS_IN_ALL = 3 * MOST_ROWS  # a member's row may hold lists of its own
_IS_NUMBER = re.compile(r"(?:<@!?)?\d[\d.e+]*>?").fullmatch
_INFINITY = re.compile(r": ?(-?)Infinity\b")
_NOT_A_NUMBER = re.compile(r": ?NaN\b")
_OPENS = "start_map", "start_array"

Cells = dict[str, Cell]


def read_json(text: IO[str]) -> Sheet:
    chunks = iter(partial(text.read, _CHUNK), "")
    source = ijson.from_iter(map(_strict, chunks))
    # Pages of a leaderboard may be saved one after another.
    reader = _Reader(ijson.basic_parse(source, multiple_values=True, allow_comments=True))
    try:
        return reader.read()
    except (ijson.JSONError, ValueError, ArithmeticError, RecursionError):
        raise Refusal(
            msg(
                "That JSON is damaged or cut short at entry {number}. Save it again.",
                number=figure(max(map(len, reader.sheets.values()), default=0) + 1),
            )
        ) from None


def _strict(chunk: str) -> bytes:
    """Drop a chat's code fences, and respell what Python writes though JSON does not allow it."""
    chunk = _NOT_A_NUMBER.sub(": null", _INFINITY.sub(r": \g<1>1e999", chunk))
    return chunk.replace("```", "").encode()


class _Reader:
    """A `path` is the keys that lead to a value, leaving out ids and places in lists."""

    def __init__(self, events: Iterator[tuple[str, Any]]) -> None:
        self.sheets: dict[str, Sheet] = {}  # by path
        self._events = events
        self._places: dict[str, dict[str, int]] = {}  # each path's columns, by heading
        self._values = self._rows = 0
        self._pages: list[tuple[Cell, Cell]] = []  # each one's number, and how many it says exist

    def read(self) -> Sheet:
        for event, _ in self._events:
            if event in _OPENS:
                self._row(event, "", "", [""])
        ranks = {path: _rank(sheet) for path, sheet in self.sheets.items()}
        best = max(ranks, key=lambda path: (ranks[path], len(path)), default="")
        sheet = self.sheets.get(best, Sheet())
        sheet.other_lists = [path for path in ranks if path != best and ranks[path][0] == 2]
        numbers = {number for number, _ in self._pages if isinstance(number, int)}
        total = max((total for _, total in self._pages if isinstance(total, int)), default=0)
        if total:
            sheet.missing_pages = max(total - (len(numbers) or len(self._pages)), 0)
        elif numbers:  # they start at 0 or at 1
            sheet.missing_pages = max(max(numbers) + (0 in numbers) - len(numbers), 0)
        sheet.page_count, sheet.is_paged = total, bool(numbers)
        return sheet

    def _row(self, opening: str, path: str, key: str, server: list[Cell]) -> None:
        """Read an object or list that has just opened. `key` is the id it is kept under, if any."""
        cells: Cells = {_KEY: key} if key else {}
        own_server: list[Cell] = [key if len(key) > 16 else server[0]]
        rows_before = self._rows
        self._fill(cells, opening, path, "", own_server)
        if self._rows > rows_before:  # it holds rows itself, as a page does
            about = {bare(heading): cell for heading, cell in cells.items()}
            own_server[0] = about.get("guildid") or about.get("serverid") or own_server[0]
            if "page" in about or "totalpages" in about:
                self._pages.append((about.get("page", ""), about.get("totalpages", "")))
        if cells.keys() - {_KEY} or self._rows == rows_before:
            self._add(path, cells, server)

    def _fill(self, cells: Cells, opening: str, path: str, prefix: str, server: list[Cell]) -> None:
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
                raise _too_many_values()
            is_row = in_list or (not key.isalpha() and _IS_NUMBER(key))
            if event in _OPENS and is_row:
                self._row(event, path, key, server)
            elif event in _OPENS:
                deeper = f"{path}.{key}".removeprefix(".")[-LONGEST_CELL:]
                self._fill(cells, event, deeper, f"{prefix}{key}."[-LONGEST_CELL:], server)
            elif not is_row:
                cells[prefix + key] = _cell(value)
            elif not in_list:  # an id and its amount, which the key above them may name
                self._add(path, {_KEY: key, path or "(value)": _cell(value)}, server)
            elif not prefix:  # a row that is written as a list
                cells[f"#{len(cells) + 1}"] = _cell(value)
            if len(cells) > MOST_COLUMNS:
                raise too_many_columns()

    def _add(self, path: str, cells: Cells, server: list[Cell]) -> None:
        if path not in self.sheets:
            self.sheets[path], self._places[path] = Sheet(is_ragged=True), {}
            if len(self.sheets) > MOST_COLUMNS:
                raise too_many_columns()
        sheet, places = self.sheets[path], self._places[path]
        if not cells.keys() <= places.keys():
            sheet.headings += [heading for heading in cells if heading not in places]
            places.update({heading: at for at, heading in enumerate(sheet.headings)})
        row: list[Cell] = [""] * len(places)
        for heading, cell in cells.items():
            row[places[heading]] = cell
        sheet.add(len(sheet) + 1, row, server)
        sheet.check_limits()
        self._rows += 1
        if self._rows > _MOST_ROWS_IN_ALL:
            raise too_many_rows()


def _cell(value: object) -> Cell:
    if type(value) is str or type(value) is int:
        return value
    return float(value) if type(value) is Decimal else ""


def _rank(sheet: Sheet) -> tuple[int, int]:
    """Rate a sheet: 1 if it has ids, 2 if it has a known heading of amounts too. Then its size."""
    sample = sheet.rows(len(sheet) // _SAMPLE_ROWS + 1)
    has_ids = any(is_id(cell) for row in sample for cell in row.cells if cell)
    amounts = *headings.MONEY, *headings.SCORES
    has_amounts = any(headings.is_among(heading, amounts) for heading in sheet.headings)
    return has_ids * (1 + has_amounts), len(sheet)


def _too_many_values() -> Refusal:
    return Refusal(msg("That JSON has over {most} values. Split it up.", most=figure(MOST_VALUES)))
