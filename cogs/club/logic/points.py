"""What earns points, and a player's tally. benchmarks/month.py shows whom these values favour."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from cogs.club.logic.achievements import ACHIEVEMENTS, Facts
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


def beaten(player: int, matches: Iterable[Match]) -> set[int]:
    """Return whom a player finished ahead of, in those matches that they stayed in."""
    return {
        other.player
        for match in matches
        for mine in match.finishers
        for other in match.finishers
        if mine.player == player and mine.played_on and mine.place < other.place
    }


@dataclass
class Tally:
    """The numbers are the columns of `profiles`. `earned` is by slot, as in the table `points`."""

    counted: int = 0
    run: int = 0
    best_run: int = 0
    puzzle_run: int = 0
    unnamed: int = 0
    earned: dict[tuple[int, Source], Earned] = field(default_factory=dict)
    achievements: dict[int, int] = field(default_factory=dict)  # the day of each

    def add_decisions(self, day: int, were_right: Sequence[bool]) -> None:
        self._award(Source.TABLE, day, day, were_right)
        for is_right in were_right:
            self.run = self.run + 1 if is_right else 0
            self.best_run = max(self.best_run, self.run)

    def recount(self, source: Source, slot: int, day: int, successes: Sequence[bool]) -> None:
        """Count all that a slot has had so far. Given them again, it adds only the new."""
        had = self.earned.get((slot, source), Earned(day)).chances
        self._award(source, slot, day, successes[had:])

    def _award(self, source: Source, slot: int, day: int, successes: Sequence[bool]) -> None:
        """Add chances, each taken or missed, as far as the day has any left."""
        day, chances, points = self.earned.get((slot, source), Earned(day))
        each, most = RATES[source]
        counted = successes[: max(most - chances, 0)]
        self.earned[slot, source] = Earned(
            day, chances + len(counted), points + each * sum(counted)
        )

    def achieve(self, day: int, facts: Facts) -> None:
        for number, one in ACHIEVEMENTS.items():
            if facts.get(one.fact, 0) >= max(one.least, 1):
                before = self.achievements.setdefault(number, day)
                if not one.least:
                    self.achievements[number] = max(before, day)
