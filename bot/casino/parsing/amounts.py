"""The one parser for every typed amount. It is exact, and refuses what it would have to guess."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from bot.casino.parsing import vocabulary
from bot.casino.parsing.chips_name import EMOJI
from bot.casino.parsing.numerals import NUMBER, readings
from bot.casino.parsing.vocabulary import any_of, fold
from bot.engine import CHIP, Refusal
from bot.words import either, figure, joined, msg

MAX_LENGTH = 40

_SCALES = {
    **dict.fromkeys(("k", "к", "thousand"), 1_000),
    **dict.fromkeys(("m", "м", "million"), 1_000_000),
    **dict.fromkeys(("b", "bn", "billion"), 1_000_000_000),
}
_OTHER_SCALES = {word: times for times, words in vocabulary.SCALES.items() for word in words}
_MIL = "mil"  # a thousand in Spanish and Portuguese, but a million in English
_SHARE = r"all[ -]?in|all|max|half"
_OTHER_SHARES = any_of(*vocabulary.ALL, *vocabulary.HALF)
_PERCENT = any_of("%", "percent", *vocabulary.PERCENT)
_PERCENT_FIRST = any_of(*vocabulary.PERCENT_FIRST)


class NotAnAmount(Refusal):
    """`reason` leaves out the examples, some of which make no sense where there is no balance."""

    reason = msg("That is not an amount.")

    def __init__(self) -> None:
        super().__init__(joined([self.reason, msg("Try 100, 2.5k, 25%, half or all.")]))


def needs_balance(text: str, unit: str = "chips") -> bool:
    """Say whether an amount is a share of a balance, such as `all` or `25%`."""
    found = _grammar(unit).fullmatch(fold(text)) if len(text) <= MAX_LENGTH else None
    return bool(found and (found["share"] or found["percent"] or found["percent_first"]))


def parse_fixed_amount(text: str, unit: str) -> int:
    """Read an amount where there is no balance to take a share of, as for a grant or a prize."""
    if not needs_balance(text, unit):
        with suppress(NotAnAmount):  # whose examples include shares
            return parse_amount(text, balance=0, unit=unit)
    raise Refusal(msg("That takes a number, such as 100 or 2.5k."))


def parse_amount(
    text: str, *, balance: int, ceiling: int | None = None, unit: str = "chips"
) -> int:
    """Return whole chips, in hundredths, possibly none. The caller checks its limits.

    `all` is the balance up to `ceiling`; `half` and percentages ignore the ceiling. All three
    round down. `unit` is the server's own word for chips.

    >>> parse_amount("2.01k", balance=0) // CHIP
    2010
    """
    if len(text) > MAX_LENGTH:
        raise Refusal(msg("That amount is too long: at most {most} characters.", most=MAX_LENGTH))
    found = _grammar(unit).fullmatch(fold(text))
    if not found:
        raise NotAnAmount
    if "-" in (found["sign"], found["inner_sign"]):
        raise Refusal(msg("An amount cannot be negative."))
    if found["share"] in ("half", *vocabulary.HALF):
        return _rounded_down(Fraction(balance, 2))
    if found["share"]:
        return _rounded_down(balance if ceiling is None else min(balance, ceiling))
    if found["percent"] or found["percent_first"]:
        return _rounded_down(balance * _percentage(found["number"]) / 100)
    number, scale = found["number"], found["scale"]
    times = 10 ** int(found["power"]) if found["power"] else (_SCALES | _OTHER_SCALES).get(scale)
    if scale == _MIL:
        count = _scaled(number, 1_000, 1_000_000)
    else:
        count = _scaled(number, times) if times else _unscaled(number)
    if count.denominator != 1:
        lower = int(count)
        nearest = either([figure(lower), figure(lower + 1)]) if lower else "1"
        raise Refusal(msg("An amount must be a whole number, such as {nearest}.", nearest=nearest))
    return int(count) * CHIP


@lru_cache(maxsize=256)
def _grammar(unit: str) -> re.Pattern[str]:
    own = fold(unit)
    spellings = ["$", "chips", "chip", own, own.removesuffix("s"), *vocabulary.CHIPS]
    if emoji := EMOJI.fullmatch(unit):  # in a form, Discord leaves an emoji as it was typed
        spellings.append(fold(f":{emoji['name']}:"))
    names = "|".join(map(re.escape, spellings))
    # Where chips are called B, 5b is five of them.
    scales = [scale for scale in _SCALES if scale[0] != "b" or scale not in spellings]
    others = any_of(*{*_OTHER_SCALES, _MIL}.difference(spellings))
    # The name before the number is tried last, so that no name can swallow a digit.
    return re.compile(
        rf"(?P<sign>[+-])? ?(?:{names})?? ?(?P<inner_sign>[+-])? ?"
        rf"(?:(?P<share>{_SHARE}|{_OTHER_SHARES})"
        rf"|(?:(?P<percent_first>{_PERCENT_FIRST}) ?)??(?P<number>{NUMBER}) ?"
        rf"(?(percent_first)|(?:(?P<scale>{'|'.join(scales)}|(?:{others})\b)(?:\.(?= ))?"
        rf"|e\+?(?P<power>[0-9]{{1,2}})|(?P<percent>{_PERCENT}))?))"
        rf" ?(?:{names})?[.!]*"
    )


def _unscaled(number: str) -> Fraction:
    grouped, decimal = readings(number)
    # Nobody writes whole chips to three places, so 1.000 is a thousand just as 1,000 is.
    if grouped is not None:
        return Fraction(grouped)
    assert decimal is not None
    if decimal and decimal.denominator == 1 and re.search("[.,]0{3,}$", number):
        raise Refusal(
            msg(
                "That amount is ambiguous: its last zeros could be thousands or decimals. "
                "Write it without separators."
            )
        )
    return decimal


def _scaled(number: str, *scales: int) -> Fraction:
    counts = [count for count in readings(number) if count is not None]
    values = sorted({count * scale for count in counts for scale in scales})
    if len(values) > 1:
        raise Refusal(
            msg(
                "That amount is ambiguous: it could be {less} or {more}. Write it out in full.",
                less=figure(int(values[0])),
                more=figure(int(values[1])),
            )
        )
    return Fraction(values[0])


def _percentage(number: str) -> Fraction:
    grouped, decimal = readings(number)
    if decimal is None:
        return Fraction(grouped or 0)
    # 33.333% is plainly a third, but 1,000% is not plainly one per cent.
    if grouped is not None and decimal.denominator == 1:
        raise Refusal(
            msg(
                "That percentage is ambiguous: it could be {less}% or {more}%.",
                less=decimal,
                more=grouped,
            )
        )
    return decimal


def _rounded_down(amount: int | Fraction) -> int:
    return max(0, amount // CHIP * CHIP)
