"""The basic-strategy chart as questions: for each cell, its hands and their right answers."""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from bot.coach.position import row_of
from bot.engine import Move, Rules

CLEAR = 0.02  # of a bet: a move that is closer than this to the best is accepted too
# Hard totals up to the first always hit, and from the second on they stand. Each end is one row.
LOWEST_HARD, HIGHEST_HARD = 7, 18
_MOST_COST = 0.25  # of a bet: beyond this, a wrong move is so bad that few are tempted by it


class Kind(StrEnum):
    HARD = "hard"
    SOFT = "soft"
    PAIR = "pair"
    INSURANCE = "insurance"


class Spot(NamedTuple):
    """A cell of the chart. `row` is a total, or a pair's card. Cards are 1 (an ace) to 10."""

    kind: Kind
    row: int
    upcard: int

    @staticmethod
    def of(kind: Kind, row: int, upcard: int) -> "Spot":
        if kind is Kind.HARD:
            row = min(max(row, LOWEST_HARD), HIGHEST_HARD)
        return Spot(kind, row, upcard)


INSURANCE = Spot(Kind.INSURANCE, 0, 1)
# Rows that are dealt often and that hardly anyone gets wrong. They are asked less.
_OBVIOUS = {(Kind.HARD, LOWEST_HARD), (Kind.HARD, HIGHEST_HARD), (Kind.SOFT, 20), (Kind.PAIR, 10)}


class Lesson(NamedTuple):
    """The chart's `move`, and each two-card hand with all the moves that are accepted for it.

    `weight` grows with how often the cell is dealt and with what a wrong move costs there.
    """

    move: Move
    hands: Mapping[tuple[int, ...], frozenset[Move]]
    weight: int


class Course(NamedTuple):
    """All that the trainer needs to know of one set of rules."""

    lessons: Mapping[Spot, Lesson]
    house_edge: float


def course(rules: Rules) -> Course:
    """Work out the lessons for these rules. It needs numpy, and new rules take about a second."""
    from bot.coach.edge import house_edge
    from bot.coach.openings import Opening, best_openings
    from bot.coach.strategy import basic_strategy

    dealt: defaultdict[Spot, list[Opening]] = defaultdict(list)
    for opening in best_openings(rules):
        kind, row = row_of(opening.hand, "split" in opening.values)
        if opening.values and (kind, row) != ("soft", 12):
            dealt[Spot.of(Kind(kind), row, opening.upcard)].append(opening)

    chart, lessons = basic_strategy(rules), {}
    for spot, openings in sorted(dealt.items()):
        rows = {Kind.HARD: chart.hard, Kind.SOFT: chart.soft, Kind.PAIR: chart.pairs}[spot.kind]
        move = Move(rows[spot.row][spot.upcard - 1][0])
        hands: dict[tuple[int, ...], frozenset[Move]] = {}
        costs = []
        for opening in openings:
            # A player decides after the peek, so costs count only the deals that get that far.
            share = opening.no_natural if rules.peek else 1.0
            best = max(opening.values.values())
            lost = {Move(m): (best - value) / share for m, value in opening.values.items()}
            if lost[move] < CLEAR:  # or else these very cards are an exception to the chart
                hands[opening.hand] = frozenset(m for m in lost if lost[m] < CLEAR)
                costs.append(min((c for c in lost.values() if c >= CLEAR), default=0.0))
        chance = sum(opening.chance for opening in openings)
        lessons[spot] = Lesson(move, hands, _weight(spot, chance, sum(costs) / len(costs)))
    # An ace is up in one deal of 13, and insurance, at half a bet, loses about a 13th of itself.
    offered: dict[tuple[int, ...], frozenset[Move]]
    offered = dict.fromkeys([(10, 10), (9, 10), (6, 10), (5, 6)], frozenset({Move.DECLINE}))
    lessons[INSURANCE] = Lesson(Move.DECLINE, offered, _weight(INSURANCE, 1 / 13, 1 / 26))
    return Course(lessons, house_edge(rules))


def _weight(spot: Spot, chance: float, cost: float) -> int:
    """Square roots keep the rare cells, and those where little is lost, from never coming up."""
    obvious = (spot.kind, spot.row) in _OBVIOUS
    return 1 + int((chance * min(cost, _MOST_COST)) ** 0.5 * (2_500 if obvious else 10_000))
