"""Putting messages into a language, from gettext catalogues in `locales/`."""

import gettext
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bot.words.message import Figure, Message, Text, msg_in

LOCALES = Path(__file__).with_name("locales")
_SEPARATORS = msg_in("between thousands", ","), msg_in("before decimals", ".")


@dataclass(frozen=True)
class Language:
    """Call it to translate. It holds only its code, so it can be sent to a worker process."""

    code: str

    def __call__(self, text: Text) -> str:
        catalogue = _catalogue(self.code)
        return _translate(text, catalogue) if catalogue else str(text)


ENGLISH = Language("en")


def language(locale: object) -> Language:
    """Return the language of a Discord locale, such as `pt-BR`. What it lacks stays English."""
    return Language(str(locale).replace("-", "_"))


def has_translations() -> bool:
    return any(LOCALES.glob("*/LC_MESSAGES/cutcard.mo"))


@cache
def _catalogue(code: str) -> gettext.NullTranslations | None:
    if not gettext.find("cutcard", LOCALES, [code]):
        return None
    return gettext.translation("cutcard", LOCALES, [code])


def _translate(thing: object, catalogue: gettext.NullTranslations) -> str:
    if isinstance(thing, Figure):
        thousands, decimals = (_translate(mark, catalogue) for mark in _SEPARATORS)
        return thing.translate({ord(","): thousands, ord("."): decimals})
    if not isinstance(thing, Message):
        return str(thing)
    if not thing.translatable:
        text = thing.text
    elif thing.many is not None:
        text = catalogue.ngettext(thing.text, thing.many, thing.count)
    elif thing.context:
        text = catalogue.pgettext(thing.context, thing.text)
    else:
        text = catalogue.gettext(thing.text)
    return text.format_map({name: _translate(v, catalogue) for name, v in thing.values.items()})
