"""Sentences and numbers that have not been put into a language yet."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace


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
