"""Pictures that a worker process draws. The libraries load there, on first use."""

import io
from collections.abc import Sequence

from bot.engine.rules import Rules
from bot.words import Language, Text, figure, msg, msg_in

PAPER, INK, GRID, RESULT, EXPECTED = "#1e1f22", "#dbdee1", "#3a3c42", "#f1c40f", "#5dade2"
_LUCKY, _UNLUCKY = "#2ecc71", "#e74c3c"


def strategy_and_edge(rules: Rules, say: Language) -> tuple[bytes, float]:
    from bot.coach.edge import house_edge
    from bot.ui.images.strategy_chart import strategy_png

    return strategy_png(rules, say), house_edge(rules)


def result_png(points: Sequence[tuple[int, float, float | None]], say: Language) -> bytes:
    """Draw a player's result by round, beside what the same play was expected to bring.

    The gap between the two is luck, and is shaded.
    """
    from matplotlib.figure import Figure as Plot
    from matplotlib.ticker import MaxNLocator

    plot = Plot(figsize=(6.4, 3.2), dpi=140, facecolor=PAPER, layout="constrained")
    axes = plot.add_subplot(facecolor=PAPER)
    graded, got, expected = zip(*[p for p in points if p[2] is not None], strict=True)
    axes.axhline(0, color=INK, linewidth=0.6)
    results = [p[1] for p in points]
    result = msg("Result: {amount}", amount=_short(results[-1]))
    average = msg("Without luck: {amount}", amount=_short(expected[-1]))
    for rounds, values, name, colour, dashes in (
        ([p[0] for p in points], results, result, RESULT, "-"),
        (graded, expected, average, EXPECTED, "--"),
    ):
        axes.plot(rounds, values, dashes, color=colour, linewidth=2, label=say(name))
        axes.plot(rounds[-1], values[-1], "o", color=colour, clip_on=False)
    lucky = [real >= due for real, due in zip(got, expected, strict=True)]
    for where, colour in ((lucky, _LUCKY), ([not up for up in lucky], _UNLUCKY)):
        axes.fill_between(
            graded, got, expected, where, interpolate=True, color=colour, alpha=0.25, linewidth=0
        )
    axes.set_xlabel(say(msg("Rounds (green is good luck, red is bad)")), color=INK, fontsize=12)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda value, _: say(figure(value, ",.0f")))
    axes.yaxis.set_major_formatter(lambda value, _: say(_short(value)))
    axes.tick_params(colors=INK, labelsize=12, length=0, pad=6)
    axes.grid(color=GRID, linewidth=0.6)
    axes.set_axisbelow(True)
    axes.margins(x=0)
    low, high = axes.get_ylim()
    axes.set_ylim(min(low, -1), max(high, 1))  # or one push would be drawn in hundredths
    for spine in axes.spines.values():
        spine.set_visible(False)
    plot.legend(loc="outside upper center", ncols=2, frameon=False, labelcolor=INK, fontsize=12)
    picture = io.BytesIO()
    plot.savefig(picture, format="png")
    return picture.getvalue()


def _short(amount: float) -> Text:
    """Write chips with their sign, in few enough digits for an axis or a legend."""
    if abs(amount) >= 1e9:
        return msg_in("billions", "{number}bn", number=figure(amount / 1e9, "+,.4g"))
    if abs(amount) >= 1e6:
        return msg_in("millions", "{number}m", number=figure(amount / 1e6, "+,.4g"))
    if abs(amount) < 0.005:
        return "0"
    return figure(amount, "+,.0f") if abs(amount) >= 100 else figure(round(amount, 2), "+g")
