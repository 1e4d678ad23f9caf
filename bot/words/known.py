"""The languages that the bot speaks, and how each writes a number.

A test holds these to Babel's data, which would take about 9 MB in each process that loaded it.
"""

from typing import NamedTuple


class Known(NamedTuple):
    name: str  # in the language itself
    thousands: str
    decimals: str
    percent: str  # `#` stands for the number


LANGUAGES = {
    "en": Known("English", ",", ".", "#%"),
    "de": Known("Deutsch", ".", ",", "#\u00a0%"),
    "es": Known("Español (España)", ".", ",", "#\u00a0%"),
    "es_419": Known("Español (Latinoamérica)", ",", ".", "#%"),
    "fr": Known("Français", "\u202f", ",", "#\u00a0%"),
    "pt_BR": Known("Português (Brasil)", ".", ",", "#%"),
    "tr": Known("Türkçe", ".", ",", "%#"),
    "ru": Known("Русский", "\u00a0", ",", "#\u00a0%"),
}
