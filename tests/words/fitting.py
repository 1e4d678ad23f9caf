"""Whether a translated screen keeps to Discord's limits, and its buttons to a phone's width."""

from functools import cache
from importlib.resources import files

from PIL import ImageFont

from bot.ui.text import length
from tests.loopback.limits import BUTTON, EMBED_LIMITS, LABEL, ROW, TEXT_INPUT
from tests.loopback.screen import embed_texts, walk

# In pixels, as SimCord draws a message at 390.
_ROW, _GAP, _PADDING, _NARROWEST = 302, 8, 24, 32
_LIMITS = {
    BUTTON: {"label": 80},
    TEXT_INPUT: {"label": 45, "placeholder": 100},
    LABEL: {"label": 45, "description": 100},
}


def misfits(english, translated):
    """Compare the JSON of a message or a form in the two languages."""
    for what, text, most in _limited(translated):
        if length(text or "") > most:
            yield f"{what} has {length(text)} characters, and Discord takes {most}: {text[:120]!r}"
    for ours, theirs in zip(_rows(english), _rows(translated), strict=True):
        if lines_taken(theirs) > lines_taken(ours):
            yield f"the buttons {theirs} take more lines on a phone than {ours}"


def _limited(body):
    yield "the content", body.get("content"), 2000
    yield "a form's title", body.get("title"), 45
    texts = [pair for embed in body.get("embeds") or () for pair in embed_texts(embed)]
    yield from ((f"an embed's {slot}", text, EMBED_LIMITS[slot]) for slot, text in texts)
    yield "the embeds' text", "".join(text for _, text in texts), 6000
    for part in walk(body.get("components") or []):
        for key, most in _LIMITS.get(part["type"], {"placeholder": 150}).items():
            yield f"a {key}", part.get(key), most
        for option in part.get("options", ()):
            yield from ((f"an option's {k}", option.get(k), 100) for k in ("label", "description"))


def _rows(body):
    rows = [part for part in walk(body.get("components") or []) if part["type"] == ROW]
    return [[part.get("label") or "" for part in row["components"]] for row in rows]


def lines_taken(labels):
    lines, used = 1, -_GAP
    for width in map(_width, labels):
        used += _GAP + width
        if used > _ROW:
            lines, used = lines + 1, width
    return lines


@cache
def _width(label):
    return max(_NARROWEST, font(14, "Medium").getlength(label) + _PADDING)


@cache
def font(size, weight):
    """Return the font in which SimCord draws a message."""
    (path,) = files("simcord").glob("preview/static/fonts/noto-sans-latin-v*.ttf")
    loaded = ImageFont.truetype(path, size)
    loaded.set_variation_by_name(weight)
    return loaded
