"""A seeded month in a server of 40, to see whom the points favour.

    python -m benchmarks.month [RUNS]

The points are the bot's own code, but the people are a model: each has days on which they turn up,
minutes at a table, and a chance of getting a decision right. No cards are dealt, since neither a
bet nor its outcome earns a point. So the martingale bettor never goes broke, which flatters them.
"""

import sys
from collections import Counter
from collections.abc import Collection
from random import Random
from typing import NamedTuple

from cogs.club.logic.points import RATES, Source, Tally, beaten
from cogs.matches import Match, Seat

DAYS, MEMBERS, SECOND_ACCOUNTS = range(30), 40, 20
DECISIONS_A_MINUTE = 4
TOURNAMENT_DAYS = (5, 12, 19, 26)


class Habit(NamedTuple):
    days: Collection[int]
    minutes: int  # at a table, on each of those days
    accuracy: float
    sociable: float = 0.5  # the chance of the puzzle, of a match and of a tournament, on such a day
    stages: int = 0  # of the course, passed as early as they can be
    second_accounts: int = 0  # that they beat in matches every day


WATCHED = {
    "chart player, 10 minutes a day": Habit(DAYS, 10, 1.0),
    "85% martingale, 10 minutes a day": Habit(DAYS, 10, 0.85),
    "chart player, 1 hour a day": Habit(DAYS, 60, 1.0),
    "85% martingale, 1 hour a day": Habit(DAYS, 60, 0.85),
    "85%, only 10 minutes a day at a table": Habit(DAYS, 10, 0.85, sociable=0),
    "perfect ten-hour weekend, with all else": Habit((5, 6), 300, 1.0, sociable=1, stages=6),
    "beats 20 second accounts daily": Habit((), 0, 0, second_accounts=SECOND_ACCOUNTS),
}


def ordinary(random: Random) -> Habit:
    """Most members come now and then, and a few on most days."""
    keenness = random.betavariate(1, 2.5)
    days = [day for day in DAYS if random.random() < keenness]
    accuracy, stages = random.uniform(0.75, 0.98), random.choice([0, 0, 1, 3])
    return Habit(days, random.randint(2, 20), accuracy, random.random(), stages)


def match(*best_first: int) -> Match:
    seats = [Seat(p, place=at) for at, p in enumerate(best_first, start=1)]
    return Match(0, 0, 0, 5, 0, 0, seats=tuple(seats))


def month(habits: list[Habit], random: Random) -> list[int]:
    """Return each member's points."""
    tallies = [Tally() for _ in habits]

    def tries(habit: Habit, count: int) -> list[bool]:
        return [random.random() < habit.accuracy for _ in range(count)]

    def joining(day: int) -> list[int]:
        """Return who joins in, in the order of a finish, which is taken to be all luck."""
        some = [n for n, h in enumerate(habits) if day in h.days and random.random() < h.sociable]
        return random.sample(some, len(some))

    for day in DAYS:
        rivals = joining(day)
        matches = [match(*rivals[at : at + 3]) for at in range(0, len(rivals), 3)]
        for n, (habit, tally) in enumerate(zip(habits, tallies, strict=True)):
            if day in habit.days:
                tally.add_decisions(day, tries(habit, habit.minutes * DECISIONS_A_MINUTE))
                stages_left = habit.stages - RATES[Source.COURSE].chances * [*habit.days].index(day)
                tally.recount(Source.COURSE, day, day, [True] * stages_left)
            fixed = [match(n, MEMBERS + other) for other in range(habit.second_accounts)]
            tally.recount(Source.MATCH, day, day, [True] * len(beaten(n, matches + fixed)))
        for n in joining(day):  # the puzzle's hands are harder than a table's
            hard = habits[n]._replace(accuracy=habits[n].accuracy * 0.75)
            tallies[n].recount(Source.PUZZLE, day, day, tries(hard, 5))
        for behind, n in enumerate(joining(day) if day in TOURNAMENT_DAYS else ()):
            chances = RATES[Source.TOURNAMENT].chances - behind
            tallies[n].recount(Source.TOURNAMENT, day, day, [True] * chances)
    return [sum(earned.points for earned in tally.earned.values()) for tally in tallies]


def claims(runs: int, totals: Counter[str] | None = None) -> Counter[str]:
    """Return in how many runs each claim held. `totals` gets each watched member's points."""
    held = Counter[str]()
    for seed in range(runs):
        random = Random(seed)
        others = [ordinary(random) for _ in range(MEMBERS - len(WATCHED))]
        points = month([*WATCHED.values(), *others], random)
        chart, bettor, long_chart, long_bettor, daily, weekend, cheat, *rest = points
        held["The chart outranks the martingale, at 10 minutes a day"] += chart > bettor
        held["The chart outranks the martingale, at 1 hour a day"] += long_chart > long_bettor
        held["Ten minutes a day beats a ten-hour weekend"] += daily > weekend
        # Against the ordinary members alone, or the watched ones would keep it out by themselves.
        held["Second accounts do not reach the top three"] += cheat < sorted(rest)[-3]
        if totals is not None:
            totals.update(dict(zip(WATCHED, points, strict=False)))
            totals["the third best of the other members"] += sorted(rest)[-3]
    return held


if __name__ == "__main__":
    runs, totals = int(sys.argv[1]) if sys.argv[1:] else 200, Counter[str]()
    for claim, count in claims(runs, totals).items():
        print(f"{claim:56}{count:4} of {runs}")
    for who, total in totals.most_common():
        print(f"{who:56}{total / runs:4.0f} points")
