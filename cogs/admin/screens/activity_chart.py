"""A server's last month of play."""

from collections.abc import Sequence

from bot.ui.images.plot import BLUE, HEIGHT, MARGIN, WIDTH, YELLOW, Axes, Plot, ticks
from bot.words import Language, figure, msg, plural

_TITLE_HEIGHT, _PANEL_HEIGHT = 56, 200


def activity_png(days: Sequence[tuple[int, int]], say: Language) -> bytes:
    """Draw each day's players above its rounds. They differ too much in size to share an axis."""
    plot = Plot(text_size=35)
    players, rounds = zip(*days, strict=True)
    left = plot.width_of(say(figure(max(*players, *rounds)))) + 2 * MARGIN
    for top, counts, title, ink in (
        (0, players, msg("Players each day"), BLUE),
        (_PANEL_HEIGHT, rounds, msg("Rounds each day"), YELLOW),
    ):
        axes = Axes(
            left, top + _TITLE_HEIGHT, top + _PANEL_HEIGHT - 6, len(days), 0, max(*counts, 1)
        )
        plot.label((left, top + _TITLE_HEIGHT / 2), say(title), "lm", ink, WIDTH - MARGIN - left)
        levels = ticks(0, axes.high, 3, least_step=1)
        axes.draw_levels(plot, {level: say(figure(level, ",.0f")) for level in levels})
        for day, count in enumerate(counts):
            if count:
                corners = (day + 0.1, 0), (day + 0.1, count), (day + 0.9, count), (day + 0.9, 0)
                plot.polygon([axes.pixel(*corner) for corner in corners], ink)
    week_width = axes.pixel(7, 0)[0] - left
    for n, day in enumerate(range(len(days) - 1, -1, -7)):
        label = plural("{count} wk ago", "{count} wk ago", n) if n else msg("Today")
        x, _ = axes.pixel(day + 0.5, 0)
        share = 0.8 if n else 0.55  # the picture's edge pushes "Today" towards its neighbour
        plot.centred_label((x, HEIGHT - 22), say(label), max_width=week_width * share)
    return plot.png()
