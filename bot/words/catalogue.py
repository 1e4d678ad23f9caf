"""Reading a gettext `.po` file as it is, so that there is no compiled copy to go stale."""

import gettext
import json
import logging
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bot.words.message import Sentence

log = logging.getLogger(__name__)

LOCALES = Path(__file__).with_name("locales")
FIELD = re.compile(r"\{(\w+)\}")
_PART = re.compile(r'^(msg[\w\[\]]+)((?:\s*".*")+)', re.MULTILINE)
_FUZZY = re.compile(r"^#,.*\bfuzzy\b", re.MULTILINE)


class Catalogue(NamedTuple):
    forms: dict[str, tuple[str, ...]]  # by `_key`: one translation, or one for each plural form
    form_of: Callable[[int], int]

    def find(self, message: Sentence) -> str | None:
        forms = self.forms.get(_key(message.context, message.text, message.many), ())
        place = 0 if message.many is None else self.form_of(abs(message.count))
        return forms[place] if place < len(forms) else None


@cache
def catalogue(code: str) -> Catalogue:
    """Load a language when it is first needed."""
    return read(LOCALES / f"{code}.po")


def read(path: Path) -> Catalogue:
    """Leave out whatever is broken, be it one entry or the file, so that English is shown."""
    forms, rule = {}, gettext.c2py("n != 1")
    try:
        for entry in _entries(path.read_text(encoding="utf-8-sig")):
            english, many = entry["msgid"], entry.get("msgid_plural")
            texts = tuple(text for name, text in entry.items() if name.startswith("msgstr"))
            if not english:
                if found := re.search(r"\bplural=([^;\n]+)", "".join(texts)):
                    rule = gettext.c2py(found[1])
            elif all(_has_fields_of(text, english, many) for text in texts):
                forms[_key(entry.get("msgctxt"), english, many)] = texts
            elif any(texts):
                log.warning("%s: the translation of %r is broken, and not used", path.name, english)
    except FileNotFoundError:
        pass  # a regional variant needs no file of its own
    except (OSError, ValueError) as error:
        log.warning("%s cannot be read, so English is shown instead: %s", path.name, error)
    return Catalogue(forms, rule)


def _entries(text: str) -> Iterator[dict[str, str]]:
    for block in re.split(r"\n\s*\n", text):
        entry = {name: _unquoted(lines) for name, lines in _PART.findall(block)}
        if "msgid" in entry and not (entry["msgid"] and _FUZZY.search(block)):
            yield entry


def _unquoted(lines: str) -> str:
    """Join quoted lines, whose escapes are JSON's. Badly quoted text counts as none."""
    try:
        return "".join(json.loads(line, strict=False) for line in lines.strip().split("\n"))
    except ValueError:
        return ""


def _has_fields_of(text: str, english: str, many: str | None) -> bool:
    optional = {"count"} if many else set()  # a singular may spell its number out
    theirs, ours = set(FIELD.findall(text)), set(FIELD.findall(many or english))
    is_whole = bool(text.strip()) and not re.search("[{}]", FIELD.sub("", text))
    return is_whole and theirs - optional == ours - optional


def _key(context: str | None, english: str, many: str | None) -> str:
    return f"{context or ''}\x04{english}\x00{many or ''}"
