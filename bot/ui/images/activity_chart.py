"""A server's last month of play."""

from collections.abc import Sequence

from bot.ui.images.plot import BLUE, HEIGHT, MARGIN, WIDTH, YELLOW, Axes, Sheet, ticks
from bot.words import Language, figure, msg, plural

_TITLE, _PANEL = 56, 200  # the height of a panel's title, and of the whole panel


def draw(days: Sequence[tuple[int, int]], say: Language) -> bytes:
    """Draw each day's players above its rounds. They differ too much in size to share an axis."""
    sheet = Sheet(text_size=30)
    players, rounds = zip(*days, strict=True)
    left = sheet.width_of(say(figure(max(*players, *rounds)))) + 2 * MARGIN
    for top, counts, title, ink in (
        (0, players, msg("Players each day"), BLUE),
        (_PANEL, rounds, msg("Rounds each day"), YELLOW),
    ):
        axes = Axes(left, top + _TITLE, top + _PANEL - 6, len(days), 0, max(*counts, 1))
        sheet.write((left, top + _TITLE / 2), say(title), "lm", ink, room=WIDTH - MARGIN - left)
        levels = ticks(0, axes.high, 3, least_step=1)
        axes.draw_levels(sheet, {level: say(figure(level, ",.0f")) for level in levels})
        for day, count in enumerate(counts):
            if count:
                corners = (day + 0.1, 0), (day + 0.1, count), (day + 0.9, count), (day + 0.9, 0)
                sheet.fill([axes.pixel(*corner) for corner in corners], ink)
    a_week = axes.pixel(7, 0)[0] - left
    for n, day in enumerate(range(len(days) - 1, -1, -7)):
        label = plural("{count} wk ago", "{count} wk ago", n) if n else msg("Today")
        x, _ = axes.pixel(day + 0.5, 0)
        sheet.write_centred((x, HEIGHT - 22), say(label), room=a_week * 0.8)
    return sheet.png()
