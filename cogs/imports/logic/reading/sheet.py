"""A file as rows and columns, and the limits that keep reading one quick and small."""

import marshal
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.engine import Refusal
from bot.words import figure, msg

MOST_MEGABYTES = 10
MOST_ROWS = 100_000
MOST_COLUMNS = 200
MOST_VALUES = 1_000_000  # in JSON, counting objects and lists
LONGEST_CELL = 60  # of a heading, an id or a number

Cell = str | int | float  # a number only where JSON has one, whose point always marks decimals


class Row(NamedTuple):
    """`line` is the row's number in a spreadsheet, or its place in a JSON list."""

    line: int
    cells: list[Cell]
    server: Cell  # what the JSON around the row says of its server


@dataclass
class Sheet:
    headings: list[str] = field(default_factory=list)
    is_ragged: bool = False  # whether rows may leave cells out, as JSON's may
    misaligned: set[int] = field(default_factory=set)  # lines with more cells than headings
    missing_pages: int = 0
    page_count: int = 0  # how many pages the file says that there are, if it says
    is_paged: bool = False
    other_lists: list[str] = field(default_factory=list)  # the names of those that hold balances
    _rows: list[tuple[int, bytes, list[Cell]]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, line: int, cells: list[Cell], server: list[Cell]) -> None:
        """`server` holds one cell, which is filled in later if a page names it after its rows."""
        # As objects, short cells would take twenty times the room that they have in the file.
        self._rows.append((line, marshal.dumps(cells), server))

    def rows(self, step: int = 1) -> Iterator[Row]:
        for line, packed, (server,) in self._rows[::step]:
            yield Row(line, marshal.loads(packed), server)

    def last_row(self) -> list[Cell]:
        return list(marshal.loads(self._rows[-1][1]))

    def check_limits(self) -> None:
        if len(self) > MOST_ROWS:
            raise too_many_rows()
        if len(self.headings) > MOST_COLUMNS:
            raise too_many_columns()


def check_size(size: int) -> None:
    if size > MOST_MEGABYTES * 2**20:
        raise Refusal(msg("That file is over {most} MB. Split it up.", most=MOST_MEGABYTES))


def too_many_rows() -> Refusal:
    return Refusal(msg("That file has over {most} rows. Split it up.", most=figure(MOST_ROWS)))


def too_many_columns() -> Refusal:
    return Refusal(
        msg(
            "That file has over {most} columns. Keep only the ids, balances and names.",
            most=MOST_COLUMNS,
        )
    )
