import statistics
from collections import Counter

import pytest

from bot.coach.edge import chart_edge
from bot.coach.simulation import BATCH_ROUNDS, estimate, simulate
from bot.engine.rules import Rules


def nets(rules, rounds, seed, workers=1):
    return sum(simulate(rules, rounds, seed, workers), Counter())


def test_the_figures_depend_on_the_seed_and_not_on_the_cores():
    rules, rounds = Rules(penetration=0), BATCH_ROUNDS + 100
    alone = nets(rules, rounds, seed=1)
    assert alone.total() == rounds
    assert nets(rules, rounds, seed=1, workers=2) == alone
    assert nets(rules, 100, seed=2) != nets(rules, 100, seed=1)
    edge, error = estimate(rules, alone)
    assert abs(edge - chart_edge(rules)) < 3 * error
    assert error * rounds**0.5 == pytest.approx(1.13, abs=0.06)


def test_it_plays_rules_under_which_the_shoe_runs_out():
    rules = Rules(decks=1, penetration=90, peek=False, resplit_aces=True, min_bet=7)
    played = nets(rules, 1000, seed=1)
    assert played.total() == 1000
    assert {-1400, -700, -350, 0, 700, 1050, 1400} <= played.keys()


def test_the_estimate_is_the_mean_loss_and_its_standard_error():
    results = [-1, -1, -1, 0, 1.5, -2]
    edge, error = estimate(Rules(min_bet=10), Counter(int(1000 * net) for net in results))
    assert edge == pytest.approx(-statistics.mean(results))
    assert error == pytest.approx(statistics.stdev(results) / 6**0.5)
