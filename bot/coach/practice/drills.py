"""Choosing the trainer's next hand, from what a player has shown that they know."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from bot.cards import Card
from bot.coach.position import open_moves
from bot.coach.practice.dice import Dice
from bot.coach.practice.lessons import INSURANCE, Course, Kind, Spot
from bot.engine import Move, Rules
from bot.engine.hands import INSURANCE_MOVES

KNOWN_AFTER = 2  # right answers in a row, which the screens call "twice"
_REVISIT_ONE_IN = 4  # this often, a drill asks a cell that was last answered wrongly


class Drill(IntEnum):
    """Buttons and the database hold these numbers."""

    CHART = 0
    HARD = 1
    SOFT = 2
    PAIRS = 3
    MISTAKES = 4
    COUNTING = 5


_KINDS = {Drill.HARD: Kind.HARD, Drill.SOFT: Kind.SOFT, Drill.PAIRS: Kind.PAIR}


class Level(IntEnum):
    NEW = 0
    MISSED = 1
    LEARNING = 2
    KNOWN = 3


# A cell at each level is asked this often, compared with the other levels.
_NEED = {Level.NEW: 10, Level.MISSED: 20, Level.LEARNING: 6, Level.KNOWN: 1}


class Memory(NamedTuple):
    """How a player has done on one cell. `run` is the right answers since the last mistake.

    `at_tables` is how many of their mistakes in real play this has taken into account.
    """

    run: int = 0
    missed: bool = False
    at_tables: int = 0

    @property
    def level(self) -> Level:
        if self.run:
            return Level.KNOWN if self.run >= KNOWN_AFTER else Level.LEARNING
        return Level.MISSED if self.missed else Level.NEW

    @property
    def is_mistake(self) -> bool:
        """Say whether the cell was missed, and has not been learned since."""
        return self.missed and self.run < KNOWN_AFTER

    def answered(self, right: bool) -> "Memory":
        return Memory(self.run + 1 if right else 0, self.missed or not right, self.at_tables)

    def played(self, mistakes: int) -> "Memory":
        """Mark the cell as missed if its mistakes at the tables have risen. A reset lowers them."""
        if mistakes > self.at_tables:
            return Memory(0, True, mistakes)
        return self._replace(at_tables=mistakes)


Memories = Mapping[Spot, Memory]  # of every cell in a course


class HandQuestion(NamedTuple):
    spot: Spot
    hand: tuple[int, ...]
    cards: tuple[Card, ...]
    upcard: Card
    moves: frozenset[Move]
    best: Move
    accepted: frozenset[Move]

    @property
    def code(self) -> int:
        """Return the number by which a button names the question. It tells only the cards."""
        return _code(self.spot, self.hand)


def spots_in(drill: Drill, memories: Memories) -> list[Spot]:
    if drill is Drill.MISTAKES:
        return [spot for spot, memory in memories.items() if memory.is_mistake]
    return [spot for spot in memories if spot.kind is _KINDS.get(drill, spot.kind)]


def choose_hand(
    course: Course, drill: Drill, memories: Memories, last: Spot | None, dice: Dice
) -> int | None:
    """Return the code of the next question. None: the drill has nothing to ask."""
    spots = spots_in(drill, memories)
    if not spots:
        return None
    spots = [spot for spot in spots if spot != last] or spots
    missed = [spot for spot in spots if memories[spot].level is Level.MISSED]
    if missed and not dice.below(_REVISIT_ONE_IN):
        spots = missed
    weights = [course.lessons[spot].weight * _NEED[memories[spot].level] for spot in spots]
    spot = spots[dice.weighted(weights)]
    return _code(spot, dice.pick(list(course.lessons[spot].hands)))


def hand_question(course: Course, rules: Rules, code: int, dice: Dice) -> HandQuestion | None:
    """Deal the question that has this code, if the course has one."""
    for spot, lesson in course.lessons.items():
        for hand, accepted in lesson.hands.items():
            if _code(spot, hand) == code:
                moves = INSURANCE_MOVES if spot == INSURANCE else map(Move, open_moves(rules, hand))
                dealt = dice.deal(hand, spot.upcard)
                return HandQuestion(spot, hand, *dealt, frozenset(moves), lesson.move, accepted)
    return None


def _code(spot: Spot, hand: tuple[int, ...]) -> int:
    """Write two digits for each card. The upcard is 00 when the question is insurance."""
    return hand[0] * 10_000 + hand[1] * 100 + (0 if spot == INSURANCE else spot.upcard)
