"""What one cell holds: a Discord id, a name or a heading."""

import re
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache

from cogs.imports.logic.reading.sheet import Cell

_LONGEST_NAME = 32
_SPREADSHEET_DIGITS = 15  # a spreadsheet turns the digits after these to zeros
GAPS = r"\s'’_"  # between thousands
# Bare, as a mention, or marked as text for a spreadsheet. Thousands may be separated.
_ID = re.compile(
    rf"""(?:<@!?|="|['#@]|id )?(\d{{17,19}}|\d{{1,3}}(?:[,.{GAPS}]\d{{3}}){{5,6}})[>"]?"""
)
_ID_AS_FLOAT = re.compile(r"\d(?:[.,]\d+)?[eE]\+?1[678]|\d{17,19}[.,]0+")
_NOT_DIGIT = re.compile(r"\D")


class Skip(Enum):
    """Why a row is left out."""

    MISALIGNED = auto()
    ROUNDED_ID = auto()
    NO_ID = auto()
    NO_AMOUNT = auto()
    ROUNDED_AMOUNT = auto()
    NEGATIVE = auto()
    TOO_LARGE = auto()
    REPEATED = auto()
    CONFLICTING = auto()


def user_id(cell: Cell) -> int | Skip:
    text = str(cell).strip()
    if not (found := _ID.fullmatch(text)):
        return Skip.ROUNDED_ID if _ID_AS_FLOAT.fullmatch(text) else Skip.NO_ID
    user = int(found[1] if found[1].isdecimal() else _NOT_DIGIT.sub("", found[1]))
    return user if 10**16 <= user < 2**63 else Skip.NO_ID


def is_id(cell: Cell) -> bool:
    """Say whether a cell holds an id, or did before it was rounded."""
    return user_id(cell) is not Skip.NO_ID


def looks_rounded(user: int, cell: Cell) -> bool:
    """Say whether a spreadsheet or JavaScript would write an id so. Neither touches a mention."""
    if isinstance(cell, str) and "@" in cell:
        return False
    return user % 10 == 0 and (
        not str(user)[_SPREADSHEET_DIGITS:].strip("0") or Decimal(repr(float(user))) == user
    )


def name(cell: Cell) -> str:
    """Return a name, less the mark that keeps a spreadsheet from taking it for a formula."""
    text = " ".join(str(cell)[: 4 * _LONGEST_NAME].split())
    if text.startswith(("'=", "'+", "'-", "'@")):
        text = text[1:]
    is_readable = "\ufffd" not in text and text.replace("\u200d", "").isprintable()
    return text[:_LONGEST_NAME] if is_readable else ""


@lru_cache(maxsize=1024)
def bare(heading: str) -> str:
    """Return a heading in lower case, without spaces, marks or anything in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", heading.lower())
