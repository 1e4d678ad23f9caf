"""What can be wrong with a translation, judged without any screen."""

import gettext
import re
import unicodedata
from functools import cache

from bot.casino.parsing.amounts import parse_amount
from bot.casino.parsing.durations import parse_duration
from bot.engine.money import CHIP
from bot.engine.refusal import Refusal
from bot.host.slash_commands import CONTEXT
from bot.ui.text import length
from bot.words.catalogue import FIELD
from tests.words.po_files import glossary, plural_rule

_KEPT = {
    "text in backticks": r"`[^`]*`|`",
    "bold and other markdown": r"\*+|__|~~|\|\|",
    "links": r"\]\([^)]*\)|https://[\w./#-]*\w|<[^<> ]+>",
    "line breaks, and what starts a line": r"(?m)\n|^(?:#+|-#|-|>|\d\.) ",
    "spaces at either end": r"\A\s|\s\Z",
}
_SCALES = {"millions": 10**6, "billions": 10**9}
# Messages that give examples to type, which start at the first digit.
_EXAMPLES = {"2.5k, ": lambda text: parse_amount(text, balance=0), "12h, ": parse_duration}
_BETWEEN_EXAMPLES = r", | (?:oder|o|ou|или|veya|ya da) "


@cache
def counts_by_form(code):
    """Return the counts up to 200 that each of a language's plural forms is for."""
    plural = plural_rule(code)
    form_of = gettext.c2py(plural.plural_expr)
    return [[n for n in range(201) if form_of(n) == form] for form in range(plural.num_plurals)]


def flaws(code, key, forms):
    context, one, many = key
    counts = counts_by_form(code) if many else [[]]
    if len(forms) != len(counts) or not all(forms):
        yield f"needs {len(counts)} form(s), none empty"
        return
    english = many or one
    for text, its_counts in zip(forms, counts, strict=True):
        spelt_out = {"count"} if its_counts == [1] else set()
        wanted, used = set(FIELD.findall(english)), set(FIELD.findall(text))
        may_add = {"count"} if many else set()
        if wanted - used - spelt_out or used - wanted - may_add or {*"{}"} & {*FIELD.sub("", text)}:
            yield f"must use exactly the placeholders {sorted(wanted)}"
        for what, pattern in _KEPT.items():
            if sorted(re.findall(pattern, text)) != sorted(re.findall(pattern, english)):
                yield f"must keep the {what}"
        if context == CONTEXT and length(text) > 100:
            yield f"has {length(text)} characters, and Discord takes 100"
        if not unicodedata.is_normalized("NFC", text):
            yield "has loose accents: write it in Unicode's NFC"
        yield from _untypable(context, english, text)
        yield from _against_glossary(code, english, text)


def misnamed_buttons(translations):
    """Yield each sentence that names a **Button** by a word that is not on that button."""
    labels = {
        english: forms[0]
        for (context, english, _), forms in translations.items()
        if context.startswith(("button", "move"))
    }
    for (_, english, _), forms in translations.items():
        for name in labels.keys() & re.findall(r"\*\*(.+?)\*\*", english):
            if not all(f"**{labels[name]}**" in text for text in forms):
                yield f"{english!r}: must call the button **{labels[name]}**"


def _against_glossary(code, english, text):
    def has(word, sentence):
        return re.search(rf"\b{re.escape(word)}", FIELD.sub("", sentence), re.IGNORECASE)

    for term, (right, *wrong) in glossary(code).items():
        if has(term, english) and any(has(word, text) for word in wrong):
            yield f"must say {right!r} for {term!r}: see bot/words/locales/glossary.toml"


def _untypable(context, english, text):
    if context in _SCALES:
        typed = FIELD.sub("2", text)
        if _read(_EXAMPLES["2.5k, "], typed) != 2 * _SCALES[context] * CHIP:
            yield f"{typed!r} cannot be typed back: see bot/casino/parsing/vocabulary.py"
    for sign, parse in _EXAMPLES.items():
        if sign in english:
            examples = re.search(r"%?\d.*?(?=\.\s|\.?$)", text)
            for typed in re.split(_BETWEEN_EXAMPLES, examples[0] if examples else text):
                # A sentence may go on after its last example.
                starts = [typed.rsplit(" ", cut)[0] for cut in range(4)]
                if all(_read(parse, start) is None for start in starts):
                    yield f"{typed!r} is not understood: see bot/casino/parsing/vocabulary.py"


def _read(parse, typed):
    try:
        return parse(typed)
    except Refusal:
        return None
