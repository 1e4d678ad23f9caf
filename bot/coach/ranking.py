"""Moves in the order of what they are worth."""

from collections.abc import Mapping

from bot.engine import Move


class Ranking(dict[Move, float]):
    """The value of each move, best first. Equal moves stay in the order that they were given."""

    @staticmethod
    def of(values: Mapping[str, float]) -> "Ranking":
        return Ranking({Move(m): values[m] for m in sorted(values, key=lambda m: -values[m])})

    @property
    def best(self) -> Move:
        return next(iter(self))
