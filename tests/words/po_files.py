"""The catalogues as files: reading them with Babel, and writing them in one plain form."""

import json
import tomllib
from functools import cache

from babel.messages import Catalog
from babel.messages.plurals import get_plural
from babel.messages.pofile import read_po

from bot.words import LANGUAGES
from bot.words.catalogue import LOCALES

TRANSLATED = [code for code in LANGUAGES if code != "en"]
_GLOSSARY = LOCALES / "glossary.toml"


@cache
def glossary(code):
    """Return, for each English term, the word to use and then any words to avoid."""
    return tomllib.loads(_GLOSSARY.read_text(encoding="utf-8")).get(code, {})


def plural_rule(code):
    """Brazilians write "0 fichas", as Spanish does, where Babel's rule gives "0 ficha"."""
    return get_plural("es" if code == "pt_BR" else code)


def is_variant(code):
    """Say whether a language holds only what differs from another, as `es_419` does."""
    return "_" in code and code.partition("_")[0] in LANGUAGES


def key_of(message):
    """Return a Babel message's context, its English, and its English plural or an empty text."""
    one, many = message.id if message.pluralizable else (message.id, "")
    return message.context or "", one, many


def parsed(code):
    path = LOCALES / f"{code}.po"
    if not path.exists():
        return Catalog(locale=code)
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def load(code):
    """Return a language's translations by `key_of`, each a tuple of its forms."""
    found = {
        key_of(message): tuple(message.string) if message.pluralizable else (message.string,)
        for message in parsed(code)
        if message.id and not message.fuzzy
    }
    return {key: forms for key, forms in found.items() if any(forms)}


def written(code, translations):
    """Sort by the English, with no places or dates, so that a change touches few lines."""
    header = [
        f"Language: {code}",
        "MIME-Version: 1.0",
        "Content-Type: text/plain; charset=UTF-8",
        "Content-Transfer-Encoding: 8bit",
        f"Plural-Forms: {plural_rule(code).plural_forms}",
    ]
    about = "# Model-translated, and not yet checked by native speakers. See CONTRIBUTING.md."
    blocks = [[about, 'msgid ""', 'msgstr ""', *[_quoted(f"{line}\n") for line in header]]]
    for context, one, many in sorted(translations, key=lambda key: (key[1], key)):
        forms = translations[context, one, many]
        parts = {"msgctxt": context, "msgid": one, "msgid_plural": many}
        lines = [f"{name} {_quoted(text)}" for name, text in parts.items() if text]
        names = [f"msgstr[{place}]" for place in range(len(forms))] if many else ["msgstr"]
        blocks.append(lines + [f"{n} {_quoted(f)}" for n, f in zip(names, forms, strict=True)])
    return "\n\n".join("\n".join(lines) for lines in blocks) + "\n"


def save(code, translations):
    (LOCALES / f"{code}.po").write_text(written(code, translations), "utf-8", newline="\n")


def _quoted(text):
    return json.dumps(text, ensure_ascii=False)
