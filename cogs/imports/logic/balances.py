"""Judging each row of a file of balances. It runs in a worker process, as a file can be long."""

import heapq
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from bot.casino.parsing.numerals import NUMBER, readings, simplify
from bot.engine import CHIP, Refusal
from bot.engine.money import MAX_BALANCE
from cogs.imports.logic.balance_files import Cells, JsonNumber, read_sheet
from cogs.imports.queries import BATCH, Balance

_LONGEST_CELL = 60
_LONGEST_NAME = 32
_SPREADSHEET_DIGITS = 15  # a spreadsheet turns the digits after these to zeros
_SCIENTIFIC = re.compile(r"\d+(?:[.,](\d+))?e([+-]?\d{1,3})")
_JSON_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[+-]?\d{1,3})?")
# Bare, as a mention, or marked as text for a spreadsheet. Thousands may be separated.
_ID = re.compile(r"""(?:<@!?|="|['#@])?(\d{17,19}|\d{1,3}(?:[,. ']\d{3}){5,6})[>"]?""")
_AMOUNT = re.compile(rf"'?([-+(])? ?\$? ?([-+])? ?({NUMBER}) ?(?:\$|chips?)? ?(-)?\)?")


class Skip(Enum):
    """Why a row is left out."""

    ROUNDED_ID = auto()
    NO_ID = auto()
    NO_AMOUNT = auto()
    ROUNDED_AMOUNT = auto()
    NEGATIVE = auto()
    TOO_LARGE = auto()
    SPILLS = auto()
    REPEATED = auto()
    CONFLICTING = auto()


class Reading(NamedTuple):
    """What a file holds, and what was skipped or guessed, which the preview must say."""

    column: str | None
    members: int
    total: int
    richest: list[Balance]
    batches: list[str]  # packed: unpickling 100,000 objects from the worker would stall tables
    skipped: dict[Skip, list[int]]  # the rows' numbers
    rounded: int  # balances that were finer than a hundredth
    thousands: str | None  # a balance such as `1.500`, whose point was guessed to mark thousands


def read_balances(data: bytes) -> Reading:
    column, rows = read_sheet(data)
    users = _without_rounded([_user(row.user) for row in rows], rows)
    amounts = _Amounts(rows)
    skipped: defaultdict[Skip, list[int]] = defaultdict(list)
    listed: defaultdict[int, list[tuple[int, Balance]]] = defaultdict(list)
    for row, user in zip(rows, users, strict=True):
        if isinstance(user, Skip):
            skipped[user].append(row.line)
        elif isinstance(amount := Skip.SPILLS if row.spills else amounts.read(row.balance), Skip):
            skipped[amount].append(row.line)
        else:
            listed[user].append((row.line, Balance(user, amount, _name(row.name))))
    balances = []
    for (line, first), *again in listed.values():
        lines = [later for later, _ in again]
        if any(balance.amount != first.amount for _, balance in again):
            skipped[Skip.CONFLICTING] += [line, *lines]
        else:
            balances.append(first)
            skipped[Skip.REPEATED] += lines
    in_order = {why: sorted(skipped[why]) for why in Skip if skipped[why]}
    balances.sort()  # the store keeps them in this order
    return Reading(
        column,
        len(balances),
        sum(balance.amount for balance in balances),
        heapq.nlargest(3, balances, key=lambda balance: balance.amount),
        [json.dumps(balances[at : at + BATCH]) for at in range(0, len(balances), BATCH)],
        in_order,
        amounts.rounded,
        amounts.thousands,
    )


def unpack(batch: str) -> list[Balance]:
    return [Balance(*row) for row in json.loads(batch)]


def _simple(cell: str) -> str:
    """Return a cell in lower-case ASCII. What an older encoding lost was a space or a € sign."""
    if len(cell) > _LONGEST_CELL:
        return ""
    return cell.strip().lower() if cell.isascii() else simplify(cell.replace("\ufffd", " "))


def _user(cell: str) -> int | Skip:
    text = _simple(cell)
    if found := _ID.fullmatch(text):
        user = int(re.sub(r"\D", "", found[1]))
        return user if 10**16 <= user < 2**63 else Skip.NO_ID
    is_float = _SCIENTIFIC.fullmatch(text) or re.fullmatch(r"\d{17,19}[.,]0+", text)
    return Skip.ROUNDED_ID if is_float else Skip.NO_ID


def _without_rounded(users: list[int | Skip], rows: Sequence[Cells]) -> list[int | Skip]:
    """Distrust the ids that look rounded, if far more of them do than chance would have it."""

    def looks_rounded(user: int | Skip, row: Cells) -> bool:
        if isinstance(user, Skip):
            return False
        if isinstance(row.user, JsonNumber):  # JavaScript keeps a digit or two more
            return Decimal(repr(float(user))) == user
        return not str(user)[_SPREADSHEET_DIGITS:].strip("0")

    suspects = list(map(looks_rounded, users, rows))
    count, ids = sum(suspects), sum(isinstance(user, int) for user in users)
    if count < ids and count < max(3, ids / 4):
        return users
    return [Skip.ROUNDED_ID if bad else user for user, bad in zip(users, suspects, strict=True)]


class _Amounts:
    """Reads a column of amounts. `1.500` is 1,500, unless another row uses `.` for decimals."""

    def __init__(self, rows: Sequence[Cells]) -> None:
        self.rounded = 0
        self.thousands: str | None = None
        self._decimal_marks: set[str] = set()
        for row in rows:
            if found := re.search(r"([.,])(\d{1,2}|\d{4,})\D*$", row.balance[:_LONGEST_CELL]):
                self._decimal_marks.add(found[1])

    def read(self, cell: str) -> int | Skip:
        count = self._count(cell)
        if isinstance(count, Skip):
            return count
        if count < 0:
            return Skip.NEGATIVE
        if count > MAX_BALANCE // CHIP:
            return Skip.TOO_LARGE
        amount = round(count * CHIP)
        self.rounded += amount != count * CHIP
        return amount

    def _count(self, cell: str) -> int | Fraction | Skip:
        text = _simple(cell)
        if text.isdecimal():
            return int(text)
        if text.removeprefix("-") in ("infinity", "inf", "∞"):
            return Skip.NEGATIVE if text.startswith("-") else Skip.TOO_LARGE
        if isinstance(cell, JsonNumber):
            return Fraction(text) if _JSON_NUMBER.fullmatch(text) else Skip.NO_AMOUNT
        if found := _SCIENTIFIC.fullmatch(text):
            has_every_digit = len(found[1] or "") >= int(found[2])
            return Fraction(text.replace(",", ".")) if has_every_digit else Skip.ROUNDED_AMOUNT
        if not (found := _AMOUNT.fullmatch(text)):
            return Skip.NO_AMOUNT
        sign = -1 if {"-", "("} & {found[1], found[2], found[4]} else 1
        try:
            whole, decimal = readings(number := found[3])
        except Refusal:
            return Skip.NO_AMOUNT
        mark = number[-4:-3]  # if both readings fit, three digits follow the only separator
        if whole is None or (decimal is not None and mark in self._decimal_marks):
            return sign * (decimal or 0)
        if decimal is not None and mark == "." and not self._decimal_marks:
            self.thousands = self.thousands or number
        return sign * whole


def _name(cell: str) -> str:
    """Return a name, less the mark that keeps a spreadsheet from taking it for a formula."""
    name = " ".join(re.sub(r"^'(?=[-+=@])", "", cell[: 4 * _LONGEST_NAME]).split())
    readable = "\ufffd" not in name and name.replace("\u200d", "").isprintable()
    return name[:_LONGEST_NAME] if readable else ""
