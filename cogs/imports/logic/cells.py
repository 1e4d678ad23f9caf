"""What a file's cells hold: Discord ids, names and amounts."""

import re
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum, auto
from math import isfinite

from bot.engine import CHIP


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


Cell = str | int | float  # a number only where JSON has one, whose point always marks decimals
Amount = Decimal | Skip | None  # in chips. None is an empty cell

LONGEST_CELL = 60  # of a heading, an id or a number
_LONGEST_NAME = 32
_SPREADSHEET_DIGITS = 15  # a spreadsheet turns the digits after these to zeros
_GAPS = r"\s'’_"  # between thousands
_NOT_DIGIT = re.compile(r"\D")
# Bare, as a mention, or marked as text for a spreadsheet. Thousands may be separated.
_ID = re.compile(
    rf"""(?:<@!?|="|['#@]|id )?(\d{{17,19}}|\d{{1,3}}(?:[,.{_GAPS}]\d{{3}}){{5,6}})[>"]?"""
)
_ID_AS_FLOAT = re.compile(r"\d(?:[.,]\d+)?[eE]\+?1[678]|\d{17,19}[.,]0+")

_MINUS = re.compile("[-(−‐‑‒–—]")
_SIGNS = r"(?:[-+()$' ]|[^\w\x00-\x7f])*+"  # of any currency, which may be an emoji
_AMOUNT = re.compile(
    rf"({_SIGNS})([.,]?\d+(?:[.,{_GAPS}]\d+)*+)(?:e([+-]?\d\d?)| ?([kmb]))?({_SIGNS})"
    r"(?:(?:chip|coin|credit)s?)?",
    re.IGNORECASE,
)
# By decimal mark: ungrouped, in thousands (1,000,000), or in lakhs and crores (10,00,000).
_WITH_POINT, _WITH_COMMA = (
    re.compile(rf"(\d*|(?!0)\d{{1,3}}(?:{gap}\d{{2,3}})*{gap}\d{{3}})(?:[{mark}](\d+))?")
    for mark, gap in ((".", f"[,{_GAPS}]"), (",", f"[.{_GAPS}]"))
)
# Before a k, m or b, either mark is decimal, so such a cell says nothing of its column.
_SHORT = re.compile(r"\d+(?:[.,]\d\d?)?")
_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_HALF = Decimal("0.5")


def user_id(cell: Cell) -> int | Skip:
    text = str(cell).strip()
    if not (found := _ID.fullmatch(text)):
        return Skip.ROUNDED_ID if _ID_AS_FLOAT.fullmatch(text) else Skip.NO_ID
    user = int(_digits(found[1]))
    return user if 10**16 <= user < 2**63 else Skip.NO_ID


def is_id(cell: Cell) -> bool:
    """Say whether a cell holds an id, or did before it was rounded."""
    return user_id(cell) is not Skip.NO_ID


def user_ids(column: Sequence[Cell]) -> list[int | Skip]:
    """Read a column of ids. A few look rounded by chance, so they pass unless many do."""
    users = list(map(user_id, column))
    ids = sum(isinstance(user, int) for user in users)
    suspects = [at for at, user in enumerate(users) if _looks_rounded(user, column[at])]
    if len(suspects) >= min(ids, 3 + ids // 8):
        for at in suspects:
            users[at] = Skip.ROUNDED_ID
    return users


def _looks_rounded(user: int | Skip, cell: Cell) -> bool:
    """Say whether a spreadsheet or JavaScript would write an id so. Neither touches a mention."""
    if isinstance(user, Skip) or user % 10 or "@" in str(cell):
        return False
    return not str(user)[_SPREADSHEET_DIGITS:].strip("0") or Decimal(repr(float(user))) == user


def name(cell: Cell) -> str:
    """Return a name, less the mark that keeps a spreadsheet from taking it for a formula."""
    text = " ".join(str(cell)[: 4 * _LONGEST_NAME].split())
    if text.startswith(("'=", "'+", "'-", "'@")):
        text = text[1:]
    is_readable = "\ufffd" not in text and text.replace("\u200d", "").isprintable()
    return text[:_LONGEST_NAME] if is_readable else ""


def readings(cell: Cell) -> tuple[Amount, Amount]:
    """Read an amount as if a point marked decimals, and as if a comma did."""
    text = str(cell).strip()
    amount: Amount = Skip.NO_AMOUNT if text else None
    if len(text) > LONGEST_CELL:
        return amount, amount
    if text.isdecimal() or (not isinstance(cell, str) and isfinite(cell)):
        amount = Decimal(text)
    elif found := _AMOUNT.fullmatch(text):
        before, digits, power, scale, after = found.groups()
        sign = "-" if _MINUS.search(before + after) else ""
        if not scale:
            return _read(_WITH_POINT, sign, digits, power), _read(_WITH_COMMA, sign, digits, power)
        if _SHORT.fullmatch(digits):
            amount = Decimal(sign + digits.replace(",", ".")) * _SCALES[scale.lower()]
    elif text.lstrip("-").lower() in ("infinity", "inf", "∞"):
        amount = Skip.NEGATIVE if text.startswith("-") else Skip.TOO_LARGE
    return amount, amount


def is_number(cell: Cell) -> bool:
    return any(amount not in (None, Skip.NO_AMOUNT) for amount in readings(cell))


def _read(form: re.Pattern[str], sign: str, digits: str, power: str | None) -> Amount:
    if not (parts := form.fullmatch(digits)) or (power and not parts[1].isdecimal()):
        return Skip.NO_AMOUNT
    whole, fraction = parts.groups("")
    if power and len(fraction) < int(power):  # a spreadsheet has dropped its last digits
        return Skip.ROUNDED_AMOUNT
    return Decimal(f"{sign}{_digits(whole)}.{fraction}e{power or '0'}")


def add(total: Amount, amount: Amount) -> Amount:
    """Add a cell to a row's total. The first that cannot be read spoils it."""
    if isinstance(total, Decimal) and isinstance(amount, Decimal):
        return total + amount
    return total if isinstance(total, Skip) or amount is None else amount


def hundredths(amount: Decimal) -> int:
    return int(amount * CHIP + _HALF.copy_sign(amount))


def _digits(text: str) -> str:
    return text if text.isdecimal() else _NOT_DIGIT.sub("", text)
