"""Axes, lines and text for the charts of figures over time.

Pillow draws them, because matplotlib would add 30 MB to the worker process.
"""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from PIL import Image, ImageDraw

from bot.ui.images.fonts import font

PAPER, INK, GRID, YELLOW, BLUE = "#1e1f22", "#dbdee1", "#3a3c42", "#f1c40f", "#5dade2"
WIDTH, HEIGHT, MARGIN = 896, 448, 14
_SCALE = 2  # Pillow does not smooth edges, so a chart is drawn large and then reduced
_DASH, _DASH_GAP = 14, 7

Point = tuple[float, float]


class Sheet:
    """A picture, measured in pixels from its top left corner."""

    def __init__(self, text_size: int) -> None:
        self._picture = Image.new("RGB", (WIDTH * _SCALE, HEIGHT * _SCALE), PAPER)
        self._pen = ImageDraw.Draw(self._picture)
        self._text_size = text_size

    def width_of(self, text: str) -> float:
        return font(self._text_size * _SCALE, False).getlength(text) / _SCALE

    def write(
        self, at: Point, text: str, anchor: str, ink: str = INK, room: float = WIDTH - 2 * MARGIN
    ) -> None:
        """Write a line, in smaller letters if a translation is wider than its `room`."""
        size = self._text_size * min(1, room / max(self.width_of(text), 1))
        self._pen.text(_scaled([at])[0], text, ink, font(int(size * _SCALE), False), anchor)

    def write_centred(self, at: Point, text: str, room: float) -> None:
        """Write a line around a point, or as near to that as the picture's edge allows."""
        half = min(self.width_of(text), room) / 2
        self.write((min(max(at[0], half), WIDTH - MARGIN / 2 - half), at[1]), text, "mm", room=room)

    def line(self, points: Sequence[Point], ink: str, width: int = 1) -> None:
        self._pen.line(_scaled(points), ink, width * _SCALE, joint="curve")

    def dashed_line(self, points: Sequence[Point], ink: str, width: int) -> None:
        """Draw dashes along a line that runs from left to right."""
        for left in range(int(points[0][0]), int(points[-1][0]), _DASH + _DASH_GAP):
            ends = left, min(left + _DASH, points[-1][0])
            self.line([(x, height_at(points, x)) for x in ends], ink, width)

    def dot(self, at: Point, ink: str) -> None:
        self._pen.circle(_scaled([at])[0], 7 * _SCALE, ink)

    def fill(self, corners: Sequence[Point], ink: str) -> None:
        self._pen.polygon(_scaled(corners), ink)

    def png(self) -> bytes:
        file = io.BytesIO()
        self._picture.reduce(_SCALE).save(file, "PNG")
        return file.getvalue()


@dataclass(frozen=True)
class Axes:
    """A part of a sheet, which shows x from 0 to `last` and y from `low` to `high`."""

    left: float
    top: float
    bottom: float
    last: float
    low: float
    high: float

    def pixel(self, x: float, y: float) -> Point:
        across, up = x / self.last, (y - self.low) / (self.high - self.low)
        return (
            self.left + across * (WIDTH - MARGIN - self.left),
            self.bottom - up * (self.bottom - self.top),
        )

    def draw_levels(self, sheet: Sheet, labels: Mapping[float, str]) -> None:
        """Draw a line across at each of these values of y, with its label to the left."""
        for y, label in labels.items():
            left, level = self.pixel(0, y)
            sheet.line([(left, level), self.pixel(self.last, y)], GRID)
            sheet.write((left - MARGIN, level), label, "rm")


def ticks(low: float, high: float, most: int, least_step: float) -> list[float]:
    """Return round numbers in a range, at most `most` steps of 1, 2 or 5 times a power of ten."""
    wanted = max((high - low) / most, least_step)
    power = 10.0 ** math.floor(math.log10(wanted))
    step = next(times * power for times in (1, 2, 5, 10) if times * power >= wanted)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def height_at(points: Sequence[Point], x: float) -> float:
    """Return the y at `x` of a line that runs from left to right."""
    for (x0, y0), (x1, y1) in pairwise(points):
        if x <= x1 and x0 < x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
    return points[-1][1]


def _scaled(points: Sequence[Point]) -> list[Point]:
    return [(x * _SCALE, y * _SCALE) for x, y in points]
