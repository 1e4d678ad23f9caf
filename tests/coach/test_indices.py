import json

import pytest

from bot.cli import main
from bot.coach.counting import index_play, true_count, worth
from bot.coach.indices import by_worth, plays_against, rounds_by_count
from bot.coach.position import open_moves
from bot.coach.strategy import chart_move
from bot.engine import Rules
from bot.engine.presets import PRESETS
from tests.coach.reference import read

SPREAD = 1, 2, 4, 8, 12


def printed(capsys, *options):
    assert main(["indices", "--json", *options]) == 0
    plays = json.loads(capsys.readouterr().out)["plays"]
    return {(play["hand"], play["dealer"], play["move"]): play["index"] for play in plays}


def test_six_decks_give_a_published_index_for_every_play_of_the_reference(capsys):
    found = printed(capsys)
    for row in read("hilo_indices.jsonl"):
        assert found[row["hand"], row["dealer"], row["move"]] in row["published"], row


def test_other_rules_give_other_indices_and_none_for_a_move_that_they_forbid(capsys):
    usual, vegas = printed(capsys), printed(capsys, "--preset", "Las Vegas")
    assert usual["11", "A", "double"] == 1
    assert vegas["11", "A", "double"] <= 0  # the dealer hits soft 17
    assert "surrender" not in {move for _, _, move in vegas}
    assert main(["indices"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split() == [
        "any",
        "A",
        "insure",
        "+3",
        "decline",
    ]
    assert main(["indices", "--rule", "decks=9"]) == 2


def test_the_true_count_is_rounded_down():
    assert [true_count(running, 104) for running in (-3, -1, 0, 1, 5)] == [-2, -1, 0, 0, 2]


@pytest.mark.parametrize(
    ("hand", "upcard", "count", "move"),
    [
        ((10, 6), 10, 0, "surrender"),  # it comes before standing
        ((10, 6), 10, -4, "hit"),
        ((10, 2, 4), 10, 0, "stand"),
        ((10, 2, 4), 10, -1, "hit"),
        ((8, 8), 10, 1, "split"),  # though 16 surrenders and stands
        ((8, 8), 10, 2, "surrender"),
        ((10, 3), 2, -1, "stand"),
        ((10, 3), 2, -2, "hit"),
        ((10, 10), 6, 5, "split"),
        ((5, 5), 10, 4, "double"),
        ((2, 3, 5), 10, 4, "hit"),
    ],
)
def test_a_count_calls_for_one_move(hand, upcard, count, move):
    rules = Rules()
    allowed = open_moves(rules, hand)
    chart = chart_move(rules, hand, upcard, allowed)
    assert index_play(plays_against(rules, upcard), hand, allowed, chart, count)[0] == move


def test_the_worth_of_counting_agrees_with_a_separate_simulation():
    """That one played the Illustrious 18 and the Fab 4 with these bets."""
    rounds = rounds_by_count(Rules(), by_worth(Rules())[:22])
    assert worth(rounds, SPREAD, 1000) == pytest.approx((2.17, 38.4, 0.052), rel=0.05)
    shares = [rounds[count].share for count in range(4)]
    assert shares == pytest.approx([0.266, 0.118, 0.065, 0.037], rel=0.05)
    assert sum(at.share for at in rounds.values()) == pytest.approx(1)


def test_six_to_five_or_a_shuffle_after_every_round_cannot_be_beaten():
    for rules in PRESETS["Las Vegas"].rules, Rules(penetration=0):
        found = worth(rounds_by_count(rules, by_worth(rules)), SPREAD, 1000)
        assert (found.win < 0, found.risk_of_ruin) == (True, 1)
    assert found.win == pytest.approx(-0.33, abs=0.03)  # the house edge, on the least bet
