"""Choosing the trainer's next hand, from what a player has shown that they know."""

import zlib
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from bot.cards import Card
from bot.coach.counting import Play, index_play
from bot.coach.practice.dice import Dice
from bot.coach.practice.lessons import INSURANCE, Course, Hand, Kind, Spot
from bot.engine import Move

# A button's id names a move by its place in this, and a number by its place among the choices.
ANSWERS = Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT, Move.SURRENDER, Move.INSURE, Move.DECLINE
KNOWN_AFTER = 2  # right answers in a row, which the screens call "twice"
_REVISIT_ONE_IN = 4  # this often, a drill asks a cell that was last answered wrongly
_INSURANCE_ONE_IN = 6  # of the questions on index plays, as it is worth the most
_MISSED_HAND_WEIGHT = 100  # about that of a middling cell


class Drill(IntEnum):
    """Buttons hold these numbers."""

    CHART = 0
    HARD = 1
    SOFT = 2
    PAIRS = 3
    MISTAKES = 4
    COUNTING = 5
    RUNNING_COUNT = 6
    TRUE_COUNT = 7
    INDEX_PLAYS = 8
    BETTING = 9

    @property
    def is_of_the_chart(self) -> bool:
        return self <= Drill.MISTAKES


_KINDS = {Drill.HARD: Kind.HARD, Drill.SOFT: Kind.SOFT, Drill.PAIRS: Kind.PAIR}


class Level(IntEnum):
    NEW = 0
    MISSED = 1
    LEARNING = 2
    KNOWN = 3


# A cell at each level is asked this often, compared with the other levels.
_NEED = {Level.NEW: 10, Level.MISSED: 20, Level.LEARNING: 6, Level.KNOWN: 1}


class Memory(NamedTuple):
    """How a player has done on one cell or hand. `run` is the right answers since a mistake."""

    run: int = 0
    missed: bool = False

    @property
    def level(self) -> Level:
        if self.run:
            return Level.KNOWN if self.run >= KNOWN_AFTER else Level.LEARNING
        return Level.MISSED if self.missed else Level.NEW

    @property
    def is_mistake(self) -> bool:
        """Say whether it was missed, and has not been learned since."""
        return self.missed and self.run < KNOWN_AFTER

    def answered(self, right: bool) -> "Memory":
        return Memory(self.run + 1 if right else 0, self.missed or not right)


class MissedHand(NamedTuple):
    """A mistake at a table that no cell asks about: with more cards, or with fewer moves."""

    cards: tuple[int, ...]
    upcard: int
    moves: tuple[str, ...]

    @property
    def code(self) -> int:
        return 10**6 + zlib.crc32(repr(tuple(self)).encode())  # above every cell's


Subject = Spot | MissedHand
Memories = Mapping[Subject, Memory]  # of every cell in a course, and each missed hand


class HandQuestion(NamedTuple):
    """`code` names it in a button. Only a question on an index play has a `play` and its count."""

    code: int
    subject: Subject | None
    hand: Hand
    cards: tuple[Card, ...]
    upcard: Card
    play: Play | None = None
    true_count: int = 0

    @property
    def best(self) -> Move:
        hand, plays = self.hand, [self.play] if self.play else []
        return index_play(plays, hand.cards, hand.values, hand.chart, self.true_count)[0]

    @property
    def accepted(self) -> frozenset[Move]:
        return frozenset([self.best] if self.play else self.hand.right)


def subjects_in(drill: Drill, memories: Memories) -> list[Subject]:
    if drill is Drill.MISTAKES:
        return [subject for subject, memory in memories.items() if memory.is_mistake]
    spots = [subject for subject in memories if isinstance(subject, Spot)]
    return [spot for spot in spots if spot.kind is _KINDS.get(drill, spot.kind)]


def choose_hand(
    course: Course, drill: Drill, memories: Memories, last: Subject | None, dice: Dice
) -> int | None:
    """Return the code of the next question. None: the drill has nothing to ask."""
    subjects = subjects_in(drill, memories)
    if not subjects:
        return None
    subjects = [subject for subject in subjects if subject != last] or subjects
    missed = [subject for subject in subjects if memories[subject].level is Level.MISSED]
    if missed and not dice.below(_REVISIT_ONE_IN):
        subjects = missed
    weights = (
        (course.lessons[s].weight if isinstance(s, Spot) else _MISSED_HAND_WEIGHT)
        * _NEED[memories[s].level]
        for s in subjects
    )
    chosen = subjects[dice.weighted(weights)]
    if isinstance(chosen, MissedHand):
        return chosen.code
    return _code(chosen, dice.pick(course.lessons[chosen].hands))


def chart_question(course: Course, code: int, dice: Dice) -> HandQuestion | None:
    """Deal the question that has this code, if the course has one."""
    for spot, lesson in course.lessons.items():
        for hand in lesson.hands:
            if _code(spot, hand) == code:
                return HandQuestion(code, spot, hand, *dice.deal(hand.cards, hand.upcard))
    return None


def index_question(course: Course, dice: Dice) -> HandQuestion:
    """Ask for a play at a true count just below its index, or at it, or just above."""
    play = dice.pick(list(course.taught)) if dice.below(_INSURANCE_ONE_IN) else course.insurance
    hand, count = course.taught[play], play.from_count - 2 + dice.below(4)
    return HandQuestion(0, None, hand, *dice.deal(hand.cards, hand.upcard), play, count)


def _code(spot: Spot, hand: Hand) -> int:
    """Write two digits for each card. The upcard is 00 when the question is insurance."""
    return hand.cards[0] * 10_000 + hand.cards[1] * 100 + (0 if spot == INSURANCE else spot.upcard)
