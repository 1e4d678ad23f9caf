"""Typed lengths of time, such as `12h`, `a week` or `1d 12h`."""

import re
from fractions import Fraction

from bot.casino.parsing import vocabulary
from bot.casino.parsing.numerals import NUMBER, readings
from bot.casino.parsing.vocabulary import any_of, fold
from bot.engine import Refusal
from bot.words import Message, joined, msg

MAX_LENGTH = 60

_MINUTE = 60
_HOUR = 60 * _MINUTE
_DAY = 24 * _HOUR
_YEAR = 365 * _DAY
_UNITS = {
    **dict.fromkeys(("s", "sec", "second", *vocabulary.SECONDS), 1),
    **dict.fromkeys(("min", "minute", *vocabulary.MINUTES), _MINUTE),
    **dict.fromkeys(("h", "hr", "hour", *vocabulary.HOURS), _HOUR),
    **dict.fromkeys(("d", "day", *vocabulary.DAYS), _DAY),
    **dict.fromkeys(("w", "wk", "week", *vocabulary.WEEKS), 7 * _DAY),
    "fortnight": 14 * _DAY,
    **dict.fromkeys(("mo", "mth", "month", *vocabulary.MONTHS), 30 * _DAY),
    **dict.fromkeys(("y", "yr", "year", *vocabulary.YEARS), _YEAR),
}
_COUNTING = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_WORDS = {
    **dict.fromkeys(("half an", "half a", *vocabulary.HALF_OF), Fraction(1, 2)),
    **dict.fromkeys(("an", "a"), Fraction(1)),
    **{word: Fraction(count) for count, word in enumerate(_COUNTING.split("|"), start=1)},
    **{word: Fraction(count) for count, words in vocabulary.COUNTS.items() for word in words},
}
_END = r"(?![^\W\d])"  # of a word, which a number may follow at once: 1h30m
_TERM = re.compile(
    rf"(?P<count>{NUMBER}|(?:{any_of(*_WORDS)})\b|пол)[ -]?"  # Russian joins its half: полчаса
    rf"(?P<unit>(?:{'|'.join(_UNITS)})(?=s?{_END})|[mм]{_END}|$)s?"
    rf"(?:,|\.(?![0-9]))? ?(?:(?:{any_of('and', *vocabulary.AND)}) )?"
)
_FOR = re.compile(rf"^(?:{any_of('for', *vocabulary.FOR)}) ")
_EXAMPLES = msg("Try 12h, 3 days, 1 week or 2 months.")
_BREAK_LIMITS = msg("A break lasts from one minute to five years.")


def parse_duration(text: str, most: int = 5 * _YEAR, limits: Message = _BREAK_LIMITS) -> int:
    """Return seconds, from one minute to `most`. A month is 30 days and a year 365.

    >>> parse_duration("1h 30m")
    5400
    """
    if len(text) > MAX_LENGTH:
        raise Refusal(msg("That is too long to read: at most {most} characters.", most=MAX_LENGTH))
    rest = _FOR.sub("", fold(text))
    if rest in vocabulary.ONE_UNIT:
        rest = f"1 {rest}"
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
    if name not in ("m", "м"):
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
