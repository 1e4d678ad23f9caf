"""Pictures that a worker process draws. The libraries load there, on first use."""

import io
from collections.abc import Sequence

from bot.engine.rules import Rules

_PAPER, _INK, _GRID, _RESULT, _EXPECTED = "#1e1f22", "#dbdee1", "#3a3c42", "#f1c40f", "#5dade2"


def strategy_and_edge(rules: Rules) -> tuple[bytes, float]:
    from bot.coach.edge import house_edge
    from bot.ui.strategy_chart import strategy_png

    return strategy_png(rules), house_edge(rules)


def result_png(points: Sequence[tuple[int, float, float | None]]) -> bytes:
    """Draw a player's result by round, beside what the same play was expected to bring."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(6.4, 3.4), dpi=140, facecolor=_PAPER, layout="constrained")
    axes = figure.add_subplot(facecolor=_PAPER)
    graded = [(n, expected) for n, _, expected in points if expected is not None]
    axes.axhline(0, color=_INK, linewidth=0.6)
    axes.plot(
        [p[0] for p in points], [p[1] for p in points], color=_RESULT, linewidth=2, label="Result"
    )
    axes.plot(
        *zip(*graded, strict=True),
        color=_EXPECTED,
        linewidth=2,
        linestyle="--",
        label="Expected from the same play",
    )
    axes.set_xlabel("Rounds", color=_INK, fontsize=12)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(colors=_INK, labelsize=12, length=0)
    axes.grid(color=_GRID, linewidth=0.6)
    axes.margins(x=0)
    for spine in axes.spines.values():
        spine.set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False, labelcolor=_INK, fontsize=12)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
