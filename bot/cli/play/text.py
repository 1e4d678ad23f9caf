"""Writing to a terminal or a pipe: colour, columns and plain stand-ins for symbols."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from bot.cards import Card
from bot.engine import chips, signed

BOLD, DIM = "1", "2"
_GREEN, _RED = "1;32", "1;31"
# A terminal's theme redefines colours 0 to 15, so cards use higher ones and look alike everywhere.
_RED_CARD, _BLACK_CARD, _BACK = "1;38;5;160;48;5;231", "1;38;5;16;48;5;231", "38;5;153;48;5;25"
_SYMBOLS = "♠♥♦♣─·▶…"
_ASCII = str.maketrans(_SYMBOLS, "SHDC-|>~")


def say(text: str = "", end: str = "\n") -> None:
    try:
        _SYMBOLS.encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        text = text.translate(_ASCII)
    print(text, end=end, flush=True)


def paint(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if text and _coloured() else text


def face(card: Card) -> str:
    if not _coloured():
        return str(card)
    return paint(f" {card} ", _RED_CARD if card.suit.is_red else _BLACK_CARD)


def faces(cards: Iterable[Card], face_down: bool = False) -> str:
    back = paint(" ?? ", _BACK) if _coloured() else "??"
    return " ".join([*map(face, cards), *[back] * face_down])


def gain(amount: int) -> str:
    return paint(signed(amount), _GREEN if amount > 0 else _RED if amount else BOLD)


def won_or_lost(net: int) -> str:
    if not net:
        return paint("broke even", BOLD)
    return paint(f"won {chips(net)}", _GREEN) if net > 0 else paint(f"lost {chips(-net)}", _RED)


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(_width, column)) for column in zip_longest(*rows, fillvalue="")]
    padded = [
        [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=False)]
        for row in rows
    ]
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _width(text: str) -> int:
    shown = [c for c in re.sub("\x1b.*?m", "", text) if unicodedata.category(c) != "Mn"]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)


def _coloured() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
