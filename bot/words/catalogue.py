"""Loading a language's `.po` file as it is, so that there is no compiled copy to go stale."""

import io
import logging
import re
from collections.abc import Sequence
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

log = logging.getLogger(__name__)

LOCALES = Path(__file__).with_name("locales")
FIELD = re.compile(r"\{(\w+)\}")


@cache
def load(code: str) -> NullTranslations:
    """Load a language when first needed. A region's, such as `es_419`, falls back on `es`."""
    translations = read(LOCALES / f"{code}.po")
    if "_" in code:
        translations.add_fallback(load(code.partition("_")[0]))
    return translations


def read(path: Path) -> NullTranslations:
    """Leave out whatever is broken, be it one entry or the file, so that English is shown."""
    # Imported only now, because the hints' worker and the command line never translate.
    from babel.messages import mofile, pofile

    try:
        with path.open(encoding="utf-8-sig") as file:
            entries = pofile.read_po(file, abort_invalid=True)
        for entry in list(entries)[1:]:  # the first is the header
            english, translated = _forms(entry.id), _forms(entry.string)
            if any(translated) and not all(_has_fields_of(english, text) for text in translated):
                log.warning("%s: the translation of %r is broken", path.name, english[0])
                entries.delete(entry.id, entry.context)
        mofile.write_mo(compiled := io.BytesIO(), entries)
        return GNUTranslations(io.BytesIO(compiled.getvalue()))
    except FileNotFoundError:
        pass  # a region needs no file of its own
    except (OSError, LookupError, ValueError, pofile.PoFileError) as error:
        log.warning("%s cannot be read, so English is shown instead: %s", path.name, error)
    return NullTranslations()


def _forms(text: str | Sequence[str] | None) -> Sequence[str]:
    return [text] if isinstance(text, str) else text or []


def _has_fields_of(english: Sequence[str], text: str) -> bool:
    optional = {"count"} if len(english) > 1 else set()  # a singular may spell its number out
    theirs, ours = set(FIELD.findall(text)), set(FIELD.findall(english[-1]))
    is_whole = bool(text.strip()) and not re.search("[{}]", FIELD.sub("", text))
    return is_whole and theirs - optional == ours - optional
