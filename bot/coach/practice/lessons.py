"""All that the trainer needs to know of one set of rules, worked out once for everyone."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.coach.counting import Play, Rounds
from bot.coach.grading import Advice, Ranking, Situation, advise, fresh_edge, judge
from bot.coach.position import Position, full_shoe, open_moves, row_of, without
from bot.engine import Move, Rules
from bot.engine.hands import INSURANCE_MOVES
from bot.engine.shoe import CARDS

CLEAR = 0.02  # of a bet: a mistake that costs less does not make a cell worth asking often
# Hard totals up to the first always hit, and from the second on they stand. Each end is one row.
LOWEST_HARD, HIGHEST_HARD = 7, 18
RAISES = 2, 4, 8, 12  # units to bet from the first count that favours the player. Before it, 1
_PLAYS_TAUGHT = 22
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
    def of(kind: str, row: int, upcard: int) -> "Spot":
        if kind == Kind.HARD:
            row = min(max(row, LOWEST_HARD), HIGHEST_HARD)
        return Spot(Kind(kind), row, upcard)


INSURANCE = Spot(Kind.INSURANCE, 0, 1)
# Rows that are dealt often and that hardly anyone gets wrong. They are asked less.
_OBVIOUS = {(Kind.HARD, LOWEST_HARD), (Kind.HARD, HIGHEST_HARD), (Kind.SOFT, 20), (Kind.PAIR, 10)}


class Hand(NamedTuple):
    """A hand off the top of a shoe, with each move's value per bet.

    `right` has the moves that Review would accept, each with its index play if it needs one.
    """

    cards: tuple[int, ...]
    upcard: int
    values: Ranking
    chart: Move
    right: Mapping[Move, Play | None]
    true_count: int


class Lesson(NamedTuple):
    """`weight` grows with how often the cell is dealt and with what a wrong move costs there."""

    move: Move
    hands: tuple[Hand, ...]
    weight: int


class Course(NamedTuple):
    rules: Rules
    house_edge: float
    lessons: Mapping[Spot, Lesson]
    plays: tuple[Play, ...]  # every index play
    taught: Mapping[Play, Hand]  # the most valuable ones, each with a hand to ask it by
    edges: Mapping[int, float]  # the player's edge at each true count, in a shoe dealt deep
    rounds: Mapping[int, Rounds]  # with the cut card where these rules have it

    @property
    def bets(self) -> tuple[int, ...]:
        """Return the units to bet at true counts of up to 0, then +1, +2 and so on."""
        first = min((n for n, edge in self.edges.items() if n > 0 and edge > 0), default=1)
        return (1,) * first + RAISES

    @property
    def insurance(self) -> Play:
        return next(play for play in self.plays if play.move is Move.INSURE)

    def edge_at(self, count: int) -> float:
        return self.edges[min(self.edges, key=lambda known: abs(known - count))]


def prepare(rules: Rules, upcard: int) -> None:
    """Do a tenth of a course's work, which the worker then remembers. It needs numpy."""
    from bot.coach.indices import plays_against

    plays_against(rules, upcard)


def course(rules: Rules) -> Course:
    """Work out a course. It needs numpy, and new rules take two or three seconds."""
    from bot.coach.indices import by_worth, rounds_by_count

    plays = by_worth(rules)
    taught = {play: _to_ask(rules, play) for play in plays[:_PLAYS_TAUGHT]}
    deep = rounds_by_count(replace(rules, penetration=75), list(taught))
    edges = {count: at.mean for count, at in deep.items()}
    rounds = deep if rules.penetration == 75 else rounds_by_count(rules, list(taught))
    return Course(rules, fresh_edge(rules), _lessons(rules), tuple(plays), taught, edges, rounds)


def fresh_hand(rules: Rules, cards: tuple[int, ...], upcard: int, moves: Collection[str]) -> Hand:
    """Judge each of these moves, with the rest of a fresh shoe unseen. It needs numpy."""
    return _judged(advise(_off_the_top(rules, cards, upcard, moves)))


def _lessons(rules: Rules) -> dict[Spot, Lesson]:
    from bot.coach.openings import best_openings
    from bot.coach.strategy import chart_move

    dealt: defaultdict[Spot, list[tuple[float, Hand]]] = defaultdict(list)
    for cards, upcard, chance, no_natural, before_peek in best_openings(rules):
        kind, row = row_of(cards, "split" in before_peek)
        if before_peek and (kind, row) != ("soft", 12):
            # A player decides after the peek, so values count only the deals that get that far.
            share = no_natural if rules.peek else 1.0
            values = Ranking.of({m: (v + 1 - share) / share for m, v in before_peek.items()})
            seen = _off_the_top(rules, cards, upcard, values)
            advice = Advice(seen, values, chart_move(rules, cards, upcard, values))
            dealt[Spot.of(kind, row, upcard)].append((chance, _judged(advice)))
    for cards in (10, 10), (9, 10), (6, 10), (5, 6):  # an ace is up in one deal of 13
        dealt[INSURANCE].append((1 / 13 / 4, fresh_hand(rules, cards, 1, INSURANCE_MOVES)))
    return {
        spot: Lesson(hands[0][1].chart, tuple(hand for _, hand in hands), _weight(spot, hands))
        for spot, hands in sorted(dealt.items())
    }


def _off_the_top(
    rules: Rules, cards: tuple[int, ...], upcard: int, moves: Collection[str]
) -> Situation:
    # A hand from a table with more decks may hold more of one card than this shoe has.
    unseen = tuple(max(count, 0) for count in without(full_shoe(rules.decks), *cards, upcard))
    position = Position(rules, cards, upcard, unseen, frozenset(moves))
    return Situation(tuple(CARDS[card - 1] for card in cards), CARDS[upcard - 1], 1, position)


def _judged(advice: Advice) -> Hand:
    graded = [judge(advice, move) for move in advice.values]
    right = {each.move: each.play for each in graded if not each.cost}
    seen, position = advice.situation, advice.situation.position
    return Hand(position.hand, position.upcard, advice.values, advice.chart, right, seen.true_count)


def _to_ask(rules: Rules, play: Play) -> Hand:
    """Return a hand for which this play decides."""
    if play.kind == Kind.INSURANCE:
        return fresh_hand(rules, (9, 10), 1, INSURANCE_MOVES)
    high = min(play.row - 2, 10)
    by_kind = {"pair": (play.row, play.row), "soft": (1, play.row - 11)}
    cards: tuple[int, ...] = by_kind.get(play.kind, (play.row - high, high))
    if play.move is Move.STAND and play.kind == Kind.HARD and play.row >= 14:
        cards = 2, play.row - 12, 10  # two cards might surrender instead
    return fresh_hand(rules, cards, play.upcard, open_moves(rules, cards))


def _weight(spot: Spot, hands: list[tuple[float, Hand]]) -> int:
    """Square roots keep the rare cells, and those where little is lost, from never coming up."""
    lost = 0.0
    for chance, hand in hands:
        costs = (hand.values[hand.values.best] - value for value in hand.values.values())
        lost += chance * min(_MOST_COST, *(cost if cost >= CLEAR else 1 for cost in costs))
    return 1 + int(lost**0.5 * (2_500 if (spot.kind, spot.row) in _OBVIOUS else 10_000))
