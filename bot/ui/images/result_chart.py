"""A player's result by round, beside what the same play was expected to bring."""

from collections.abc import Sequence
from itertools import pairwise

from bot.ui.images.plot import (
    BLUE,
    GRID,
    HEIGHT,
    INK,
    MARGIN,
    WIDTH,
    YELLOW,
    Axes,
    Point,
    Sheet,
    ticks,
)
from bot.words import Language, Text, figure, msg, msg_in

_LUCKY, _UNLUCKY = "#224a36", "#502a28"
_TOP, _BOTTOM, _LEGEND = 60, HEIGHT - 72, 30
_SAMPLE, _THICK = 48, 4  # the length of a line in the legend, and the width of a line


def draw(points: Sequence[tuple[int, float, float | None]], say: Language) -> bytes:
    """Draw both lines. The gap between them is luck, and is shaded as far as rounds are graded."""
    results = [(n, got) for n, got, _ in points]
    graded = [(n, got, due) for n, got, due in points if due is not None]
    expected = [(n, due) for n, _, due in graded]
    sheet = Sheet(text_size=23)
    axes = _draw_axes(sheet, results + expected, say)
    gaps = [(axes.pixel(n, got), axes.pixel(n, due)) for n, got, due in graded]
    for (got, due), (next_got, next_due) in pairwise(gaps):
        _shade(sheet, got, due, next_got, next_due)
    sheet.line([axes.pixel(0, 0), axes.pixel(axes.last, 0)], INK)
    sheet.line([axes.pixel(*point) for point in results], YELLOW, _THICK)
    sheet.dashed_line([axes.pixel(*point) for point in expected], BLUE, _THICK)
    sheet.dot(axes.pixel(*results[-1]), YELLOW)
    sheet.dot(axes.pixel(*expected[-1]), BLUE)
    _draw_legend(
        sheet,
        say(msg("Result: {amount}", amount=_short(results[-1][1]))),
        say(msg("Without luck: {amount}", amount=_short(expected[-1][1]))),
    )
    return sheet.png()


def _draw_axes(sheet: Sheet, points: Sequence[Point], say: Language) -> Axes:
    rounds, amounts = zip(*points, strict=True)
    spare = (max(amounts) - min(amounts)) / 20
    # At least a chip each way, or one push would be drawn in hundredths.
    low, high = min(min(amounts) - spare, -1), max(max(amounts) + spare, 1)
    labels = {level: say(_short(level)) for level in ticks(low, high, 8, least_step=0.5)}
    left = max(map(sheet.width_of, labels.values())) + 2 * MARGIN
    axes = Axes(left, _TOP, _BOTTOM, max(*rounds, 1), low, high)
    axes.draw_levels(sheet, labels)
    for n in ticks(0, axes.last, 5, least_step=1):
        x, _ = axes.pixel(n, 0)
        sheet.line([(x, _TOP), (x, _BOTTOM)], GRID)
        sheet.write_centred((x, _BOTTOM + 22), say(figure(n, ",.0f")), room=WIDTH / 8)
    caption = say(msg("Rounds (green is good luck, red is bad)"))
    sheet.write_centred(((left + WIDTH) / 2, HEIGHT - 20), caption, room=WIDTH - left)
    return axes


def _shade(sheet: Sheet, got: Point, due: Point, next_got: Point, next_due: Point) -> None:
    """Fill the gap between two rounds. Pixels count downwards, so good luck is a smaller y."""
    luck, next_luck = due[1] - got[1], next_due[1] - next_got[1]
    if luck * next_luck >= 0:
        sheet.fill([got, next_got, next_due, due], _LUCKY if luck + next_luck > 0 else _UNLUCKY)
        return
    part = luck / (luck - next_luck)
    crossing = got[0] + part * (next_got[0] - got[0]), got[1] + part * (next_got[1] - got[1])
    sheet.fill([got, crossing, due], _LUCKY if luck > 0 else _UNLUCKY)
    sheet.fill([next_got, crossing, next_due], _LUCKY if next_luck > 0 else _UNLUCKY)


def _draw_legend(sheet: Sheet, result: str, expected: str) -> None:
    room = WIDTH / 2 - _SAMPLE - 3 * MARGIN
    first = WIDTH / 2 - min(sheet.width_of(result), room) - _SAMPLE - 2 * MARGIN
    for left, text, ink, draw_line in (
        (first, result, YELLOW, sheet.line),
        (WIDTH / 2 + MARGIN, expected, BLUE, sheet.dashed_line),
    ):
        draw_line([(left, _LEGEND), (left + _SAMPLE, _LEGEND)], ink, _THICK)
        sheet.write((left + _SAMPLE + MARGIN, _LEGEND), text, "lm", room=room)


def _short(amount: float) -> Text:
    """Write chips with their sign, in few enough digits for an axis or a legend."""
    if abs(amount) >= 1e9:
        return msg_in("billions", "{number}bn", number=figure(amount / 1e9, "+,.4g"))
    if abs(amount) >= 1e6:
        return msg_in("millions", "{number}m", number=figure(amount / 1e6, "+,.4g"))
    if abs(amount) < 0.005:
        return "0"
    return figure(amount, "+,.0f") if abs(amount) >= 100 else figure(round(amount, 2), "+g")
