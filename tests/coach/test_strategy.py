import pytest

from bot.coach.edge import chart_edge
from bot.coach.strategy import basic_strategy, code
from bot.engine.rules import Rules
from tests.coach import reference


def row(cells):
    """Write a row as charts do, with the ace last."""
    return [code(cell) for cell in (*cells[1:], cells[0])]


@pytest.mark.parametrize(("decks", "dealer"), [(4, "h17"), (8, "s17")])
def test_reference_charts_and_their_edges(decks, dealer):
    published = reference.read("basic_strategy.json")
    rules = Rules(decks=decks, hit_soft_17=dealer == "h17")
    chart = basic_strategy(rules)
    assert published["charts"][dealer] == {
        "hard": {str(total): row(cells) for total, cells in chart.hard.items()},
        "soft": {str(total): row(cells) for total, cells in chart.soft.items()},
        "pairs": {name: row(chart.pairs[card]) for name, card in reference.VALUE.items()},
    }
    edge = published["exact_house_edge_pct_playing_these_charts"][f"{decks}d_{dealer}"]
    assert 100 * chart_edge(rules) == pytest.approx(edge, abs=1e-6)


def test_a_move_that_is_not_allowed_gives_way_to_the_next():
    chart = basic_strategy(Rules())
    assert chart.move(18, True, 1, 4, {"hit", "stand", "double"}) == "double"
    assert chart.move(18, True, 1, 4, {"hit", "stand"}) == "stand"
    assert chart.move(16, False, 8, 10, {"hit", "stand", "split", "surrender"}) == "split"
    assert chart.move(16, False, 8, 10, {"hit", "stand"}) == "hit"


def test_the_chart_follows_the_rules():
    chart = basic_strategy(Rules(peek=False, surrender=False, double_on="10-11", max_hands=1))
    assert " ".join(row(chart.hard[11])) == "Dh Dh Dh Dh Dh Dh Dh Dh H H"
    assert set(row(chart.hard[9]) + row(chart.soft[17])) == {"H"}
    assert " ".join(row(chart.hard[16])) == "S S S S S H H H H H"
    assert not chart.pairs
