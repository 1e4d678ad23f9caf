"""A server's last month of play. A worker process draws it."""

import io
from collections.abc import Sequence

from bot.ui.images.charts import EXPECTED, GRID, INK, PAPER, RESULT
from bot.words import Language, figure, msg, plural


def activity_png(days: Sequence[tuple[int, int]], say: Language) -> bytes:
    """Draw each day's players above its rounds. They differ too much in size to share an axis."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    sheet = Figure(figsize=(6.4, 3.2), dpi=140, facecolor=PAPER, layout="constrained")
    players, rounds = zip(*days, strict=True)
    panels = sheet.subplots(2, sharex=True, subplot_kw={"facecolor": PAPER})
    for axes, counts, title, colour in (
        (panels[0], players, msg("Players each day"), EXPECTED),
        (panels[1], rounds, msg("Rounds each day"), RESULT),
    ):
        axes.bar(range(len(days)), counts, color=colour)
        axes.set_title(say(title), loc="left", color=colour, fontsize=17)
        axes.yaxis.set_major_locator(MaxNLocator(2, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(lambda value, _: say(figure(value, ",.0f")))
        axes.tick_params(colors=INK, labelsize=16, length=0, pad=6)
        axes.grid(axis="y", color=GRID, linewidth=0.6)
        axes.set_axisbelow(True)
        axes.margins(x=0.01)
        axes.spines[:].set_visible(False)
    weeks = range(len(days) - 1, -1, -7)
    ago = [plural("{count} wk ago", "{count} wk ago", n) for n in range(1, len(weeks))]
    panels[1].set_xticks(weeks, [say(label) for label in (msg("Today"), *ago)])
    picture = io.BytesIO()
    sheet.savefig(picture, format="png")
    return picture.getvalue()
