import json
import shlex

import pytest

from bot.cli import main

ALL_BUT_FOUR_TENS = "AAA 2222 3333 4444 5555 6666 7777 88 9999 TTTTTTTTTTTT"


@pytest.fixture
def odds(capsys):
    def call(line):
        assert main(["odds", *shlex.split(line)]) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in line else out

    return call


def test_json_has_the_legal_moves_and_the_best(odds):
    answer = odds("--hand 'T 2' --dealer 4 --rule decks=1 --rule double_on=9-11 --json")
    assert answer == {
        "ev": pytest.approx({"stand": -0.21183888241, "hit": -0.19395543935, "surrender": -0.5}),
        "best": "hit",
    }
    assert odds("--hand '2 3 4' --dealer 4 --json")["ev"].keys() == {"hit", "stand"}
    assert "split" in odds("--hand 'K 10' --dealer 4 --json")["ev"]


@pytest.mark.parametrize("hand", ["a,10,7", "AS TH 7D", "a♠️, 10♥ ,7♦", " 7  q  A ", "AK7"])
def test_cards_may_be_written_in_many_ways(odds, hand):
    assert odds(f"--hand '{hand}' --dealer 9c --json") == odds("--hand 'A T 7' --dealer 9 --json")


def test_a_total_is_the_average_of_the_hands_that_make_it(odds):
    def ev(hand):
        return odds(f"--hand '{hand}' --dealer 6 --rule decks=1 --json")["ev"]

    ten_six, nine_seven = ev("T 6"), ev("9 7")  # 16 x 3 ways against 4 x 4
    assert ev("16") == pytest.approx({m: (3 * ten_six[m] + nine_seven[m]) / 4 for m in ten_six})
    assert ev(" Soft  18") == ev("A 7")
    assert ev("hard 20").keys() == ev("T T").keys() - {"split"}
    assert ev("22") == ev("2 2")


def test_removed_cards_change_the_answer(odds):
    line = "--hand 'T 6' --dealer T --rule decks=1 --rule surrender=no --json"
    assert odds(line)["best"] == "hit"
    assert odds(f"{line} --removed '5 5' --removed 4")["best"] == "stand"


def test_the_text_ranks_the_moves(odds):
    lines = odds("--hand 'A 7' --dealer 9").splitlines()
    assert lines[0] == "A 7 (soft 18) against 9, with 309 cards unseen"
    assert [line.split()[0] for line in lines[1:5]] == ["Hit", "Stand", "Double", "Surrender"]
    assert lines[1].endswith("best")


def test_insurance_is_judged_under_an_ace(odds):
    assert "Insurance is not worth it" in odds("--hand 'T 9' --dealer A")
    rich = odds("--hand '9 9' --dealer A --removed '2 3 4' --rule decks=1 --json")
    assert rich["insurance"] == {"ev": pytest.approx(3 * 16 / 46 - 1), "worth_it": True}


def test_21_stands_by_itself(odds):
    assert odds("--hand 'A K' --dealer 6 --json") == {"ev": {"stand": 1.5}, "best": "stand"}
    assert "stands automatically" in odds("--hand '7 7 7' --dealer 6")


def test_a_certain_natural_is_named(odds):
    text = odds(f"--hand '8 8' --dealer A --rule decks=1 --removed '{ALL_BUT_FOUR_TENS}'")
    assert "The dealer must have blackjack" in text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--hand A --dealer 9", "at least two cards"),
        ("--hand 'T T 2' --dealer 9", "bust on 22"),
        ("--hand 'A X' --dealer 9", "'X' is not a card"),
        ("--hand 8 --dealer 9", 'a total of 8, write --hand "hard 8"'),
        ("--hand 'soft 11' --dealer 9", "from 12 to 20"),
        ("--hand 21 --dealer 9", "stands automatically"),
        ("--hand 'soft 18' --dealer 7 --removed 777", "No two of the cards"),
        ("--hand 16 --dealer 9 --preset reno", "vegas-strip"),
        ("--hand 'A 7' --dealer '9 9'", "one card"),
        ("--hand 'A 7' --dealer ''", "one card"),
        ("--hand '5 5' --dealer 5 --removed '5 5'", "5 cards of rank 5"),
        ("--hand 'K K' --dealer K --removed 'KS k'", "5 cards of rank K"),
        ("--hand 'AS AS' --dealer 5", "2 of A♠"),
        (f"--hand 'K Q' --dealer J --removed {'T' * 14}", "17 ten-value cards"),
        (f"--hand '8 8' --dealer A --removed '{ALL_BUT_FOUR_TENS} TTTT'", "hidden card"),
    ],
)
def test_impossible_input_is_refused(capsys, line, cause):
    assert main(["odds", *shlex.split(line), "--rule", "decks=1"]) == 2
    out, err = capsys.readouterr()
    assert cause in err
    assert not out


def test_the_help_explains_each_rule(capsys):
    with pytest.raises(SystemExit):
        main(["odds", "--help"])
    assert "decks=6 (1-8)\n      Decks in the shoe." in capsys.readouterr().out
