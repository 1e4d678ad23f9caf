import json
import shlex

import pytest

from bot.cli import main


@pytest.fixture
def hand(capsys):
    def call(line, status=0):
        assert main(["hand", *shlex.split(line)]) == status
        out, err = capsys.readouterr()
        assert not (out if status else err)
        return err if status else json.loads(out) if "--json" in line else out

    return call


def test_a_round_is_told_in_order(hand):
    told = hand("--cards '8S 6H 8D TC 3C 9D TH 3S' --bet 10 --moves 'split hit stand stand'")
    assert told.splitlines() == [
        "Seat 1 bets 10.",
        "Round 1 is dealt. Seat 1 gets 8♠ 8♦ (16). The dealer shows 6♥.",
        "Seat 1 splits.",
        "Seat 1's hand 1 becomes 8♠ 3♣ (11).",
        "Seat 1 hits and gets 9♦ (20).",
        "Seat 1 stands.",
        "Seat 1's hand 2 becomes 8♦ 10♥ (18).",
        "Seat 1 stands.",
        "The dealer turns 10♣ and draws 3♠ (19).",
        "Seat 1's hand 1: win, +10.",
        "Seat 1's hand 2: loss, -10.",
        "Result for Seat 1: 0.",
        "8 cards used.",
    ]


@pytest.mark.parametrize("moves", ["", "--moves ''"])
def test_json_with_no_moves_and_spare_cards(hand, moves):
    natural = {"cards": ["A♠", "K♦"], "total": 21, "stake": 5, "outcome": "blackjack", "net": 7.5}
    assert hand(f"--cards 'AS 9H KD 9D 2C 3C' --bet 5 {moves} --json") == {
        "seats": [{"net": 7.5, "hands": [natural], "insurance_net": 0, "side_bets_net": 0}],
        "dealer": {"cards": ["9♥", "9♦"], "total": 18},
        "cards_used": 4,
    }


@pytest.mark.parametrize("pace", ["together", "turns"])
def test_seats_answer_insurance_and_then_act_in_order(hand, pace):
    played = hand(
        "--cards '5S KS AH 6D 6C 7C 9D' --bet 10 --bet 30 --json "
        f"--moves 'insure decline double surrender' --rule pace={pace}"
    )
    assert ([seat["net"] for seat in played["seats"]], played["cards_used"]) == ([15, -15], 7)


def test_rules_apply_and_funds_are_unlimited(hand):
    played = hand(
        "--cards '5S KH 6D KC AC' --bet 1000m --moves double --json "
        "--rule peek=false --rule max_bet=1,000,000,000"
    )
    assert played["seats"][0]["net"] == -2_000_000_000


def test_seven_seats(hand):
    played = hand(
        f"--cards '{'TS ' * 7} 9H {'KD ' * 7} TC' {'--bet 5 ' * 7} --json --moves '{'stand ' * 7}'"
    )
    assert [seat["net"] for seat in played["seats"]] == [5] * 7


def test_insurance_and_side_bets_are_itemised(hand):
    told = hand("--cards 'KS AH KC QD' --bet 10 --moves insure --perfect-pairs 2 --21plus3 3")
    assert "Seat 1's Perfect Pairs: coloured pair, +24.\nSeat 1's 21+3: lost, -3.\n" in told
    assert "hand: loss, -10.\nSeat 1's insurance: +10.\nResult for Seat 1: +21.\n" in told


def test_ordinary_variations_of_typing(hand):
    clean = hand("--cards 'TS 9H 2D TC 8C' --bet 1000 --moves 'hit stand' --json")
    assert hand("--cards ' 10♠️,9h,  2♦ tc 8C' --bet 1,000 --moves 'Hit, STAND' --json") == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--moves split", "Illegal move 1, 'split': seat 1 holds 5♠ 6♦ against 9♥ and can: hit,"),
        ("--moves 'hit double'", "Illegal move 2, 'double'"),
        ("--moves fold", "Illegal move 1, 'fold'"),
        ("--moves insure", "Illegal move 1, 'insure'"),
        ("--moves surrender --rule surrender=false", "Illegal move 1, 'surrender'"),
        ("--moves hit", "Missing move 2: seat 1 holds 5♠ 6♦ 2♣"),
        ("--moves 'double stand'", "Extra move 2, 'stand'"),
        ("--moves 'hit hit'", "Too few cards: all 5 are used, and seat 1 needs another."),
        ("--cards '5S 9H 6D 2C' --moves stand", "all 4 are used, and the dealer needs another."),
        ("--cards '5S 9H 6D'", "Too few cards: the deal alone takes 4"),
        ("--cards ''", "Too few cards"),
        ("--cards '5S AH 6D 2C' --moves hit", "and can: insure, decline."),
        ("--cards '5S 1H'", "'1H' is not a card"),
        ("--bet lots", "--bet 'lots': "),
        ("--bet all", "Enter a number"),
        ("--bet 0", "whole numbers from 5 to 10,000"),
        ("--bet -1", "--bet '-1': An amount cannot be negative"),
        ("--bet 55.5", "a whole number, such as 55 or 56"),
        ("--bet 10001", "whole numbers from 5 to 10,000"),
        ("--bet 5 " * 7, "8 bets, but the table seats 7"),
        ("--perfect-pairs 5 --rule side_bets=false", "Side bets are off"),
        ("--rule decks=9", "decks must be a whole number from 1 to 8"),
        ("--rule decks", "key=value"),
    ],
)
def test_bad_input_exits_2_and_says_which(hand, line, cause):
    assert cause in hand(f"--cards '5S 9H 6D TC 2C' --bet 10 {line}", status=2)


def test_only_side_bets_need_suits(hand):
    line = "--cards '8 6 8S t 3 9 10 5' --bet 10 --moves 'split hit stand stand'"
    assert "Give the first 3 cards theirs" in hand(f"{line} --perfect-pairs 5", status=2)
    seat = hand(f"{line} --json")["seats"][0]
    assert [" ".join(each["cards"]) for each in seat["hands"]] == ["8♥ 3♠ 9♠", "8♠ 10♥"]
