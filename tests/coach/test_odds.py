import math
import pickle
import subprocess
import sys
from random import Random

import pytest

from bot.coach.odds import move_values
from bot.coach.position import NO_CARDS, Position, full_shoe, insurance_value, open_moves, without
from bot.engine.rules import Rules
from tests.coach import reference
from tests.coach.brute_force import Game, total


def values_of(text):
    return tuple(reference.VALUE[card] for card in text.replace(" ", ""))


def counts(cards):
    return tuple(cards.count(value) for value in range(1, 11))


def position(hand, upcard, unseen=None, discards="", hands=1, **rules):
    table, held, (up,) = Rules(**rules), values_of(hand), values_of(upcard)
    fresh = without(full_shoe(table.decks), *held, up)
    left = fresh if unseen is None else counts(values_of(unseen))
    moves = open_moves(table, held, hands)
    return Position(table, held, up, left, moves, hands, counts(values_of(discards)))


def test_a_published_position():
    """The figures are from Eric Farmer's analyser."""
    assert move_values(position("7 7", "T", decks=1)) == pytest.approx(
        {
            "stand": -0.509739350541,
            "hit": -0.514818210092,
            "double": -1.034723820806,
            "split": -0.622462115175,
            "surrender": -0.5,
        },
        abs=1e-11,
    )


def test_every_reference_position():
    cases = reference.read("positions.jsonl")
    assert len(cases) == 84
    for case in cases:
        rules, hand = Rules(**case["rules"]), values_of("".join(case["hand"]))
        (upcard,) = values_of(case["dealer"])
        removed = values_of("".join(card * count for card, count in case["removed"].items()))
        unseen = without(full_shoe(rules.decks), *hand, upcard, *removed)
        values = move_values(Position(rules, hand, upcard, unseen, open_moves(rules, hand)))
        assert values == pytest.approx(case["ev"], abs=1e-9), case
        assert max(values, key=values.get) == max(case["ev"], key=case["ev"].get), case


@pytest.mark.parametrize("peek", [True, False])
def test_small_shoes_match_brute_force_even_when_they_run_out(peek):
    random, checked = Random(1), 0
    while checked < 150:
        rules = Rules(peek=peek, hit_soft_17=random.random() < 0.5)
        hand = tuple(random.choices(range(1, 11), k=random.choice([2, 2, 3])))
        upcard = random.choice([1, 1, 2, 4, 6, 7, 9, 10, 10])
        unseen = counts(random.choices(range(1, 11), k=random.randint(peek, 9)))
        discards = counts(random.choices([1, 3, 6, 8, 10], k=random.choice([7, 10])))
        game = Game(rules, upcard)
        worlds = game.worlds(unseen, discards)
        if sum(hand) < 7 or total(hand) >= 21 or not worlds:
            continue
        moves = open_moves(rules, hand) - {"split"}
        case = Position(rules, hand, upcard, unseen, moves, discards=discards)
        expected = {move: getattr(game, move)(hand, worlds) for move in moves}
        assert move_values(case) == pytest.approx(expected, abs=1e-12), case
        checked += 1


@pytest.mark.parametrize("peek", [True, False])
def test_a_fresh_deck_follows_when_the_discards_run_out_too(peek):
    case = position("T 4", "9", unseen="A 2", discards="2", peek=peek)
    game = Game(case.rules, 9)
    worlds = game.worlds(case.unseen, case.discards)
    expected = {move: getattr(game, move)(case.hand, worlds) for move in case.moves}
    assert move_values(case) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("peek", [True, False])
@pytest.mark.parametrize(
    ("pair", "upcard", "hands", "limit", "rules"),
    [
        ("8 8", "T", 1, 4, {}),
        ("8 8", "A", 1, 3, {"max_hands": 3, "hit_soft_17": True}),
        ("8 8", "6", 1, 2, {"max_hands": 2}),
        ("8 8", "6", 2, 3, {}),
        ("8 8", "6", 3, 2, {}),
        ("8 8", "6", 1, 3, {"max_hands": 3, "double_after_split": False}),
        ("8 8", "6", 1, 3, {"max_hands": 3, "double_on": "10-11"}),
        ("T T", "A", 1, 4, {}),
        ("A A", "T", 1, 2, {}),
        ("A A", "T", 1, 4, {"resplit_aces": True}),
        ("A A", "6", 2, 3, {"resplit_aces": True}),
        ("A A", "T", 1, 2, {"hit_split_aces": True}),
        ("A A", "8", 1, 3, {"hit_split_aces": True, "resplit_aces": True, "max_hands": 3}),
    ],
)
def test_splits_match_dealing_every_hand_in_turn(pair, upcard, hands, limit, rules, peek):
    shoe = "AAA 33 888888 TTTTTTTTT"
    case = position(pair, upcard, shoe, hands=hands, peek=peek, **rules)
    expected = Game(case.rules, case.upcard).split(case.hand[0], case.unseen, limit)
    assert move_values(case)["split"] == pytest.approx(expected, abs=1e-12)


def test_odd_shoes_give_finite_values_within_the_stakes():
    random = Random(2)
    for _ in range(120):
        rules = Rules(
            peek=random.random() < 0.5,
            hit_soft_17=random.random() < 0.5,
            resplit_aces=random.random() < 0.5,
            hit_split_aces=random.random() < 0.5,
        )
        ranks = random.sample(range(1, 11), random.choice([1, 2, 3, 10]))
        unseen = counts(random.choices(ranks, k=random.choice([0, 1, 2, 3, 5, 8, 13, 40])))
        discards = counts(random.choices(ranks, k=random.choice([0, 1, 30])))
        hand = (random.choice([*ranks, 8]),) * 2
        moves = open_moves(rules, hand)
        case = Position(rules, hand, random.randint(1, 10), unseen, moves, discards=discards)
        values = move_values(case)
        assert values.keys() == moves
        for move, value in values.items():
            assert math.isfinite(value), case
            assert abs(value) <= {"double": 2, "split": 8}.get(move, 1) + 1e-9, case


@pytest.mark.parametrize("peek", [True, False])
@pytest.mark.parametrize(
    ("pair", "upcard", "unseen"),
    [("A A", "6", "T 5"), ("A A", "T", "A T 5 9"), ("8 8", "7", "3 T"), ("9 9", "A", "2 2 T 8")],
)
def test_a_split_from_the_last_cards_goes_on_into_the_discards(pair, upcard, unseen, peek):
    case = position(pair, upcard, unseen, discards="T" * 20, peek=peek)
    game = Game(case.rules, case.upcard)
    expected = game.two_hands(case.hand[0], game.worlds(case.unseen, case.discards))
    assert move_values(case)["split"] == pytest.approx(expected, abs=1e-12)


def test_without_a_peek_a_natural_takes_every_stake():
    assert move_values(position("8 8", "A", "T" * 20, peek=False, max_hands=2)) == pytest.approx(
        {"stand": -1, "hit": -1, "double": -2, "split": -2, "surrender": -1}
    )


def test_a_peek_that_must_find_a_natural_loses_the_bet():
    assert set(move_values(position("8 8", "A", "T T T")).values()) == {-1}


def test_a_natural_pays_by_the_rules_and_21_after_a_split_does_not():
    assert move_values(position("A T", "T", blackjack_pays="6:5")) == pytest.approx({"stand": 1.2})
    assert move_values(position("A T", "A", "T 9 9 9", peek=False)) == {"stand": 1.5 * 3 / 4}
    assert move_values(position("A T", "T", "T" * 9, hands=2)) == pytest.approx({"stand": 1})


def test_insurance_breaks_even_when_a_third_of_the_unseen_cards_are_tens():
    assert insurance_value(counts((10, 5, 5))) == 0
    assert insurance_value(counts((10, 5))) == 0.5
    assert insurance_value(counts((5,))) == -1
    assert insurance_value(NO_CARDS, discards=counts((10,))) == 2
    assert insurance_value(NO_CARDS) == pytest.approx(-1 / 13)


def test_a_position_can_be_sent_to_a_worker_without_numpy():
    case = position("A 7", "9")
    assert {case: 1}[pickle.loads(pickle.dumps(case))] == 1
    check = "import sys, bot.coach.position; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
