"""Jobs for a worker process that draw a picture. The libraries load there, on first use."""

from collections.abc import Sequence

from bot.engine.rules import Rules
from bot.words import Language


def strategy_and_edge(rules: Rules, say: Language) -> tuple[bytes, float]:
    from bot.coach.edge import house_edge
    from bot.ui.images.strategy_chart import strategy_png

    return strategy_png(rules, say), house_edge(rules)


def result_png(points: Sequence[tuple[int, float, float | None]], say: Language) -> bytes:
    from bot.ui.images import result_chart

    return result_chart.draw(points, say)


def activity_png(days: Sequence[tuple[int, int]], say: Language) -> bytes:
    from bot.ui.images import activity_chart

    return activity_chart.draw(days, say)
