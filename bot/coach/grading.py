"""Judging decisions: what a player knew, what each move was worth, and what theirs cost.

The functions that need numpy import it themselves. They run in a worker process, and the bot's
own process stays small.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.cards import Card
from bot.coach.counting import Play, index_play, running_count, true_count
from bot.coach.position import NO_CARDS, VALUES, Counts, Position, insurance_value, row_of
from bot.engine import Box, Move, Round, Rules, events
from bot.engine.events import Forced
from bot.engine.hands import INSURANCE_MOVES, least_value, price
from bot.engine.money import MAX_BALANCE
from bot.engine.round import legal_moves
from bot.engine.shoe import CARDS, Shoe, discards
from bot.engine.transcript import Line, replay_round

_TIE = 1e-9  # of a bet: closer than this, two moves are equally good
_TOO_FEW_CARDS = 10  # with no more unseen, a split's value can be out by half a bet


class Situation(NamedTuple):
    """A decision as its player saw it. Nothing here tells the hole card from the shoe."""

    cards: tuple[Card, ...]
    upcard: Card
    bet: int
    position: Position

    @property
    def true_count(self) -> int:
        return true_count(running_count(self.position.unseen), sum(self.position.unseen))

    @property
    def is_inexact(self) -> bool:
        """Say whether the values are too inexact to grade a player by."""
        return Move.SPLIT in self.position.moves and sum(self.position.unseen) <= _TOO_FEW_CARDS


class Ranking(dict[Move, float]):
    """The value of each move, best first. Equal moves stay in the order that they were given."""

    @staticmethod
    def of(values: Mapping[str, float]) -> "Ranking":
        return Ranking({Move(m): values[m] for m in sorted(values, key=lambda m: -values[m])})

    @property
    def best(self) -> Move:
        return next(iter(self))


class Advice(NamedTuple):
    """The expected gain of each move that the player can pay for, best first.

    Gains are in hundredths of a chip, for the cards really left. `chart` is basic strategy's move
    among these, and `unaffordable` the one that it would make if the player had the chips.
    """

    situation: Situation
    values: Ranking
    chart: Move
    unaffordable: Move | None = None

    def gain(self, move: Move) -> float:
        """Return how much more a move is worth than the chart's."""
        gained = self.values[move] - self.values[self.chart]
        return gained if abs(gained) > _TIE * self.situation.bet else 0.0

    def cost(self, move: Move) -> float:
        """Return what a mistake loses. A move that is as good as the chart's is no mistake."""
        return max(0.0, -self.gain(move))


class Graded(NamedTuple):
    """`play` is the index play that makes the move right, where nothing else does."""

    advice: Advice
    move: Move
    hinted: bool = False
    forced: Forced | None = None
    play: Play | None = None

    @property
    def counts(self) -> bool:
        """Say whether this move counts towards the player's accuracy."""
        if self.hinted or self.forced or self.advice.situation.is_inexact:
            return False
        return len(self.advice.values) > 1

    @property
    def cost(self) -> float:
        """Return what the player's mistake lost. A move that the table made is never theirs."""
        return 0.0 if self.forced else self.lost

    @property
    def lost(self) -> float:
        """Return what the move lost on average, whoever made it."""
        return 0.0 if self.play or self.advice.situation.is_inexact else self.advice.cost(self.move)


class Mistake(NamedTuple):
    """A mistake as facts. They are stored, so their meanings never change. An ace is 1."""

    move: Move
    hand: str  # hard, soft, pair or insurance
    total: int  # one card's value for a pair, and 0 for insurance
    upcard: int
    best: Move

    @classmethod
    def made(cls, move: Move, seen: Situation, best: Move) -> "Mistake":
        position = seen.position
        if move in INSURANCE_MOVES:
            return cls(move, "insurance", 0, position.upcard, best)
        hand, total = row_of(position.hand, Move.SPLIT in position.moves)
        return cls(move, hand, total, position.upcard, best)


class RoundGrade(NamedTuple):
    """`edge_cost` is what best play would have lost on these bets, on average."""

    decisions: list[Graded]
    edge_cost: float
    ending: Round | None  # None if its log is lost


def situation(round_: Round, box: Box, missed: int = 0) -> Situation:
    """Describe a seat's decision. The last `missed` cards were not on the player's screen yet."""
    hidden = [round_.hole] if round_.hole else []
    hidden += round_.drawn[len(round_.drawn) - missed :]
    unseen = tuple(map(sum, zip(by_value(round_.shoe), by_value(Shoe.of(hidden)), strict=True)))
    gone = NO_CARDS
    if not round_.refilled:
        gone = by_value(discards(round_.rules.decks, round_.shoe, round_.drawn))
    cards, upcard = box.hands[box.active or 0].cards, round_.dealer[0]
    position = Position(
        round_.rules,
        tuple(map(least_value, cards)),
        least_value(upcard),
        unseen,
        frozenset(legal_moves(round_, box)),
        len(box.hands),
        gone,
    )
    return Situation(tuple(cards), upcard, box.bet.main, position)


def advise(seen: Situation, funds: int = MAX_BALANCE) -> Advice:
    """Value the moves that `funds` can pay for, and find the chart's among them."""
    from bot.coach.odds import move_values
    from bot.coach.strategy import chart_move

    position = seen.position
    if Move.INSURE in position.moves:
        gain = insurance_value(position.unseen, position.discards) / 2
        per_bet = {Move.DECLINE.value: 0.0, Move.INSURE.value: gain}
    else:
        per_bet = move_values(position)
    ranked = Ranking.of(per_bet)
    values = Ranking({m: ranked[m] * seen.bet for m in ranked if price(m, seen.bet) <= funds})
    if Move.INSURE in position.moves:
        return Advice(seen, values, Move.DECLINE)
    chart, with_chips = (
        chart_move(position.rules, position.hand, position.upcard, moves)
        for moves in (values, ranked)
    )
    return Advice(seen, values, chart, None if with_chips in values else with_chips)


def judge(advice: Advice, move: Move, plays: Iterable[Play] | None = None) -> Graded:
    """Apply the one test of a right move, which is one that costs nothing.

    It is the chart's, or worth at least as much for the cards left, or the index play at this true
    count. The `plays` against the upcard are derived if they are needed and not given.
    """
    if not advice.cost(move):
        return Graded(advice, move)
    seen, position = advice.situation, advice.situation.position
    if plays is None:
        from bot.coach.indices import plays_against

        plays = plays_against(position.rules, position.upcard)
    called_for, play = index_play(
        plays, position.hand, advice.values, advice.chart, seen.true_count
    )
    return Graded(advice, move, play=play if move is called_for else None)


def review(lines: Sequence[Line], player: int, spare: int = MAX_BALANCE) -> list[Graded]:
    """Grade each of a player's decisions in a finished round.

    A move records whether the player could pay for a dearer one, except in the oldest logs. For
    those it is worked out from `spare`: what the wallet held after their last move, before payout.
    """
    moves = [line.event for line in lines if isinstance(line.event, events.Moved)]
    funds = spare + sum(move.stake for move in moves if move.player == player)
    graded, hinted = [], False
    for event, before, _ in replay_round(lines):
        if isinstance(event, events.Hinted) and event.player == player:
            hinted = True
        elif isinstance(event, events.Moved) and event.player == player and before:
            box = before.box(player)
            assert box
            affordable = {True: MAX_BALANCE, False: 0, None: funds}[event.could_pay]
            advice = advise(situation(before, box, event.missed), affordable)
            judged = judge(advice, event.move, () if event.forced else None)
            graded.append(judged._replace(hinted=hinted, forced=event.forced))
            funds, hinted = funds - event.stake, False
    return graded


def grade(rounds: Iterable[tuple[Sequence[Line], int]], player: int) -> list[RoundGrade]:
    """Grade a player's rounds, each given with its spare chips.

    One that has no events, because its log is lost, costs nothing.
    """
    from bot.coach.edge import side_bet_edge

    grades = []
    for lines, spare in rounds:
        cost, round_ = 0.0, None
        for _, before, round_ in replay_round(lines):
            if before is None and (box := round_.box(player)):
                cost = box.bet.main * fresh_edge(round_.rules)
                for key, stake in box.bet.sides.items():
                    cost += stake * side_bet_edge(key, round_.rules.decks)
        grades.append(RoundGrade(review(lines, player, spare), cost, round_))
    return grades


def fresh_edge(rules: Rules) -> float:
    from bot.coach.edge import house_edge

    return house_edge(rules)


def by_value(shoe: Shoe) -> Counts:
    """Count a shoe's cards by value, ace to ten."""
    held = list(zip(map(least_value, CARDS), shoe.counts, strict=True))
    return tuple(sum(count for card, count in held if card == value) for value in VALUES)
