from collections import Counter

import pytest

from bot.coach.odds import move_values
from bot.coach.position import Position, full_shoe, without
from bot.coach.practice.dice import Dice
from bot.coach.practice.drills import Drill, Level, Memory, choose_hand, hand_question
from bot.coach.practice.lessons import INSURANCE, Kind, Spot, course
from bot.engine.hands import Move
from bot.engine.rules import Rules
from bot.engine.score import least_value

RULES = Rules()
SIXTEEN = Spot(Kind.HARD, 16, 7)


@pytest.fixture(scope="module")
def standard():
    return course(RULES)


def asked(standard, drill, known=(), last=None, times=150):
    memories = dict.fromkeys(standard.lessons, Memory()) | dict(known)
    codes = [choose_hand(standard, drill, memories, last, Dice(n)) for n in range(times)]
    return [hand_question(standard, RULES, code, Dice(code)) for code in codes if code]


def test_an_answer_is_wrong_only_if_it_is_clearly_worse_for_those_very_cards(standard):
    close = 0
    for question in asked(standard, Drill.CHART):
        hand, upcard = tuple(map(least_value, question.cards)), least_value(question.upcard)
        if question.spot == INSURANCE:
            assert question.accepted == {Move.DECLINE}
            continue
        unseen = without(full_shoe(6), *hand, upcard)
        values = move_values(Position(RULES, hand, upcard, unseen, question.moves))
        assert question.accepted == {m for m in values if values[m] > max(values.values()) - 0.02}
        assert question.best in question.accepted
        close += len(question.accepted) > 1
    assert close
    assert standard.lessons[Spot(Kind.HARD, 12, 4)].hands[2, 10] == {Move.HIT, Move.STAND}


def test_other_rules_have_other_lessons():
    plain = course(Rules(decks=1, max_hands=1, surrender=False, peek=False)).lessons
    assert Kind.PAIR not in {spot.kind for spot in plain}
    assert plain[Spot(Kind.HARD, 11, 10)].move is Move.HIT
    assert (8, 8) in plain[SIXTEEN].hands
    assert all(lesson.hands for lesson in plain.values())


def test_each_drill_keeps_to_its_hands(standard):
    for drill, kind in (Drill.HARD, Kind.HARD), (Drill.SOFT, Kind.SOFT), (Drill.PAIRS, Kind.PAIR):
        assert {question.spot.kind for question in asked(standard, drill, times=20)} == {kind}
    assert asked(standard, Drill.MISTAKES, times=1) == []
    missed = {SIXTEEN: Memory(1, True), INSURANCE: Memory(0, True)}
    assert {q.spot for q in asked(standard, Drill.MISTAKES, missed, times=80)} == set(missed)
    assert {q.spot for q in asked(standard, Drill.MISTAKES, missed, SIXTEEN, 20)} == {INSURANCE}


def test_what_is_common_costly_and_unknown_is_asked_most(standard):
    weight = {spot: lesson.weight for spot, lesson in standard.lessons.items()}
    assert weight[Spot(Kind.HARD, 13, 10)] > 2 * weight[Spot(Kind.PAIR, 6, 10)]
    assert weight[Spot(Kind.HARD, 16, 6)] > 1.5 * weight[SIXTEEN]
    known = {spot: Memory(2) for spot in weight if spot.kind is Kind.HARD}
    before, after = (
        Counter(q.spot.kind for q in asked(standard, Drill.CHART, memories))[Kind.HARD]
        for memories in ({}, known)
    )
    assert before > 3 * after > 0
    again = [q.spot for q in asked(standard, Drill.CHART, {SIXTEEN: Memory(0, True)})]
    assert 25 < again.count(SIXTEEN) < 55


def test_a_mistake_lasts_until_two_right_answers_and_a_new_one_at_a_table_brings_it_back():
    memory = Memory().played(3)
    assert (memory.level, memory.is_mistake) == (Level.MISSED, True)
    memory = memory.answered(True).played(3)
    assert (memory.level, memory.is_mistake) == (Level.LEARNING, True)
    memory = memory.answered(True).played(3)
    assert (memory.level, memory.is_mistake) == (Level.KNOWN, False)
    assert memory.played(4).is_mistake
    assert not memory.played(0).is_mistake
