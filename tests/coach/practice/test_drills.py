from collections import Counter

import pytest

from bot.coach.practice.dice import Dice
from bot.coach.practice.drills import (
    Drill,
    Level,
    Memory,
    chart_question,
    choose_hand,
    index_question,
)
from bot.coach.practice.lessons import INSURANCE, Kind, Spot, course, fresh_hand
from bot.engine.hands import Move
from bot.engine.rules import Rules

RULES = Rules()
SIXTEEN = Spot(Kind.HARD, 16, 7)


@pytest.fixture(scope="module")
def standard():
    return course(RULES)


def asked(standard, drill, known=(), last=None, times=150):
    memories = dict.fromkeys(standard.lessons, Memory()) | dict(known)
    codes = [choose_hand(standard, drill, memories, last, Dice(n)) for n in range(times)]
    return [chart_question(standard, code, Dice(code)) for code in codes if code]


def test_the_trainer_accepts_just_what_review_would(standard):
    for question in asked(standard, Drill.CHART, times=60):
        cards, upcard, values, chart, right, _ = question.hand
        reviewed = fresh_hand(RULES, cards, upcard, values)
        assert (chart, right) == (reviewed.chart, reviewed.right)
        assert values == pytest.approx(reviewed.values)
        assert all(values[move] >= values[chart] or play for move, play in right.items())

    def right(total, upcard, cards):
        lesson = standard.lessons[Spot(Kind.HARD, total, upcard)]
        return next(hand.right for hand in lesson.hands if hand.cards == cards)

    assert right(12, 4, (2, 10)) == {Move.HIT: None, Move.STAND: None}  # hitting is worth more
    assert right(12, 4, (5, 7)) == {Move.STAND: None}  # it is worth 0.006 less
    assert right(15, 10, (5, 10))[Move.HIT].from_count == 0  # these cards make the count -1


def test_an_index_question_is_as_often_below_its_index_as_not(standard):
    questions = [index_question(standard, Dice(n)) for n in range(400)]
    assert {question.play for question in questions} == set(standard.taught)
    for question in questions:
        play, count = question.play, question.true_count
        assert question.accepted == {play.move if count >= play.from_count else play.otherwise}
    assert 160 < sum(question.best is question.play.move for question in questions) < 240


def test_other_rules_have_other_lessons():
    plain = course(Rules(decks=1, max_hands=1, surrender=False, peek=False)).lessons
    assert Kind.PAIR not in {spot.kind for spot in plain}
    assert plain[Spot(Kind.HARD, 11, 10)].move is Move.HIT
    assert (8, 8) in [hand.cards for hand in plain[SIXTEEN].hands]
    assert all(lesson.hands for lesson in plain.values())


def test_each_drill_keeps_to_its_hands(standard):
    for drill, kind in (Drill.HARD, Kind.HARD), (Drill.SOFT, Kind.SOFT), (Drill.PAIRS, Kind.PAIR):
        assert {question.subject.kind for question in asked(standard, drill, times=20)} == {kind}
    assert asked(standard, Drill.MISTAKES, times=1) == []
    missed = {SIXTEEN: Memory(1, True), INSURANCE: Memory(0, True)}
    assert {q.subject for q in asked(standard, Drill.MISTAKES, missed, times=80)} == set(missed)
    assert {q.subject for q in asked(standard, Drill.MISTAKES, missed, SIXTEEN, 20)} == {INSURANCE}


def test_what_is_common_costly_and_unknown_is_asked_most(standard):
    weight = {spot: lesson.weight for spot, lesson in standard.lessons.items()}
    assert weight[Spot(Kind.HARD, 13, 10)] > 2 * weight[Spot(Kind.PAIR, 6, 10)]
    assert weight[Spot(Kind.HARD, 16, 6)] > 1.5 * weight[SIXTEEN]
    known = {spot: Memory(2) for spot in weight if spot.kind is Kind.HARD}
    before, after = (
        Counter(q.subject.kind for q in asked(standard, Drill.CHART, memories))[Kind.HARD]
        for memories in ({}, known)
    )
    assert before > 3 * after > 0
    again = [q.subject for q in asked(standard, Drill.CHART, {SIXTEEN: Memory(0, True)})]
    assert 25 < again.count(SIXTEEN) < 55


def test_a_mistake_lasts_until_two_right_answers():
    memory = Memory().answered(False)
    assert (memory.level, memory.is_mistake) == (Level.MISSED, True)
    memory = memory.answered(True)
    assert (memory.level, memory.is_mistake) == (Level.LEARNING, True)
    memory = memory.answered(True)
    assert (memory.level, memory.is_mistake) == (Level.KNOWN, False)
