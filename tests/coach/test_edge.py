import pytest

from bot.coach.edge import chart_edge, house_edge, side_bet_edge
from bot.coach.openings import best_openings
from bot.engine.rules import Rules
from tests.coach import reference


@pytest.mark.parametrize("line", range(10))
def test_reference_rules(line):
    case = reference.read("house_edges.jsonl")[line]
    expected = pytest.approx(case["house_edge_pct"], abs=1e-6 if case["exact"] else 0.002)
    assert 100 * house_edge(Rules(**case["rules"])) == expected


@pytest.mark.parametrize(("pays", "cut"), [("6:5", 0.3), ("1:1", 0.5)])
def test_a_smaller_payout_costs_its_share_of_every_winning_natural(pays, cut):
    natural = 2 * 24 * 96 / (312 * 311)
    dealer_too = 2 * 23 * 95 / (310 * 309)
    extra = house_edge(Rules(blackjack_pays=pays)) - house_edge(Rules())
    assert extra == pytest.approx(cut * natural * (1 - dealer_too), abs=1e-12)


def test_fewer_options_never_help_the_player():
    one, two = Rules(max_hands=1), Rules(max_hands=2)
    assert chart_edge(one) > house_edge(one) > house_edge(two) > house_edge(Rules())


def test_rules_that_do_not_change_play_reuse_the_work():
    other = Rules(min_bet=50, seats=2, penetration=0, blackjack_pays="6:5")
    assert best_openings(other)[0] is best_openings(Rules())[0]


def test_a_side_bets_edge_follows_the_decks():
    # One deck has no perfect pair: one coloured and two mixed among the other 51 cards.
    assert side_bet_edge("pairs", 1) == (51 - 13 - 2 * 7) / 51
