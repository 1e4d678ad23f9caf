"""Typed lengths of time, such as `12h`, `a week` or `1d 12h`.

One value is read in one language, or `on hours` would be ten hours, by way of Turkish.
"""

import re
from fractions import Fraction

from bot.casino.parsing.numerals import NUMBER, readings
from bot.casino.parsing.vocabulary import TIME_WORDS, TimeWords, any_of, fold
from bot.engine import Refusal
from bot.words import Message, joined, msg

MAX_LENGTH = 60

_MINUTE, _DAY = 60, 24 * 60 * 60
_EXAMPLES = msg("Try 12h, 3 days, 1 week or 2 months.")
_BREAK_LIMITS = msg("A break lasts from one minute to five years.")

Term = tuple[str | Fraction, int]  # a number as typed or a word's value, and its unit in seconds


def parse_duration(text: str, most: int = 5 * 365 * _DAY, limits: Message = _BREAK_LIMITS) -> int:
    """Return seconds, from one minute to `most`. A month is 30 days and a year 365.

    >>> parse_duration("1h 30m")
    5400
    """
    seconds = sum(_value(count) * unit for count, unit in _terms(text))
    if not _MINUTE <= seconds <= most:
        raise Refusal(limits)
    return round(seconds)


def is_spelt_out(text: str) -> bool:
    """Say whether a duration has a word for a number, which a slip of the finger can make."""
    return any(isinstance(count, Fraction) for count, _ in _terms(text))


def _terms(text: str) -> list[Term]:
    if len(text) > MAX_LENGTH:
        raise Refusal(msg("That is too long: at most {most} characters.", most=MAX_LENGTH))
    typed = fold(text)
    for words in TIME_WORDS:
        if terms := _read(typed, words):
            return terms
    if typed[-1:].isdigit():
        raise Refusal(joined([msg("That number needs a unit, like hours or days."), _EXAMPLES]))
    raise Refusal(joined([msg("That is not a length of time."), _EXAMPLES]))


def _read(typed: str, words: TimeWords) -> list[Term]:
    """Return the terms of a duration, or none unless all of it is in this language."""
    rest = re.sub(rf"^(?:{any_of(*words.before)}) ", "", typed)
    if rest in words.one_unit:
        rest = f"1 {rest}"
    term = re.compile(
        rf"(?:(?P<digits>{NUMBER})|(?P<word>(?:{any_of(*words.counts)})\b|пол))[ -]?"  # полчаса
        rf"(?P<unit>{any_of(*words.units)})(?![^\W\d])"  # a number may follow at once: 1h30m
        rf"(?:,|\.(?![0-9]))? ?(?:{words.between} )?"
    )
    terms: list[Term] = []
    while found := term.match(rest):
        if not (count := found["digits"] or words.counts.get(found["word"])):
            break
        terms.append((count, words.units[found["unit"]]))
        rest = rest[found.end() :]
    return [] if rest else terms


def _value(count: str | Fraction) -> Fraction:
    if isinstance(count, Fraction):
        return count
    values = [value for value in readings(count) if value is not None]
    if len(values) > 1:
        raise Refusal(msg("That number is unclear. Write it without commas, dots or spaces."))
    return Fraction(values[0])
