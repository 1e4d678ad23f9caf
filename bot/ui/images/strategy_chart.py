"""A table's basic strategy as a picture, tall and narrow to be read on a phone."""

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby

from PIL import Image, ImageDraw

from bot.coach.position import rules_of_odds
from bot.coach.strategy import UPCARDS, Cell, Rows, basic_strategy, code
from bot.engine.hands import Move
from bot.engine.names import move_name
from bot.engine.rules import Rules, said
from bot.ui.images.fonts import font
from bot.ui.images.labels import card_label
from bot.words import ENGLISH, Language, Message, msg, msg_in

_Row = tuple[str, Sequence[Cell]]

_SCALE = 2  # Pillow does not smooth corners, so a tile is drawn large and then reduced
_MARGIN, _LABEL, _COLUMN, _LINE, _GAP = 28, 124, 72, 44, 2
_WIDTH = 2 * _MARGIN + _LABEL + 10 * _COLUMN
_TALLEST = 3_000
_FELT, _TEXT, _MUTED, _INK = "#10281f", "#f4f1e8", "#a9c2b5", "#14181c"
# Fills differ in lightness as well as hue, and each carries its letter.
_COLOURS = {
    "hit": ("#f4f1e8", _INK),
    "stand": ("#f2bd4b", _INK),
    "double": ("#2367c4", "#ffffff"),
    "split": ("#7fd6b0", _INK),
    "surrender": ("#b3303f", "#ffffff"),
}


def strategy_png(rules: Rules, say: Language = ENGLISH) -> bytes:
    """Return a PNG of the chart for these rules. New rules take a second, so use a worker."""
    return _drawn(rules_of_odds(rules), say)


@lru_cache(maxsize=16)
def _drawn(rules: Rules, say: Language) -> bytes:
    chart = basic_strategy(rules)
    # Soft 12 is a pair of aces, and needs its own row only where one can be left to play unsplit.
    lowest = 13 if chart.pairs and not rules.hit_split_aces else 12
    soft = {total: cells for total, cells in chart.soft.items() if total >= lowest}
    blocks = [
        (msg_in("rows of a chart", "Hard"), _by_total(chart.hard)),
        (msg_in("rows of a chart", "Soft"), _by_total(soft)),
    ]
    if chart.pairs:
        pairs: list[_Row] = [(f"{card_label(c)},{card_label(c)}", chart.pairs[c]) for c in UPCARDS]
        blocks.append((msg_in("rows of a chart", "Pairs"), pairs))

    picture = Image.new("RGB", (_WIDTH, _TALLEST), _FELT)
    top = _heading(picture, rules, say)
    for title, rows in blocks:
        top = _block(picture, top, say(title), rows)
    used = {cell for _, rows in blocks for _, cells in rows for cell in cells}
    bottom = _legend(picture, top, used, say)
    file = io.BytesIO()
    picture.crop((0, 0, _WIDTH, bottom)).save(file, "PNG")
    return file.getvalue()


def _by_total(rows: Rows) -> list[_Row]:
    """Label each row with its total, and join neighbours that play alike."""
    joined: list[_Row] = []
    for cells, alike in groupby(rows, key=lambda total: rows[total]):
        first, *others = alike
        joined.append((f"{first}–{others[-1]}" if others else str(first), cells))
    return joined


def _terms(rules: Rules) -> list[Message]:
    keys = ["decks", "hit_soft_17", "blackjack_pays", "peek", "surrender", "double_on", "max_hands"]
    keys += ["double_after_split", "hit_split_aces"] if rules.max_hands > 1 else []
    keys += ["resplit_aces"] if rules.max_hands > 2 else []
    return [said(rules, key) for key in keys]


def _heading(picture: Image.Image, rules: Rules, say: Language) -> int:
    _write(picture, _MARGIN, 54, say(msg("Basic strategy")), 44, _TEXT, bold=True)
    lines: list[str] = []
    for term in map(say, _terms(rules)):
        longer = f"{lines[-1]} · {term}" if lines else ""
        if longer and font(23, False).getlength(longer) <= _WIDTH - 2 * _MARGIN:
            lines[-1] = longer
        else:
            lines.append(term)
    for place, line in enumerate(lines):
        _write(picture, _MARGIN, 106 + 32 * place, line, 23, _MUTED)
    top = 126 + 32 * len(lines)
    upcard = say(msg("Dealer's upcard"))
    _write(picture, _MARGIN + _LABEL + 5 * _COLUMN, top, upcard, 24, _TEXT, anchor="mm")
    return top + 16


def _block(picture: Image.Image, top: int, title: str, rows: list[_Row]) -> int:
    lefts = range(_MARGIN + _LABEL, _WIDTH - _MARGIN, _COLUMN)
    _write(
        picture, _MARGIN, top + _LINE // 2, title, 30, _COLOURS["stand"][0], bold=True, room=_LABEL
    )
    for left, upcard in zip(lefts, UPCARDS, strict=True):
        middle = (left + _COLUMN // 2, top + _LINE // 2)
        _write(picture, *middle, card_label(upcard), 28, _TEXT, anchor="mm", bold=True)
    for label, cells in rows:
        top += _LINE
        _write(picture, _MARGIN, top + _LINE // 2, label, 28, _TEXT, bold=True)
        for left, upcard in zip(lefts, UPCARDS, strict=True):
            picture.paste(_tile(cells[upcard - 1]), (left, top))
    return top + _LINE + 20


def _legend(picture: Image.Image, top: int, used: set[Cell], say: Language) -> int:
    order = list(_COLOURS)
    cells = sorted({cell[:2] for cell in used}, key=lambda c: (len(c), [*map(order.index, c)]))
    down = (len(cells) + 1) // 2
    for place, cell in enumerate(cells):
        left, y = _MARGIN + place // down * (_WIDTH // 2 - _MARGIN), top + 8 + place % down * _LINE
        picture.paste(_tile(cell), (left, y))
        meaning, *otherwise = (move_name(Move(move)) for move in cell)
        if otherwise:
            meaning = msg("{moves}, else {move}", moves=meaning, move=otherwise[0])
        room = _WIDTH // 2 - _MARGIN - _COLUMN - 12
        _write(picture, left + _COLUMN + 12, y + _LINE // 2, say(meaning), 26, _TEXT, room=room)
    top += down * _LINE + 40
    note = say(msg("A soft hand counts an ace as 11. Decline insurance."))
    _write(picture, _MARGIN, top, note, 23, _MUTED)
    return top + 38


@cache
def _tile(cell: Cell) -> Image.Image:
    fill, ink = _COLOURS[cell[0]]
    large = Image.new("RGB", (_COLUMN * _SCALE, _LINE * _SCALE), _FELT)
    box = (_GAP, _GAP, _COLUMN - _GAP, _LINE - _GAP)
    ImageDraw.Draw(large).rounded_rectangle([edge * _SCALE for edge in box], 7 * _SCALE, fill)
    tile = large.reduce(_SCALE)
    _write(tile, _COLUMN // 2, _LINE // 2, code(cell), 27, ink, anchor="mm", bold=True)
    return tile


def _write(
    picture: Image.Image,
    x: int,
    y: int,
    text: str,
    size: int,
    ink: str,
    *,
    anchor: str = "lm",
    bold: bool = False,
    room: int = _WIDTH - 2 * _MARGIN,
) -> None:
    """Write a line, in smaller letters if a translation is wider than its `room`."""
    size = min(size, int(size * room / max(font(size, bold).getlength(text), 1)))
    ImageDraw.Draw(picture).text((x, y), text, ink, font(size, bold), anchor)
