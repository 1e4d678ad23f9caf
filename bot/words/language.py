"""Putting messages and numbers into a language."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from bot.words.catalogue import catalogue
from bot.words.message import Figure, Joined, Sentence, Text


class Known(NamedTuple):
    """A language that the bot speaks, and how it writes a number."""

    name: str  # in the language itself
    thousands: str
    decimals: str
    percent: str  # `#` stands for the number


# A test holds these to Babel's data, which would take about 9 MB in each process that loaded it.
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


@dataclass(frozen=True)
class Language:
    """Call it to translate. It holds only its code, so it can be sent to a worker process."""

    code: str

    def __call__(self, text: Text) -> str:
        return str(text) if self.code == "en" else self._translate(text)

    def _translate(self, thing: object) -> str:
        if isinstance(thing, Figure):
            return self._number(thing)
        if isinstance(thing, Joined):
            return thing.separator.join(map(self._translate, thing.parts))
        if not isinstance(thing, Sentence):
            return str(thing)
        text = self._wording(thing)
        values = thing.values_for(text)
        return text.format_map({name: self._translate(value) for name, value in values.items()})

    def _wording(self, message: Sentence) -> str:
        found, context = catalogue(self.code), message.context
        if message.many is not None:
            return found.ngettext(message.text, message.many, abs(message.count))
        return found.pgettext(context, message.text) if context else found.gettext(message.text)

    def _number(self, english: str) -> str:
        style = LANGUAGES[self.code]
        text = english.translate({ord(","): style.thousands, ord("."): style.decimals})
        if found := re.fullmatch(r"([+-]?)(.*)%", text):
            return found[1] + style.percent.replace("#", found[2])
        return text


ENGLISH = Language("en")


@lru_cache(maxsize=256)  # each press asks three times
def language(locale: Hashable) -> Language:
    """Return the nearest language to a locale: `es-ES` gets `es`, `pt` `pt_BR`, `ja` English."""
    wanted = str(locale).replace("-", "_").lower()
    spoken = wanted.partition("_")[0]
    family = [code for code in LANGUAGES if code.partition("_")[0] == spoken]
    exact = [code for code in family if code.lower() == wanted]
    return Language((exact or family or ["en"])[0])
