"""Private. What players and managers read, kept translatable until it is shown.

Code marks a whole English sentence with `msg`, `plural` or `msg_in`, and passes the `Message`
around. At the edge, a `Language` turns it into text:

>>> say = language("en-GB")
>>> say(plural("{name} has {count} chip.", "{name} has {count} chips.", 1200, name="Ann"))
'Ann has 1,200 chips.'
"""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bot.words import catalogue


class Figure(str):
    """A number written the English way, as `1,250.5`. A language puts in its own separators."""

    __slots__ = ()


class Message:
    """Words for a player or manager: a `Sentence`, or several `Joined`. `str` gives the English."""

    __slots__ = ()


Text = Message | str  # a plain str is shown as it is: a name, a card, or text already translated


@dataclass(slots=True)
class Sentence(Message):
    """An English sentence with `{names}` in it, and their values.

    A value may be another message. Values are never translated otherwise, so users' text is safe.
    """

    text: str
    values: Mapping[str, object]
    many: str | None = None  # the plural of `text`, chosen by `count`
    count: int = 0
    context: str | None = None
    # For a noun inside another sentence, such as `unit` in "{amount} {unit}": it takes the
    # plural form that agrees with the number just before it.
    agrees: bool = False

    def __str__(self) -> str:
        text = self.text if self.many is None or self.count == 1 else self.many
        return text.format_map(self.values_for(text)) if self.values else text

    def values_for(self, text: str) -> Mapping[str, object]:
        """Return the values, with each noun agreeing with the whole number before it in `text`."""
        values = self.values
        for name, noun in self.values.items():
            if isinstance(noun, Sentence) and noun.agrees:
                found = re.search(rf"\{{(\w+)\}}[*\s]*\{{{name}\}}", text)
                digits = str(values[found[1]]).replace(",", "").lstrip("+-") if found else ""
                if digits.isdecimal():
                    values = {**values, name: replace(noun, count=int(digits))}
        return values


@dataclass(slots=True)
class Joined(Message):
    """Texts one after another, each translated by itself."""

    parts: list[Text]
    separator: str

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __str__(self) -> str:
        return self.separator.join(map(str, self.parts))


def msg(text: str, /, **values: object) -> Message:
    """Mark a sentence for translation. `text` must be a literal, or Babel cannot find it."""
    return Sentence(text, values)


def msg_in(context: str, text: str, /, **values: object) -> Message:
    """Mark a word or two that a translator needs `context` for, such as the button Hit."""
    return Sentence(text, values, context=context)


def plural(one: str, many: str, count: int, /, **values: object) -> Sentence:
    """Mark a sentence that depends on a number, which it can show as `{count}`."""
    return Sentence(one, {"count": figure(count), **values}, many, count)


def figure(number: float, spec: str = ",") -> Figure:
    """Write a number for people. `spec` is as for `format`, such as `,.2f` or `.1%`."""
    return Figure(format(number, spec))


def joined(parts: Iterable[Text | None], separator: str = " ") -> Message:
    """Put whole sentences or lines together, leaving out those that are empty."""
    return Joined(list(filter(None, parts)), separator)


def listed(items: Iterable[Text]) -> Text:
    """Write `Ann, Bob and Cy`."""
    *first, last = list(items) or [""]
    return msg("{first} and {last}", first=joined(first, ", "), last=last) if first else last


def either(items: Iterable[Text]) -> Text:
    """Write `hit, stand or double`."""
    *first, last = list(items) or [""]
    return msg("{first} or {last}", first=joined(first, ", "), last=last) if first else last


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
        found, context = catalogue.load(self.code), message.context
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
