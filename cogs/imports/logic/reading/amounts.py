"""Amounts as files write them. A column has one decimal mark, which all its cells decide."""

import re
from decimal import Decimal
from typing import NamedTuple

from bot.engine import CHIP
from bot.engine.money import MAX_BALANCE
from cogs.imports.logic.reading.cells import GAPS, Skip
from cogs.imports.logic.reading.sheet import LONGEST_CELL, Cell

# Until a row is added up, its amounts are in millionths of a chip. None is an empty cell.
Amount = int | Skip | None

_DECIMALS = 6
_WHOLE = 10**6
_HUNDREDTH = _WHOLE // CHIP
_ENDLESS = 10**30
_MINUS = re.compile("[-(−‐‑‒–—]")
_SIGNS = r"((?:[-+()$' ]|[^\w\x00-\x7f])*+)"  # of any currency, which may be an emoji
_AMOUNT = re.compile(
    rf"{_SIGNS}([.,]?\d+(?:[.,{GAPS}]\d+)*+)(?:e([+-]?\d\d?)| ?([kmb]))?{_SIGNS}"
    r"(?:(?:chip|coin|credit)s?)?",
    re.IGNORECASE,
)
# By decimal mark: ungrouped, in thousands (1,000,000), or in lakhs and crores (10,00,000).
_WITH_POINT, _WITH_COMMA = (
    re.compile(rf"(\d*|(?!0)\d{{1,3}}(?:{gap}\d{{2,3}})*{gap}\d{{3}})(?:[{mark}](\d+))?")
    for mark, gap in ((".", f"[,{GAPS}]"), (",", f"[.{GAPS}]"))
)
# Before a k, m or b, either mark is decimal, so such a cell says nothing of its column.
_SHORT = re.compile(r"\d+(?:[.,]\d\d?)?")
_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_NOT_DIGIT = re.compile(r"\D")


def readings(cell: Cell) -> tuple[Amount, Amount]:
    """Read a cell as if a point marked decimals, and as if a comma did."""
    amount: Amount = Skip.NO_AMOUNT
    if isinstance(cell, int):
        amount = cell * _WHOLE
    elif isinstance(cell, float):
        amount = round(Decimal(repr(max(min(cell, _ENDLESS), -_ENDLESS))) * _WHOLE)
    elif not (text := cell.strip()):
        amount = None
    elif len(text) > LONGEST_CELL:
        amount = Skip.NO_AMOUNT
    elif text.isdecimal():
        amount = int(text) * _WHOLE
    elif found := _AMOUNT.fullmatch(text):
        before, digits, power, scale, after = found.groups()
        sign = -1 if _MINUS.search(before + after) else 1
        if not scale:
            return _read(_WITH_POINT, sign, digits, power), _read(_WITH_COMMA, sign, digits, power)
        if _SHORT.fullmatch(digits):
            amount = int(sign * Decimal(digits.replace(",", ".")) * _SCALES[scale.lower()] * _WHOLE)
    elif text.lstrip("-").lower() in ("infinity", "inf", "∞"):
        amount = Skip.NEGATIVE if text.startswith("-") else Skip.TOO_LARGE
    return amount, amount


def is_number(cell: Cell) -> bool:
    return any(amount not in (None, Skip.NO_AMOUNT) for amount in readings(cell))


def _read(form: re.Pattern[str], sign: int, digits: str, power: str | None) -> int | Skip:
    if not (parts := form.fullmatch(digits)):
        return Skip.NO_AMOUNT
    whole, fraction = parts.groups("")
    if power is None:
        decimals = fraction[:_DECIMALS].ljust(_DECIMALS, "0")
        return sign * int(_NOT_DIGIT.sub("", whole) + decimals)
    if not whole.isdecimal():
        return Skip.NO_AMOUNT
    if len(fraction) < int(power):  # a spreadsheet has dropped its last digits
        return Skip.ROUNDED_AMOUNT
    return sign * round(Decimal(f"{whole}.{fraction}e{power}") * _WHOLE)


def add_up(amounts: tuple[Amount, ...]) -> tuple[int, bool] | Skip:
    """Return a row's balance in hundredths, and whether it had to be rounded."""
    total = None
    for amount in amounts:
        if isinstance(amount, Skip):
            return amount
        if amount is not None:
            total = (total or 0) + amount
    if total is None:
        return Skip.NO_AMOUNT
    if total < 0:
        return Skip.NEGATIVE
    balance = _hundredths(total)
    return Skip.TOO_LARGE if balance > MAX_BALANCE else (balance, total % _HUNDREDTH != 0)


def _hundredths(amount: int) -> int:
    return (amount + _HUNDREDTH // 2) // _HUNDREDTH


class Example(NamedTuple):
    """A cell that the two marks read differently. Its readings are in hundredths, or None."""

    line: int
    cell: str
    by_mark: dict[str, int | None]


class AmountColumn:
    """Takes a column's cells, and reads each both ways until it is known which is right."""

    def __init__(self) -> None:
        self.by_mark: dict[str, list[Amount]] = {".": [], ",": []}
        self._examples: dict[str, Example] = {}  # by the marks that fit them

    def add(self, line: int, cell: Cell) -> None:
        point, comma = readings(cell)
        self.by_mark["."].append(point)
        self.by_mark[","].append(comma)
        if point != comma:
            fitting = "." * (point is not Skip.NO_AMOUNT) + "," * (comma is not Skip.NO_AMOUNT)
            if fitting not in self._examples:
                both = [_hundredths(n) if isinstance(n, int) else None for n in (point, comma)]
                by_mark = dict(zip(".,", both, strict=True))
                self._examples[fitting] = Example(line, str(cell).strip(), by_mark)

    def decimal_mark(self) -> str | Example:
        """Return the mark that the cells call for or, if they leave it open, one to ask about."""
        needed = [mark for mark in ".," if mark in self._examples]
        if len(needed) == 1:
            return needed[0]
        return self._examples.get(".,") or self._examples.get(".") or "."
