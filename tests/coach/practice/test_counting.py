from collections import Counter
from itertools import count, takewhile

import pytest

from bot.coach.edge import house_edge
from bot.coach.practice.counting import bet_question, count_question, tray_question
from bot.coach.practice.dice import Dice
from bot.coach.practice.shoe_worth import estimated_edge
from bot.engine.rules import Rules

TAGS = dict.fromkeys("23456", 1) | dict.fromkeys("789", 0) | dict.fromkeys(["10", *"JQKA"], -1)


def shoe(rules, seed):
    return list(
        takewhile(bool, (count_question(rules, step, seed, true_counts=True) for step in count()))
    )


@pytest.mark.parametrize(
    ("rules", "dealt"),
    [(Rules(), 234), (Rules(decks=1, penetration=0), 26), (Rules(decks=2, penetration=90), 78)],
)
def test_the_counts_are_those_of_one_shoe_dealt_down_to_its_cut(rules, dealt):
    seen, questions = [], shoe(rules, 1)
    for question in questions:
        seen += question.cards
        running, left = sum(TAGS[card.rank] for card in seen), 52 * rules.decks - len(seen)
        assert sum(question.unseen) == left
        assert question.best == (running if question.cards else running * 52 // left)
        assert question.best in question.choices
        assert question.is_last == (question is questions[-1])
    assert len(seen) == dealt
    assert max(Counter(seen).values()) <= rules.decks
    assert not questions[-1].cards


def test_the_right_button_is_as_often_in_one_place_as_another():
    questions = [count_question(Rules(decks=1), 0, seed, true_counts=True) for seed in range(250)]
    places = Counter(question.choices.index(question.running) for question in questions)
    assert len(places) == 5
    assert min(places.values()) > 30


@pytest.mark.parametrize("decks", [1, 2, 8])
def test_a_tray_and_a_bet_are_asked_of_shoes_that_could_be_and_offer_their_answer(decks):
    rules, bets = Rules(decks=decks), (1, 1, 2, 4, 8, 12)
    trays = [tray_question(rules, Dice(n)) for n in range(200)]
    wagers = [bet_question(rules, bets, Dice(n)) for n in range(200)]
    for running, left, best, choices, *_ in trays + wagers:
        assert abs(running) <= min(52 * decks - left, left)
        assert best in choices
    assert all(q.best <= q.running * 52 / q.cards_left < q.best + 1 for q in trays)
    assert len({q.best for q in trays}) > 5
    assert 0.2 < sum(q.best == 1 for q in wagers) / len(wagers) < 0.6


def test_a_shoes_worth_is_near_the_exact_figure():
    rules = Rules()
    fresh = house_edge(rules)
    rich = (8, 4, 4, 3, 5, 4, 6, 7, 6, 31)
    exact = house_edge(rules, rich)
    assert exact < -0.03
    assert estimated_edge(rules, fresh, rich) == pytest.approx(exact, abs=0.003)
