"""Axes, lines and labels for the charts of figures over time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.ui.images.canvas import Canvas, Point, text_width

PAPER, INK, GRID, YELLOW, BLUE = "#1e1f22", "#dbdee1", "#3a3c42", "#f1c40f", "#5dade2"
WIDTH, HEIGHT, MARGIN = 896, 448, 14
_DASH, _DASH_GAP = 14, 7


class Plot(Canvas):
    """A smooth picture whose labels are all of one size."""

    def __init__(self, text_size: int) -> None:
        super().__init__(WIDTH, HEIGHT, PAPER, smooth=True)
        self._text_size = text_size

    def width_of(self, text: str) -> float:
        return text_width(text, self._text_size)

    def label(
        self, at: Point, text: str, anchor: str, ink: str = INK, max_width: float = WIDTH
    ) -> None:
        self.write(at, text, self._text_size, ink, anchor, max_width=max_width)

    def centred_label(self, at: Point, text: str, max_width: float) -> None:
        """Write a line around a point, or as near to that as the picture's edge allows."""
        half = min(self.width_of(text), max_width) / 2
        x = min(max(at[0], half), WIDTH - MARGIN / 2 - half)
        self.label((x, at[1]), text, "mm", max_width=max_width)

    def dashed_line(self, points: Sequence[Point], ink: str, width: int) -> None:
        """Draw dashes along a line that runs from left to right."""
        for left in range(int(points[0][0]), int(points[-1][0]), _DASH + _DASH_GAP):
            ends = left, min(left + _DASH, points[-1][0])
            self.line([(x, _height_at(points, x)) for x in ends], ink, width)

    def dot(self, at: Point, ink: str, radius: int = 7) -> None:
        x, y = at
        self.rounded_box((x - radius, y - radius), (x + radius, y + radius), radius, ink)


@dataclass(frozen=True)
class Axes:
    """A part of a plot, which shows x from 0 to `last` and y from `low` to `high`."""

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

    def draw_levels(self, plot: Plot, labels: Mapping[float, str]) -> None:
        """Draw a line across at each of these values of y, with its label to the left."""
        for y, label in labels.items():
            left, level = self.pixel(0, y)
            plot.line([(left, level), self.pixel(self.last, y)], GRID)
            plot.label((left - MARGIN, level), label, "rm")


def ticks(low: float, high: float, most: int, least_step: float) -> list[float]:
    """Return round numbers in a range, at most `most` steps of 1, 2 or 5 times a power of ten."""
    wanted = max((high - low) / most, least_step)
    power = 10.0 ** math.floor(math.log10(wanted))
    step = next(times * power for times in (1, 2, 5, 10) if times * power >= wanted)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _height_at(points: Sequence[Point], x: float) -> float:
    """Return the y at `x` of a line that runs from left to right."""
    for (x0, y0), (x1, y1) in pairwise(points):
        if x <= x1 and x0 < x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
    return points[-1][1]
