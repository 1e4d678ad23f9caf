"""A player's result by round, beside what the same play was expected to bring."""

from collections.abc import Sequence
from itertools import pairwise

from bot.ui.images.canvas import Point
from bot.ui.images.plot import BLUE, GRID, HEIGHT, INK, MARGIN, WIDTH, YELLOW, Axes, Plot, ticks
from bot.words import Language, Text, figure, msg, msg_in

_LUCKY, _UNLUCKY = "#224a36", "#502a28"
_TOP, _BOTTOM, _LEGEND = 60, HEIGHT - 72, 30
_LEGEND_LINE_LENGTH, _LINE_WIDTH = 48, 4


def result_png(points: Sequence[tuple[int, float, float | None]], say: Language) -> bytes:
    """Draw both lines. The gap between them is luck, and is shaded as far as rounds are graded."""
    results = [(n, result) for n, result, _ in points]
    graded = [(n, result, expected) for n, result, expected in points if expected is not None]
    expectations = [(n, expected) for n, _, expected in graded]
    plot = Plot(text_size=27)
    axes = _draw_axes(plot, results + expectations, say)
    gaps = [(axes.pixel(n, result), axes.pixel(n, expected)) for n, result, expected in graded]
    for gap, next_gap in pairwise(gaps):
        _shade(plot, *gap, *next_gap)
    plot.line([axes.pixel(0, 0), axes.pixel(axes.last, 0)], INK)
    plot.line([axes.pixel(*point) for point in results], YELLOW, _LINE_WIDTH)
    plot.dashed_line([axes.pixel(*point) for point in expectations], BLUE, _LINE_WIDTH)
    plot.dot(axes.pixel(*results[-1]), YELLOW)
    plot.dot(axes.pixel(*expectations[-1]), BLUE)
    _draw_legend(
        plot,
        say(msg("Result: {amount}", amount=_short(results[-1][1]))),
        say(msg("With average luck: {amount}", amount=_short(expectations[-1][1]))),
    )
    return plot.png()


def _draw_axes(plot: Plot, points: Sequence[Point], say: Language) -> Axes:
    rounds, amounts = zip(*points, strict=True)
    padding = (max(amounts) - min(amounts)) / 20
    # At least a chip each way, or one push would be drawn in hundredths.
    low, high = min(min(amounts) - padding, -1), max(max(amounts) + padding, 1)
    labels = {level: say(_short(level)) for level in ticks(low, high, 8, least_step=0.5)}
    left = max(map(plot.width_of, labels.values())) + 2 * MARGIN
    axes = Axes(left, _TOP, _BOTTOM, max(*rounds, 1), low, high)
    axes.draw_levels(plot, labels)
    for n in ticks(0, axes.last, 5, least_step=1):
        x, _ = axes.pixel(n, 0)
        plot.line([(x, _TOP), (x, _BOTTOM)], GRID)
        plot.centred_label((x, _BOTTOM + 22), say(figure(n, ",.0f")), max_width=WIDTH / 8)
    caption = say(msg("Rounds (green is good luck, red is bad)"))
    plot.centred_label(((left + WIDTH) / 2, HEIGHT - 20), caption, max_width=WIDTH - left)
    return axes


def _shade(plot: Plot, result: Point, mean: Point, next_result: Point, next_mean: Point) -> None:
    """Fill the gap between two rounds. Pixels count downwards, so good luck is a smaller y."""
    luck, next_luck = mean[1] - result[1], next_mean[1] - next_result[1]
    if luck * next_luck >= 0:
        ink = _LUCKY if luck + next_luck > 0 else _UNLUCKY
        plot.polygon([result, next_result, next_mean, mean], ink)
        return
    part = luck / (luck - next_luck)
    x, y = (start + part * (end - start) for start, end in zip(result, next_result, strict=True))
    plot.polygon([result, (x, y), mean], _LUCKY if luck > 0 else _UNLUCKY)
    plot.polygon([next_result, (x, y), next_mean], _LUCKY if next_luck > 0 else _UNLUCKY)


def _draw_legend(plot: Plot, result: str, expected: str) -> None:
    max_width = WIDTH / 2 - _LEGEND_LINE_LENGTH - 3 * MARGIN
    first = WIDTH / 2 - min(plot.width_of(result), max_width) - _LEGEND_LINE_LENGTH - 2 * MARGIN
    for left, text, ink, draw_line in (
        (first, result, YELLOW, plot.line),
        (WIDTH / 2 + MARGIN, expected, BLUE, plot.dashed_line),
    ):
        draw_line([(left, _LEGEND), (left + _LEGEND_LINE_LENGTH, _LEGEND)], ink, _LINE_WIDTH)
        plot.label((left + _LEGEND_LINE_LENGTH + MARGIN, _LEGEND), text, "lm", max_width=max_width)


def _short(amount: float) -> Text:
    """Write chips with their sign, in few enough digits for an axis or a legend."""
    if abs(amount) >= 1e9:
        return msg_in("billions", "{number}bn", number=figure(amount / 1e9, "+,.4g"))
    if abs(amount) >= 1e6:
        return msg_in("millions", "{number}m", number=figure(amount / 1e6, "+,.4g"))
    if abs(amount) < 0.005:
        return "0"
    return figure(amount, "+,.0f") if abs(amount) >= 100 else figure(round(amount, 2), "+g")
