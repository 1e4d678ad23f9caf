"""A player's own chart as a picture, each cell coloured by how well they know it.

Pillow loads on first use, in a worker process. All that is the same for every player is drawn
once, so a picture costs little more than its compression.
"""

import io
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from bot.coach.practice.drills import Level
from bot.coach.practice.lessons import HIGHEST_HARD, INSURANCE, LOWEST_HARD, Kind, Spot
from bot.engine.hands import Move
from bot.engine.names import move_name
from bot.ui.images.fonts import font
from bot.ui.images.labels import card_label
from bot.words import Language, msg_in

if TYPE_CHECKING:
    from PIL.Image import Image

Cells = Mapping[Spot, tuple[Move, Level]]  # the chart's move, and how well it is known

# Two columns of blocks, as a phone shrinks a tall picture more than a square one.
_MARGIN, _LABEL, _CELL, _LINE = 16, 74, 36, 36
_BLOCK = _LABEL + 10 * _CELL
_SIZE = 3 * _MARGIN + 2 * _BLOCK, 2 * _MARGIN + 23 * _LINE
_FELT, _TEXT, _HEADING = "#10281f", "#f4f1e8", "#f2bd4b"
# Fill and ink. The fills differ in lightness as well as hue.
_COLOURS = {
    Level.KNOWN: ("#3ecf7a", "#14181c"),
    Level.LEARNING: ("#f7ecb5", "#14181c"),
    Level.MISSED: ("#b3303f", "#ffffff"),
    Level.NEW: ("#23443a", "#7d9a8c"),
}
_SHADES = 8  # between an ink and its background, for smooth letters
_LEVELS = {
    Level.KNOWN: msg_in("a chart's cell", "Known"),
    Level.LEARNING: msg_in("a chart's cell", "Learning"),
    Level.MISSED: msg_in("a chart's cell", "Missed"),
    Level.NEW: msg_in("a chart's cell", "Not asked"),
}
_LETTERS = {Move.HIT: "H", Move.STAND: "S", Move.DOUBLE: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}
_UPCARDS = (*range(2, 11), 1)
# Each block's title and rows, then the column and the line where it starts.
_BLOCKS = {
    Kind.HARD: (msg_in("chart", "Hard"), tuple(range(LOWEST_HARD, HIGHEST_HARD + 1)), 0, 0),
    Kind.SOFT: (msg_in("chart", "Soft"), tuple(range(13, 21)), 1, 0),
    Kind.PAIR: (msg_in("chart", "Pairs"), _UPCARDS, 1, 11),
}
_INSURANCE_LINE, _LEGEND_LINE = 15, 17


def mastery_png(cells: Cells, say: Language) -> bytes:
    picture = _frame(any(spot.kind is Kind.PAIR for spot in cells), say).copy()
    for spot, (move, level) in cells.items():
        picture.paste(_tile(_LETTERS.get(move, "×"), level), _corner(spot))
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _corner(spot: Spot) -> tuple[int, int]:
    if spot == INSURANCE:
        return _MARGIN, _top(_INSURANCE_LINE)
    _, rows, column, line = _BLOCKS[spot.kind]
    across = _LABEL + _UPCARDS.index(spot.upcard) * _CELL
    return _left(column) + across, _top(line + 2 + rows.index(spot.row))


def _left(column: int) -> int:
    return _MARGIN + column * (_BLOCK + _MARGIN)


def _top(line: int) -> int:
    return _MARGIN + line * _LINE


@lru_cache(maxsize=8)
def _frame(pairs: bool, say: Language) -> "Image":
    from PIL import Image, ImageDraw

    picture = Image.new("RGB", _SIZE, _FELT)
    pen = ImageDraw.Draw(picture)

    def write(x: int, line: int, text: str, anchor: str = "lm", ink: str = _TEXT) -> None:
        pen.text((x, _top(line) + _LINE // 2), text, ink, font(24, bold=True), anchor)

    for kind, (title, rows, column, line) in _BLOCKS.items():
        if pairs or kind is not Kind.PAIR:
            left = _left(column)
            write(left, line, say(title), ink=_HEADING)
            for place, upcard in enumerate(_UPCARDS):
                write(
                    left + _LABEL + place * _CELL + _CELL // 2, line + 1, card_label(upcard), "mm"
                )
            for place, row in enumerate(rows):
                write(left + _LABEL - 6, line + 2 + place, _row_name(kind, row), "rm")
    write(_MARGIN + _CELL + 8, _INSURANCE_LINE, say(move_name(Move.DECLINE)))
    for line, (level, name) in enumerate(_LEVELS.items(), start=_LEGEND_LINE):
        picture.paste(_tile("", level), (_MARGIN, _top(line)))
        write(_MARGIN + _CELL + 8, line, say(name))
    for line, (move, letter) in enumerate(_LETTERS.items(), start=_LEGEND_LINE):
        write(_MARGIN + 240, line, letter, "mm", _HEADING)
        write(_MARGIN + 260, line, say(move_name(move)))
    return _indexed(picture)


@cache
def _tile(letter: str, level: Level) -> "Image":
    from PIL import Image, ImageDraw

    fill, ink = _COLOURS[level]
    tile = Image.new("RGB", (_CELL, _LINE), _FELT)
    pen = ImageDraw.Draw(tile)
    pen.rectangle((1, 1, _CELL - 2, _LINE - 2), fill)
    pen.text((_CELL // 2, _LINE // 2), letter, ink, font(24, bold=True), "mm")
    return _indexed(tile)


def _indexed(picture: "Image") -> "Image":
    """Put a picture on the one palette, which has each ink blended into its background.

    A third as many bytes are then left to compress.
    """
    from PIL import Image, ImageColor

    palette = Image.new("P", (1, 1))
    palette.putpalette(
        [
            under + (over - under) * step // _SHADES
            for pair in ((_FELT, _TEXT), (_FELT, _HEADING), *_COLOURS.values())
            for step in range(_SHADES + 1)
            for under, over in zip(*map(ImageColor.getrgb, pair), strict=True)
        ]
    )
    return picture.quantize(palette=palette, dither=Image.Dither.NONE)


def _row_name(kind: Kind, row: int) -> str:
    if kind is Kind.PAIR:
        return f"{card_label(row)},{card_label(row)}"
    ends = {LOWEST_HARD: f"≤{row}", HIGHEST_HARD: f"≥{row}"} if kind is Kind.HARD else {}
    return ends.get(row, str(row))
