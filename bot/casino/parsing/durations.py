"""Typed lengths of time, such as `12h`, `a week` or `1d 12h`."""

import re
from fractions import Fraction

from bot.casino.parsing.numerals import NUMBER, readings, simplify
from bot.engine.refusal import Refusal
from bot.words import Message, joined, msg

MAX_LENGTH = 60

_MINUTE = 60
_HOUR = 60 * _MINUTE
_DAY = 24 * _HOUR
_YEAR = 365 * _DAY
_UNITS = {
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("min", "minute"), _MINUTE),
    **dict.fromkeys(("h", "hr", "hour"), _HOUR),
    **dict.fromkeys(("d", "day"), _DAY),
    **dict.fromkeys(("w", "wk", "week"), 7 * _DAY),
    "fortnight": 14 * _DAY,
    **dict.fromkeys(("mo", "mth", "month"), 30 * _DAY),
    **dict.fromkeys(("y", "yr", "year"), _YEAR),
}
_COUNTING = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_WORDS = {
    **dict.fromkeys(("half an", "half a"), Fraction(1, 2)),
    **dict.fromkeys(("an", "a"), Fraction(1)),
    **{word: Fraction(count) for count, word in enumerate(_COUNTING.split("|"), start=1)},
}
_TERM = re.compile(
    rf"(?P<count>{NUMBER}|(?:{'|'.join(_WORDS)})\b)[ -]?"
    rf"(?P<unit>(?:{'|'.join(_UNITS)})(?=s?(?![a-z]))|m(?![a-z])|$)s?"
    r"(?:,|\.(?![0-9]))? ?(?:and )?"
)
# Translators: players must type the units in English.
_EXAMPLES = msg("Try 12h, 3 days, 1 week or 2 months.")
_BREAK_LIMITS = msg("A break lasts from one minute to five years.")


def parse_duration(text: str, most: int = 5 * _YEAR, limits: Message = _BREAK_LIMITS) -> int:
    """Return seconds, from one minute to `most`. A month is 30 days and a year 365.

    >>> parse_duration("1h 30m")
    5400
    """
    if len(text) > MAX_LENGTH:
        raise Refusal(msg("That is too long to read: at most {most} characters.", most=MAX_LENGTH))
    rest = simplify(text).removeprefix("for ")
    seconds, unit = Fraction(0), None
    while rest or unit is None:
        term = _TERM.match(rest)
        if not term:
            raise Refusal(joined([msg("That is not a length of time."), _EXAMPLES]))
        unit = _unit(term["unit"], previous=unit)
        seconds += _count(term["count"]) * unit
        rest = rest[term.end() :]
    if not _MINUTE <= seconds <= most:
        raise Refusal(limits)
    return round(seconds)


def _unit(name: str, previous: int | None) -> int:
    if not name:
        raise Refusal(joined([msg("A number without a unit is ambiguous."), _EXAMPLES]))
    if name != "m":
        return _UNITS[name]
    if previous in (_HOUR, _DAY):
        return _MINUTE
    raise Refusal(msg("The unit m is ambiguous. Write minutes or months."))


def _count(number: str) -> Fraction:
    if number in _WORDS:
        return _WORDS[number]
    values = [value for value in readings(number) if value is not None]
    if len(values) > 1:
        raise Refusal(
            msg(
                "That number is ambiguous: its separator could mark thousands or decimals. "
                "Write it without one."
            )
        )
    return Fraction(values[0])
