"""A running tournament's scores in memory, so that a press can show a place without a query."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable

from cogs.tournaments.queries.schedule import Tournament
from cogs.tournaments.queries.standings import Entrant, score


class Ranking:
    def __init__(self, tournament: Tournament, entrants: Iterable[Entrant]) -> None:
        self.tournament = tournament
        self._by_stack = {e.stack: score(tournament, e.chips, e.played) for e in entrants}
        self._sorted = sorted(self._by_stack.values())

    def __len__(self) -> int:
        return len(self._sorted)

    def __contains__(self, stack: int) -> bool:
        return stack in self._by_stack

    def put(self, stack: int, chips: int, played: int) -> int:
        """Note how a stack stands now, and return its place."""
        old, new = self._by_stack.get(stack), score(self.tournament, chips, played)
        if old != new:
            if old:
                del self._sorted[bisect_left(self._sorted, old)]
            insort(self._sorted, new)
            self._by_stack[stack] = new
        return len(self._sorted) - bisect_right(self._sorted, new) + 1
