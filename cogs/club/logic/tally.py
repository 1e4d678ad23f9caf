"""One player's points and achievements, as a transaction works on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cogs.club.logic.achievements import ACHIEVEMENTS, Facts
from cogs.club.logic.points import Earned, Source, award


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
        before = self.earned.get((day, Source.TABLE), Earned(day))
        self.earned[day, Source.TABLE] = award(Source.TABLE, before, were_right)
        for is_right in were_right:
            self.run = self.run + 1 if is_right else 0
            self.best_run = max(self.best_run, self.run)

    def recount(self, source: Source, slot: int, day: int, successes: Sequence[bool]) -> None:
        """Count all that a slot has had so far. Given them again, it adds only the new."""
        before = self.earned.get((slot, source), Earned(day))
        self.earned[slot, source] = award(source, before, successes[before.chances :])

    def achieve(self, day: int, facts: Facts) -> None:
        for number, one in ACHIEVEMENTS.items():
            if facts.get(one.fact, 0) >= max(one.least, 1):
                before = self.achievements.setdefault(number, day)
                if not one.least:
                    self.achievements[number] = max(before, day)
