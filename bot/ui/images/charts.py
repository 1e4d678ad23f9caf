"""Jobs for a worker process that draw a picture. The libraries load there, on first use."""

from collections.abc import Sequence

from bot.engine.rules import Rules
from bot.words import Language


def strategy_png(rules: Rules, say: Language) -> bytes:
    from bot.ui.images import strategy_chart

    return strategy_chart.strategy_png(rules, say)


def result_png(points: Sequence[tuple[int, float, float | None]], say: Language) -> bytes:
    from bot.ui.images import result_chart

    return result_chart.draw(points, say)


def activity_png(days: Sequence[tuple[int, int]], say: Language) -> bytes:
    from bot.ui.images import activity_chart

    return activity_chart.draw(days, say)
