"""Which columns of a sheet hold ids and which hold numbers, and the best guess among them."""

from collections.abc import Sequence
from typing import NamedTuple

from cogs.imports.logic.reading import headings
from cogs.imports.logic.reading.amounts import is_number
from cogs.imports.logic.reading.cells import is_id, looks_rounded, user_id
from cogs.imports.logic.reading.sheet import LONGEST_CELL, Cell, Sheet

MOST_ADDED = 3  # columns that are added up
MOST_OPTIONS = 25  # in a select
_SAMPLE_ROWS = 200


class Column(NamedTuple):
    place: int
    heading: str
    example: str


class Columns:
    """`ids` and `numbers` have the likeliest first. They are judged by rows from all through."""

    def __init__(self, sheet: Sheet) -> None:
        rows = [row.cells for row in sheet.rows(len(sheet) // _SAMPLE_ROWS + 1)]
        self._all: list[Column] = []
        self.numbers: list[Column] = []
        ids: dict[Column, tuple[bool, bool, int]] = {}
        for place, heading in enumerate(sheet.headings):
            cells = [row[place] for row in rows if place < len(row) and str(row[place]).strip()]
            example = " ".join(str(cells[0])[:LONGEST_CELL].split()) if cells else ""
            column = Column(place, heading or f"#{place + 1}", example)
            self._all.append(column)
            is_money = headings.is_among(heading, headings.MONEY)
            is_name = headings.is_among(heading, headings.NAMES)
            if not is_money and any(map(is_id, cells)):
                is_server = headings.is_among(heading, headings.SERVERS)
                ids[column] = is_server, _is_spoilt(cells), headings.rank(heading, headings.IDS)
            elif is_money or (any(map(is_number, cells)) and not is_name):
                self.numbers.append(column)
        self.ids = sorted(ids, key=ids.__getitem__)
        self.numbers.sort(key=_likelihood)

    def guess_amounts(self) -> list[Column]:
        """Return a total if there is one, or else a wallet and whatever is kept beside it."""
        best = self.numbers[:1]
        wallets = _headed(self.numbers, headings.MAIN_WALLETS)
        if _headed(best, headings.WALLETS) and len(wallets) < 2:  # of two, one may be the total
            best += _headed(self.numbers, headings.BESIDE_WALLET)
        return best[:MOST_ADDED]

    def find(self, among: Sequence[str]) -> int | None:
        """Return the place of the column that has the best of some headings."""
        found = _headed(self._all, among)
        best = min(found, key=lambda column: headings.rank(column.heading, among), default=None)
        return best.place if best else None


def _headed(columns: list[Column], among: Sequence[str]) -> list[Column]:
    return [column for column in columns if headings.is_among(column.heading, among)]


def _is_spoilt(cells: list[Cell]) -> bool:
    """Say whether half of a column's cells, or more, are anything but an exact id."""
    exact = [isinstance(u := user_id(cell), int) and not looks_rounded(u, cell) for cell in cells]
    return 2 * sum(exact) <= len(cells)


def _likelihood(column: Column) -> tuple[int, bool, int, int]:
    """Of headings that say nothing, the last is likeliest, as numbers of rows come first."""
    heading = column.heading
    return (
        headings.rank(heading, headings.MONEY),
        not headings.looks_like_money(heading),
        headings.rank(heading, headings.SCORES),
        -column.place,
    )
