"""The painter of charts that have a row for each hand and a column for each upcard."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from bot.ui.images.canvas import Canvas

if TYPE_CHECKING:
    from PIL.Image import Image

FELT, LIGHT, DARK, GOLD = "#10281f", "#f4f1e8", "#14181c", "#f2bd4b"
CARD_NAMES = {value: str(value) for value in range(2, 11)} | {1: "A"}  # in the columns' order


class Tile(NamedTuple):
    text: str
    fill: str = FELT
    ink: str = LIGHT


Row = tuple[str, Mapping[int, Tile]]  # a hand's name, and its tiles by upcard


class Grid(NamedTuple):
    """The sizes of a chart's parts in pixels, and the methods that paint them."""

    name_width: int
    tile_width: int
    row_height: int
    text_size: int

    @property
    def width(self) -> int:
        return self.name_width + len(CARD_NAMES) * self.tile_width

    def paint_block(self, canvas: Canvas, left: int, top: int, rows: Iterable[Row]) -> None:
        """Paint a line of upcards, and the rows under it."""
        upcards = {upcard: Tile(name) for upcard, name in CARD_NAMES.items()}
        for line, (name, tiles) in enumerate([("", upcards), *rows]):
            y = top + line * self.row_height
            canvas.paste(_painted(Tile(name), self.name_width, self), left, y)
            for column, upcard in enumerate(CARD_NAMES):
                if upcard in tiles:
                    x = left + self.name_width + column * self.tile_width
                    canvas.paste(_painted(tiles[upcard], self.tile_width, self), x, y)

    def paint_key(
        self, canvas: Canvas, left: int, top: int, width: int, key: Iterable[tuple[Tile, str]]
    ) -> None:
        """Paint tiles one under another, each beside what it means."""
        indent = self.tile_width + 10
        for line, (tile, meaning) in enumerate(key):
            y = top + line * self.row_height
            canvas.paste(_painted(tile, self.tile_width, self), left, y)
            middle = left + indent, y + self.row_height // 2
            canvas.write(middle, meaning, self.text_size, LIGHT, max_width=width - indent)


def pair_name(card: int) -> str:
    return f"{CARD_NAMES[card]},{CARD_NAMES[card]}"


@cache
def _painted(tile: Tile, width: int, grid: Grid) -> "Image":
    height, gap = grid.row_height, grid.tile_width // 36
    canvas = Canvas(width, height, FELT, smooth=True)
    canvas.rounded_box((gap, gap), (width - gap, height - gap), height // 6, tile.fill)
    lines = tile.text.splitlines()
    for line, text in enumerate(lines):
        at = width / 2, height / 2 + (line - (len(lines) - 1) / 2) * height * 0.44
        size = min(grid.text_size, height // len(lines) - 3)
        canvas.write(at, text, size, tile.ink, "mm", bold=True, max_width=width - 2 * gap)
    return canvas.image()
