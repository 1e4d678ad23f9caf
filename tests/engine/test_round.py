"""The house rules. Cards read: player, upcard, player, hole card (none without peek), draws."""

import pytest

from bot.engine.events import DealerPlayed, Drew, Moved, Settled
from bot.engine.hands import Move
from bot.engine.payout import is_even_money
from bot.engine.refusal import Refusal
from bot.engine.round import Phase
from tests.engine.game import Game, cards, kinds

H17 = {"hit_soft_17": True}
NO_PEEK = {"peek": False}

ROUNDS = {
    "higher total wins": ("K♠ 9♥ Q♦ 10♣", "stand", 10, {}),
    "lower total loses": ("K♠ 9♥ 8♦ 10♣", "stand", -10, {}),
    "a tie nets nothing": ("K♠ 9♥ 9♦ 10♣", "stand", 0, {}),
    "dealer busts": ("K♠ 6♥ 2♦ 10♣ 6♦", "stand", 10, {}),
    "hard 21 stands itself": ("K♠ 9♥ 5♦ 10♣ 6♦", "hit", 10, {}),
    "soft 21 stands itself": ("A♠ 9♥ 5♦ 10♣ 5♣", "hit", 10, {}),
    "no five-card bonus": ("2♠ 9♥ 2♦ 10♣ 3♣ 3♦ 4♥", "hit hit hit stand", -10, {}),
    "no 7-7-7 bonus": ("7♠ 9♥ 7♦ 10♣ 7♣", "hit", 10, {}),
    "dealer draws though ahead": ("K♠ 6♥ 2♦ 10♣ A♦", "stand", -10, {}),
    "dealer stands though behind": ("K♠ 7♥ Q♦ 10♣", "stand", 10, {}),
    "S17: A-6 stands": ("K♠ 6♥ 8♦ A♣", "stand", 10, {}),
    "S17: A-A-5 stands": ("K♠ 5♥ 8♦ A♣ A♦", "stand", 10, {}),
    "S17: 2-4-A stands": ("K♠ 2♥ 8♦ 4♣ A♦", "stand", 10, {}),
    "H17: A-6 draws": ("K♠ 6♥ 8♦ A♣ 2♦", "stand", -10, H17),
    "H17: A-A-5 draws": ("K♠ 5♥ 8♦ A♣ A♦ 2♦", "stand", -10, H17),
    "H17: 2-4-A draws": ("K♠ 2♥ 8♦ 4♣ A♦ 2♦", "stand", -10, H17),
    "H17: T-6-A stands": ("K♠ 10♥ 8♦ 6♣ A♦", "stand", 10, H17),
    "H17: soft 18 stands": ("K♠ 7♥ 9♦ A♣", "stand", 10, H17),
    "no draw after a bust": ("K♠ 6♥ 8♦ 5♣ 9♦", "hit", -10, {}),
    "no draw after a surrender": ("K♠ 6♥ 6♦ 5♣", "surrender", -5, {}),
    "natural at 3:2": ("A♠ 6♥ K♦ 5♣", "", 15, {}),
    "natural at 6:5": ("A♠ 6♥ K♦ 5♣", "", 12, {"blackjack_pays": "6:5"}),
    "natural at 1:1": ("A♠ 6♥ K♦ 5♣", "", 10, {"blackjack_pays": "1:1"}),
    "naturals tie": ("A♠ Q♥ K♦ A♣", "", 0, {}),
    "peek under a ten": ("5♠ Q♥ 6♦ A♣", "", -10, {}),
    "peek under an ace": ("5♠ A♥ 6♦ Q♣", "decline", -10, {}),
    "insured against a natural": ("5♠ A♥ 6♦ Q♣", "insure", 0, {}),
    "lost insurance, then a win": ("K♠ A♥ Q♦ 7♣", "insure stand", 5, {}),
    "insurance does not pay a drawn 21": ("K♠ A♥ Q♦ 5♣ 5♦", "insure stand", -15, {}),
    "surrender after insurance": ("K♠ A♥ 6♦ 7♣", "insure surrender", -10, {}),
    "even money, dealer has it": ("A♠ A♥ K♦ Q♣", "insure", 10, {}),
    "even money, dealer has not": ("A♠ A♥ K♦ 5♣", "insure", 10, {}),
    "natural declines": ("A♠ A♥ K♦ 5♣", "decline", 15, {}),
    "insured natural at 6:5": ("A♠ A♥ K♦ 5♣", "insure", 7, {"blackjack_pays": "6:5"}),
    "no peek: natural takes a double": ("5♠ Q♥ 6♦ K♣ A♣", "double", -20, NO_PEEK),
    "no peek: natural takes splits": ("9♠ Q♥ 9♦ K♣ K♦ A♣", "split stand stand", -20, NO_PEEK),
    "no peek: late surrender": ("K♠ Q♥ 6♦ A♣", "surrender", -10, NO_PEEK),
    "no peek: one card for a surrender": ("K♠ Q♥ 6♦ 2♣", "surrender", -5, NO_PEEK),
    "no peek: one card for a natural": ("A♠ Q♥ K♦ 2♣", "", 15, NO_PEEK),
    "no peek: naturals tie": ("A♠ A♥ K♦ Q♣", "decline", 0, NO_PEEK),
    "no peek: none for a natural under a 9": ("A♠ 9♥ K♦", "", 15, NO_PEEK),
    "no peek: none for a bust": ("K♠ A♥ 6♦ Q♣", "decline hit", -10, NO_PEEK),
    "no peek: an insured bust wins it": ("K♠ A♥ 6♦ Q♣ K♦", "insure hit", 0, NO_PEEK),
    "no peek: an insured bust loses it": ("K♠ A♥ 6♦ Q♣ 2♦", "insure hit", -15, NO_PEEK),
    "a double takes one card": ("2♠ 6♥ 3♦ 10♣ 2♦ K♦", "double", 20, {}),
    "a double can bust": ("K♠ 6♥ 3♦ 10♣ Q♦", "double", -20, {}),
    "double after a split": ("8♠ 7♥ 8♦ 10♣ 3♣ K♦ 10♦", "split double stand", 30, {}),
    "split 21 is no natural": ("A♠ 9♥ A♦ 10♣ K♣ Q♦", "split", 20, {}),
    "split 21 ties a drawn 21": ("A♠ 6♥ A♦ 10♣ K♣ Q♦ 5♦", "split", 0, {}),
    "split aces get one card": ("A♠ 9♥ A♦ 10♣ 2♣ A♥", "split", -20, {}),
    "a bust loses though the dealer busts": ("8♠ 6♥ 8♦ K♣ 9♣ 9♦ 9♥ K♦", "split hit stand", 0, {}),
}


@pytest.mark.parametrize(("shoe", "moves", "net", "rules"), ROUNDS.values(), ids=ROUNDS)
def test_a_round_takes_exactly_these_cards_and_moves(shoe, moves, net, rules):
    game = Game(shoe, **rules).deal().play(moves)
    assert game.nets == [net]
    assert game.round.drawn == cards(shoe)


ALL = "hit stand double split surrender"
RESPLIT, HIT_ACES = {"resplit_aces": True}, {"hit_split_aces": True}
OFFERS = [
    ("K♠ 6♥ 10♦ 9♣", "", ALL, {}),
    ("K♠ 6♥ 9♦ 9♣", "", "hit stand double surrender", {}),
    ("8♠ 6♥ 8♦ 9♣", "", "hit stand double", {"max_hands": 1, "surrender": False}),
    ("2♠ 6♥ 3♦ 9♣ 4♦", "hit", "hit stand", {}),
    ("A♠ A♥ K♦ 9♣", "", "insure decline", {}),
    ("8♠ A♥ 8♦", "", "insure decline", NO_PEEK | {"blackjack_pays": "1:1"}),
    ("8♠ A♥ 8♦ 9♣", "insure", ALL, {}),
    ("8♠ 6♥ 8♦ 9♣ 3♦", "split", "hit stand double", {}),
    ("8♠ 6♥ 8♦ 9♣ 3♦", "split", "hit stand", {"double_after_split": False}),
    ("8♠ 6♥ 8♦ 9♣ 3♦", "split", "hit stand double", {"double_on": "10-11"}),
    ("8♠ 6♥ 8♦ 9♣ 4♦", "split", "hit stand", {"double_on": "9-11"}),
    ("8♠ 6♥ 8♦ 9♣ 8♣", "split", "hit stand double split", {}),
    ("8♠ 6♥ 8♦ 9♣ 8♣", "split", "hit stand double", {"max_hands": 2}),
    ("8♠ 6♥ 8♦ 9♣ 8♣ 8♥ 8♠", "split split split", "hit stand double", {}),
    ("A♠ 6♥ A♦ 9♣ A♣", "split", "stand split", RESPLIT),
    ("A♠ 6♥ A♦ 9♣ 9♦ A♣", "split", "stand split", RESPLIT),
    ("A♠ 6♥ A♦ 9♣ A♣", "split", "hit stand", HIT_ACES),
    ("A♠ 6♥ A♦ 9♣ A♣", "split", "hit stand split", RESPLIT | HIT_ACES),
    ("A♠ 6♥ A♦ 9♣ 2♣ 3♦", "split hit", "hit stand", HIT_ACES),
    ("K♠ 6♥ Q♦ 9♣ A♣ 2♦", "split", "hit stand double", {}),
    ("9♠ 6♥ 9♦ 9♣ A♣", "split", "hit stand double", {}),
]


@pytest.mark.parametrize(("shoe", "moves", "offered", "rules"), OFFERS)
def test_moves_on_offer(shoe, moves, offered, rules):
    assert Game(shoe, **rules).deal().play(moves).moves() == offered


@pytest.mark.parametrize(
    ("double_on", "allowed"),
    [("any", "3 5,4 5,4 6,5 6,5 7,A 8,A 9"), ("9-11", "4 5,4 6,5 6"), ("10-11", "4 6,5 6")],
)
def test_double_on_means_hard_totals(double_on, allowed):
    def doubles(hand):
        shoe = "{}♠ 6♥ {}♦ 9♣".format(*hand.split())
        return "double" in Game(shoe, double_on=double_on).deal().moves()

    assert ",".join(filter(doubles, ["3 5", "4 5", "4 6", "5 6", "5 7", "A 8", "A 9"])) == allowed


@pytest.mark.parametrize("peek", [True, False])
@pytest.mark.parametrize("seats", range(1, 8))
def test_one_card_each_the_upcard_another_each_and_the_hole_card(seats, peek):
    first, second = ([f"{rank}{suit}" for rank in range(2, 2 + seats)] for suit in "♠♦")
    game = Game(" ".join([*first, "9♥", *second, "K♣"]), peek=peek).deal(seats)
    dealt = [game.hands(seat) for seat in range(1, seats + 1)]
    assert dealt == [[f"{one} {two}"] for one, two in zip(first, second, strict=True)]
    assert (str(game.round.dealer), str(game.round.hole)) == ("9♥", "K♣" if peek else "None")
    assert game.round.shoe.size == 312 - 2 * seats - 1 - peek


def test_a_split_finishes_each_hand_first_and_plays_a_resplit_next():
    game = Game("8♠ 7♥ 8♦ 10♣ 8♣ 2♦ K♦ 9♦ 5♦").deal()
    [eight] = cards("8♣")
    assert game.press("split") == (Moved(1, Move.SPLIT, game.now, stake=1000), Drew(1, eight))
    assert game.hands() == ["8♠ 8♣", "8♦"]
    assert game.play("split hit").hands() == ["8♠ 2♦ K♦", "8♣", "8♦"]
    assert game.play("stand stand").hands() == ["8♠ 2♦ K♦", "8♣ 9♦", "8♦ 5♦"]
    assert game.press("stand")[1:3] == (DealerPlayed(), Settled(1, 3000, 3000))


def test_resplit_aces_stand_by_themselves_once_max_hands_is_reached():
    game = Game("A♠ 9♥ A♦ 10♣ A♣ A♥ 9♦ A♠", max_hands=3, **RESPLIT).deal().play("split split")
    assert (game.hands(), game.nets) == (["A♠ A♥", "A♣ 9♦", "A♦ A♠"], [-10])


def test_a_natural_beats_a_drawn_21():
    assert Game("A♠ K♠ 6♥ K♦ Q♦ 5♣ K♣").deal(2).play("stand").nets == [15, -10]


def test_everyone_answers_insurance_before_the_peek_or_any_move():
    game = Game("A♠ 9♠ A♥ K♦ 9♦ K♣").deal(2)
    with pytest.raises(Refusal, match="Take or decline insurance first"):
        game.press("hit", 2)
    assert game.press("insure", 2) == (Moved(2, Move.INSURE, game.now, stake=500),)
    assert game.table.phase is Phase.INSURANCE
    with pytest.raises(Refusal, match="You have answered"):
        game.press("hit", 2)
    assert (
        kinds(game.press("decline", 1)) == "Moved DealerPlayed Settled Settled RoundEnded Committed"
    )
    assert game.nets == [0, 0]


@pytest.mark.parametrize(
    ("shoe", "pays", "even"),
    [("A♠ A♥ K♦ 5♣", "3:2", True), ("A♠ A♥ K♦ 5♣", "6:5", False), ("Q♠ A♥ K♦ 5♣", "3:2", False)],
)
def test_even_money_is_an_insured_natural_at_three_to_two(shoe, pays, even):
    round_ = Game(shoe, blackjack_pays=pays).deal().round
    assert is_even_money(round_.boxes[0], round_) is even


def test_odd_bets_pay_exactly():
    assert Game("A♠ 6♥ K♦ 5♣").deal(main=5).nets == [7.5]
    assert Game("A♠ 6♥ K♦ 5♣", blackjack_pays="6:5").deal(main=7).nets == [8.4]
    assert Game("K♠ 6♥ 6♦ 5♣").deal(main=7).play("surrender").nets == [-3.5]
    assert Game("K♠ A♥ Q♦ 7♣").deal(main=7).play("insure stand").nets == [3.5]


def test_an_illegal_move_says_what_is_legal():
    with pytest.raises(Refusal, match=r"can't split this hand. You can hit, stand, double or surr"):
        Game("K♠ 6♥ 9♦ 9♣").deal().press("split")
