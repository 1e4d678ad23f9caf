"""The one parser for every typed amount. It is exact, and refuses what it would have to guess."""

import re
from contextlib import suppress
from fractions import Fraction

from bot.casino.parsing.chips_name import as_typed
from bot.casino.parsing.numerals import NUMBER, readings
from bot.casino.parsing.vocabulary import ALL, CHIPS, HALF, PERCENT, SCALES, any_of, fold
from bot.engine import CHIP, Refusal
from bot.words import either, figure, joined, msg

MAX_LENGTH = 40

_PERCENT = any_of(*PERCENT)
_PERCENTAGE = re.compile(rf"({NUMBER}) ?(?:{_PERCENT})|(?:{_PERCENT}) ?({NUMBER})")
_SCALE = any_of(*[word for words in SCALES.values() for word in words])
_COUNT = re.compile(rf"(?P<number>{NUMBER}) ?(?:(?P<scale>{_SCALE})|e\+?(?P<power>[0-9]{{1,2}}))?")


class _NotAnAmount(Refusal):
    def __init__(self) -> None:
        examples = msg("Try 100, 2.5k, 25%, half or all.")
        super().__init__(joined([msg("That is not an amount."), examples]))


def needs_balance(text: str, unit: str = "chips") -> bool:
    """Say whether an amount is a share of a balance, such as `all` or `25%`."""
    bare = _bare(text, unit)
    return bare in ALL + HALF or bool(_PERCENTAGE.fullmatch(bare))


def parse_fixed_amount(text: str, unit: str, step: int = CHIP) -> int:
    """Read an amount where there is no balance to take a share of, as for a grant or a prize."""
    if not needs_balance(text, unit):
        with suppress(_NotAnAmount):  # whose examples include shares
            return parse_amount(text, balance=0, unit=unit, step=step)
    raise Refusal(msg("Enter a number, like 100 or 2.5k."))


def parse_amount(
    text: str, *, balance: int, ceiling: int | None = None, unit: str = "chips", step: int = CHIP
) -> int:
    """Return hundredths of a chip, possibly none. The caller checks its limits.

    A bet is whole chips. Where any part of one will do, as in a gift, `step` is 1.
    `all` is the balance up to `ceiling`. `half` and percentages ignore the ceiling, and round down
    to whole chips. `unit` is the server's own word for chips.

    >>> parse_amount("2.01k", balance=0) // CHIP
    2010
    """
    if len(text) > MAX_LENGTH:
        raise Refusal(msg("That is too long: at most {most} characters.", most=MAX_LENGTH))
    bare = _bare(text, unit)
    if bare.startswith("-"):
        raise Refusal(msg("An amount cannot be negative."))
    if bare in ALL:
        return (balance if ceiling is None else min(balance, ceiling)) // step * step
    if bare in HALF:
        return balance // 2 // CHIP * CHIP
    if found := _PERCENTAGE.fullmatch(bare):
        grouped, decimal = readings(found[1] or found[2])
        # 33.333% is a third, but 1,000% is not one per cent.
        percent = decimal if decimal and decimal.denominator > 1 else grouped or decimal or 0
        share = balance * percent // 100
        return share // step * step if share == balance else share // CHIP * CHIP
    if not (found := _COUNT.fullmatch(bare)):
        raise _NotAnAmount
    count = _count(found)
    if count * CHIP % step:
        if step < CHIP:
            raise Refusal(msg("An amount can have at most two decimal places."))
        lower = int(count)
        nearest = either([figure(lower), figure(lower + 1)]) if lower else "1"
        raise Refusal(msg("An amount must be a whole number, such as {nearest}.", nearest=nearest))
    return int(count * CHIP)


def _bare(text: str, unit: str) -> str:
    """Take the name for chips off either end. Where chips are called B, 5b is five of them."""
    own = fold(unit)
    names = any_of(*CHIPS, own, own.removesuffix("s"), fold(as_typed(unit)))
    letter = r"[^\W\d]"
    typed = fold(text).removeprefix("+").rstrip(".!")
    at_an_end = rf"^(?:{names})(?!{letter})|(?<!{letter})(?:{names})$"
    return re.sub(at_an_end, "", typed).lstrip().rstrip(". ") or typed


def _count(found: re.Match[str]) -> Fraction:
    grouped, decimal = readings(found["number"])
    scales = [times for times, words in SCALES.items() if found["scale"] in words]
    if found["power"]:
        scales = [10 ** int(found["power"])]
    if not scales:
        # Nobody writes chips to three places, so 1.000 is a thousand just as 1,000 is.
        if grouped is None and re.search("[.,]0{3,}$", found["number"]):
            raise _NotAnAmount
        return Fraction(grouped or decimal or 0)
    counts = [count for count in (grouped, decimal) if count is not None]
    least, *others = sorted({count * times for count in counts for times in scales})
    if others:
        raise Refusal(
            msg(
                "That amount is unclear: it could be {less} or {more}. Write it out in full.",
                less=figure(int(least)),
                more=figure(int(others[0])),
            )
        )
    return Fraction(least)
