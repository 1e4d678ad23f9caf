import json

import pytest

from bot.cli import main


def test_json(capsys):
    """The main bet's figures are from Eric Farmer's analyser."""
    assert main(["edge", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == pytest.approx(
        {
            "house_edge_pct": 0.330268,
            "chart_edge_pct": 0.3332156,
            "perfect_pairs_pct": 100 * 19 / 311,
            "21plus3_pct": 100 * 28958 / 626665,
        },
        abs=1e-7,
    )


def test_the_text_says_when_the_player_is_ahead(capsys):
    rules = ["--rule", "decks=1", "--rule", "surrender=false", "--rule", "side_bets=false"]
    assert main(["edge", *rules]) == 0
    out = capsys.readouterr().out
    assert "-0.1819%  in the player's favour" in out
    assert "Perfect Pairs" not in out


def test_removing_a_deck_from_two_leaves_the_edge_of_one(capsys):
    def edge(*options):
        rules = "--preset", "Single deck", "--rule", "max_hands=2"
        assert main(["edge", "--json", *rules, *options]) == 0
        return json.loads(capsys.readouterr().out)

    one, left = edge(), edge("--rule", "decks=2", "--removed", "A23456789TJQK" * 4)
    assert left["house_edge_pct"] == pytest.approx(one["house_edge_pct"])
    assert left["chart_edge_pct"] > one["chart_edge_pct"]  # the chart is still the one for two
    assert "perfect_pairs_pct" not in left

    assert main(["edge", "--rule", "decks=1", "--removed", "6789TJQK" * 4]) == 2
    assert "could run out" in capsys.readouterr().err
