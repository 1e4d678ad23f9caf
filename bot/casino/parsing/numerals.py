"""Numbers as people type them, in any script and with either decimal mark."""

import re
import unicodedata
from fractions import Fraction

from bot.engine import Refusal
from bot.words import msg

# What a number looks like in simplified text. `readings` judges its separators.
NUMBER = r"(?:[.,٫]?[0-9]+(?:[.,٫' ][0-9]+)*)"

_LOOKALIKES = {
    **dict.fromkeys("’‘ʼ´`_٬", "'"),
    **dict.fromkeys("−‐‑‒–—", "-"),
    **dict.fromkeys("،、", ","),
    **dict.fromkeys("\ufe0e\ufe0f", ""),
    "。": ".",
    "٪": "%",
}
_DECIMAL = re.compile(r"(?P<whole>.*)(?P<mark>[.,٫])(?P<part>[0-9]+)")
# Ungrouped, in thousands (1,000,000), or in lakhs and crores (10,00,000).
_WHOLE = re.compile(
    r"[0-9]+"
    r"|[1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\1[0-9]{3})*"
    r"|[1-9][0-9]?([.,' ])(?:[0-9]{2}\2)+[0-9]{3}"
)


def simplify(text: str) -> str:
    """Return lower-case text with ASCII digits, single spaces and `$` for any currency sign."""
    return " ".join("".join(map(_simplify_character, text)).casefold().split())


def _simplify_character(character: str) -> str:
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    match unicodedata.category(character):
        case "Nd":
            return str(unicodedata.decimal(character))
        case "No" | "Nl":  # normalised, 10² would read as 102
            return "\ufffd"
        case "Cf":  # invisible direction marks and joiners
            return ""
        case "Sc" if character not in "¢￠":  # 50¢ is not fifty of anything whole
            return "$"
    return unicodedata.normalize("NFKC", character)


def readings(number: str) -> tuple[int | None, Fraction | None]:
    """Read a NUMBER as a whole number and as a decimal. `1.500` can be read both ways.

    A way that does not fit gives None. If neither fits, the number is refused.
    """
    decimal = None
    if found := _DECIMAL.fullmatch(number):
        whole, mark, part = found.groups()
        if mark not in whole and (units := _whole(whole or "0")) is not None:
            decimal = units + Fraction(int(part), 10 ** len(part))
    grouped = _whole(number)
    if grouped is None and decimal is None:
        raise Refusal(msg("That number is unclear. Write it without commas, dots or spaces."))
    return grouped, decimal


def _whole(number: str) -> int | None:
    return int(re.sub("[^0-9]", "", number)) if _WHOLE.fullmatch(number) else None
