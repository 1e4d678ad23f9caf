"""What earns points. benchmarks/month.py shows how these values rank different kinds of player."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from cogs.matches import Match
from cogs.tournaments import TOP_PLACES


class Source(StrEnum):
    """These words are stored."""

    TABLE = "table"
    PUZZLE = "puzzle"
    MATCH = "match"
    COURSE = "course"
    TOURNAMENT = "tournament"


class Rate(NamedTuple):
    """Only a day's first `chances` count, so playing longer cannot make up for mistakes."""

    each: int
    chances: int

    @property
    def cap(self) -> int:
        return self.each * self.chances


RATES = {
    Source.TABLE: Rate(each=1, chances=20),  # a decision
    Source.PUZZLE: Rate(each=2, chances=5),  # a hand
    Source.MATCH: Rate(each=2, chances=3),  # an opponent beaten
    Source.COURSE: Rate(each=10, chances=2),  # a stage passed
    Source.TOURNAMENT: Rate(each=2, chances=TOP_PLACES),  # tenth place has one, and first ten
}


class Earned(NamedTuple):
    """What one source gave in one day."""

    day: int
    chances: int = 0
    points: int = 0


def award(source: Source, before: Earned, successes: Sequence[bool]) -> Earned:
    """Add chances, each taken or missed, as far as the day has any left."""
    each, most = RATES[source]
    counted = successes[: max(most - before.chances, 0)]
    return Earned(before.day, before.chances + len(counted), before.points + each * sum(counted))


def beaten(player: int, matches: Iterable[Match]) -> set[int]:
    """Return whom a player finished ahead of, in those matches that they stayed in."""
    return {
        other.player
        for match in matches
        for mine in match.finishers
        for other in match.finishers
        if mine.player == player and mine.played_on and mine.place < other.place
    }
