import doctest
from dataclasses import FrozenInstanceError

import pytest

import bot.cards
from bot.cards import Card, Deck, Rank, Suit


def test_a_card_is_a_value():
    assert len({Card(Rank.ACE, Suit.SPADES), Card(Rank.ACE, Suit.SPADES)}) == 1
    assert Card(Rank.ACE, Suit.SPADES) != Card(Rank.ACE, Suit.CLUBS)
    assert Card(Rank.ACE, Suit.SPADES) != Card(Rank.TWO, Suit.SPADES)


def test_a_card_cannot_change():
    with pytest.raises(FrozenInstanceError):
        Card(Rank.ACE, Suit.SPADES).rank = Rank.KING


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "rank"),
        ((Rank.ACE,), "suit"),
        ((None, Suit.SPADES), "rank"),
        ((Rank.ACE, None), "suit"),
        ((1, Suit.SPADES), "rank"),
        ((Rank.ACE, "cups"), "suit"),
        ((Suit.SPADES, Rank.ACE), "rank"),
    ],
)
def test_a_missing_or_wrong_rank_or_suit_is_refused(arguments, cause):
    with pytest.raises(TypeError, match=cause):
        Card(*arguments)


def test_printing():
    assert str(Card(Rank.ACE, Suit.SPADES)) == "A♠"
    assert f"{Card(Rank.TEN, Suit.HEARTS)}" == "10♥"


def test_every_card_parses_back():
    for card in Deck.standard():
        assert Card.parse(str(card)) == card


@pytest.mark.parametrize("text", ["10♥", "10h", "TH", "th", " T♥\n", "10♥\ufe0f", "10♡"])
def test_spellings(text):
    assert Card.parse(text) == Card(Rank.TEN, Suit.HEARTS)


def test_suit_letters():
    suits = [Card.parse(f"A{letter}").suit for letter in "SHDC"]
    assert suits == [Suit.SPADES, Suit.HEARTS, Suit.DIAMONDS, Suit.CLUBS]


@pytest.mark.parametrize("text", ["", "A", "♠", "10", "1S", "11S", "AX", "SA", "AS KS"])
def test_anything_else_is_not_a_card(text):
    with pytest.raises(ValueError, match="is not a card"):
        Card.parse(text)


def test_colours():
    assert {suit for suit in Suit if suit.is_red} == {Suit.HEARTS, Suit.DIAMONDS}


def test_points_are_left_to_the_game():
    card = Card.parse("KS")
    assert {name for name in dir(card) if not name.startswith("_")} == {"rank", "suit", "parse"}
    assert card.rank.value == "K"


def test_documented_examples():
    assert doctest.testmod(bot.cards) == (0, 3)
