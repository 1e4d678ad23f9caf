"""Finding the rows of a file of balances: CSV, or the JSON of UnbelievaBoat's leaderboard."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from bot.engine import Refusal
from bot.words import figure, msg

T = TypeVar("T")

MOST_ROWS = 100_000
MOST_MEGABYTES = 10

# Headings in lower case, without spaces or marks. Of several, the earliest here is used.
_IDS = (
    "userid",
    "discordid",
    "discorduserid",
    "memberid",
    "playerid",
    "id",
    "user",
    "member",
    "player",
    "discord",
    "discorduser",
)
_LONG_NUMBER = re.compile(r"\d{17}|\d{1,3}(?:\D\d{3}){5}|\d[eE]\+?1[678]")  # an id, even if rounded
_SAMPLE_ROWS = 200  # how many are looked at to tell which column holds the ids
_BALANCES = ("total", "totalbalance", "balance", "chips")
_NAMES = ("name", "displayname", "username", "nickname")
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 30  # how far down the headings are looked for
_NOT_SPACE = re.compile(r"\S")
_CODE_FENCE = re.compile(r"```(?:json|js|csv|txt|text)?", re.IGNORECASE)  # copied from a chat
_JSON_START = re.compile(r'^[ \t]*(\{\s*["}]|\[\s*[\[\]{])', re.MULTILINE)
_ID_ON_A_LATER_LINE = re.compile(r"[\r\n][^\r\n]*\d{17}")
# Given more to choose from, the guess can take UTF-8 for another encoding, or spoil an amount.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
# How workbooks, PDFs, pictures and archives begin.
_NOT_TEXT = b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8", b"\x1f\x8b"


class JsonNumber(str):
    """A number as a JSON file wrote it, so that reading it rounds nothing."""

    __slots__ = ()


class Cells(NamedTuple):
    """`line` is the row's number in a spreadsheet, or its place in a JSON list."""

    line: int
    user: str
    balance: str
    name: str
    spills: bool = False  # it has more cells than there are headings


class Sheet(NamedTuple):
    column: str | None  # the heading that the balances stand under
    rows: list[Cells]


def check_size(size: int) -> None:
    if size > MOST_MEGABYTES * 2**20:
        raise Refusal(msg("That file is over {most} MB. Split it up.", most=MOST_MEGABYTES))


def read_sheet(data: bytes) -> Sheet:
    from charset_normalizer import from_bytes  # 2 MB that only the worker process needs

    check_size(len(data))
    # With no threshold, odd names are never a reason to refuse a file.
    guess = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS).best()
    if guess is None or data.startswith(_NOT_TEXT):
        raise Refusal(msg("That is not a CSV or JSON file. In a spreadsheet, use Save as CSV."))
    text = str(guess).lstrip("\ufeff")
    text = _CODE_FENCE.sub("", text)
    if not text.strip():
        raise Refusal(msg("That file is empty."))
    start = _JSON_START.search(text)
    above = text[: start.start()] if start else text
    if above.strip() and (sheet := _from_csv(text)):
        return sheet
    if not start:
        raise _no_columns()
    # What stands above the JSON is a title or a comment. Its lines still count in a refusal.
    return _from_json("\n" * above.count("\n") + text[start.start() :])


def _from_csv(text: str) -> Sheet | None:
    """Return None if no row names the columns."""
    first_rows = {mark: _first_records(text, mark) for mark in _DELIMITERS}
    for mark, first in first_rows.items():
        for line, headings in first:
            balance, name = _find(headings, _BALANCES), _find(headings, _NAMES)
            if balance is not None and _find(headings, _IDS) is not None:
                below = (row for at, row in _records(text, mark) if at > line)
                user = _id_column(headings, below)
                rows = _cells(_records(text, mark), line, (user, balance, name), len(headings))
                return Sheet(headings[balance], _limited(rows))
    for mark, first in first_rows.items():  # an id and an amount need no headings
        if first and len(first[0][1]) == 2 and re.fullmatch(r"\d{17,}", first[0][1][0]):
            return Sheet(None, _limited(_cells(_records(text, mark), 0, (0, 1, None), 2)))
    return None


def _first_records(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    found: list[tuple[int, list[str]]] = []
    with suppress(Refusal):  # with the wrong delimiter, quotation marks may not pair up
        found.extend(islice(_records(text, delimiter), _TITLE_ROWS))
    return found


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that holds anything, without the empty cells at its end."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 0
    try:
        for line, row in enumerate(reader, start=1):
            # A cell of several lines is fine, unless those lines are other members' rows.
            if reader.line_num > line and any(map(_ID_ON_A_LATER_LINE.search, row)):
                raise _unclosed(line)
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
    except csv.Error:  # a cell has run on for pages
        raise _unclosed(line + 1) from None


def _cells(
    records: Iterable[tuple[int, list[str]]], after: int, places: Iterable[int | None], width: int
) -> Iterator[Cells]:
    for line, row in records:
        if line > after:
            cells = [row[at] if at is not None and at < len(row) else "" for at in places]
            yield Cells(line, cells[0], cells[1], cells[2], len(row) > width)


def _from_json(text: str) -> Sheet:
    entries = _limited(entry for page in _documents(text) for entry in _entries(page))
    keys = list({key: None for entry in entries if isinstance(entry, dict) for key in entry})

    def cell(entry: Any, key: str | None) -> str:
        value = entry.get(key) if isinstance(entry, dict) else None
        return value if isinstance(value, str) else ""

    ids = _id_column(keys, ([cell(entry, key) for key in keys] for entry in entries))
    places = ids, _find(keys, _BALANCES), _find(keys, _NAMES)
    user, balance, name = (None if at is None else keys[at] for at in places)
    if entries and (user is None or balance is None):
        raise _no_columns()
    rows = [
        Cells(line, cell(entry, user), cell(entry, balance), cell(entry, name))
        for line, entry in enumerate(entries, start=1)
    ]
    return Sheet(balance, rows)


def _documents(text: str) -> Iterator[Any]:
    """Yield each JSON value, since pages of a leaderboard may be saved one after another."""
    decoder = json.JSONDecoder(
        parse_int=JsonNumber, parse_float=JsonNumber, parse_constant=JsonNumber
    )
    at = 0
    try:
        while more := _NOT_SPACE.search(text, at):
            document, at = decoder.raw_decode(text, more.start())
            yield document
    except (json.JSONDecodeError, RecursionError) as error:
        raise Refusal(
            msg(
                "That JSON is damaged or cut short at line {line}. Save it again.",
                line=figure(getattr(error, "lineno", 1)),
            )
        ) from None


def _entries(document: Any) -> Iterator[Any]:
    """Yield the members in a list, a page (`{"users": [...]}`) or a list of either."""
    for item in document if isinstance(document, list) else [document]:
        members = item.get("users", item) if isinstance(item, dict) else item
        yield from members if isinstance(members, list) else [item]


def _id_column(headings: list[str], rows: Iterable[list[str]]) -> int | None:
    """Return the first column that is headed as ids and holds any: `id` may only number rows."""
    headed = [at for name in _IDS if (at := _find(headings, [name])) is not None]
    holding = {
        at
        for row in islice(rows, _SAMPLE_ROWS if len(headed) > 1 else 0)
        for at in headed
        if at < len(row) and _LONG_NUMBER.search(row[at][:100])
    }
    return min(headed, key=lambda at: at not in holding, default=None)


def _find(headings: list[str], wanted: Iterable[str]) -> int | None:
    bare = [re.sub(r"\(.*\)|[\W_]", "", heading[:100].lower()) for heading in headings]
    return next((bare.index(name) for name in wanted if name in bare), None)


def _limited(rows: Iterable[T]) -> list[T]:
    found = list(islice(rows, MOST_ROWS + 1))
    if len(found) > MOST_ROWS:
        raise Refusal(msg("That file has over {most} rows. Split it up.", most=figure(MOST_ROWS)))
    return found


def _no_columns() -> Refusal:
    return Refusal(
        msg(
            "That file needs a column headed `user_id`, and one headed `balance`, `total` or "
            "`chips`. `/blackjack-admin status` has an example to download."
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
