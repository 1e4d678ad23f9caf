import pytest

from bot.cards import Card, Deck, Hand


def test_a_hand_holds_cards_in_the_order_that_they_came():
    dealt, _ = Deck.standard().deal(2)
    hand = Hand(dealt).add(Card.parse("TH"), Card.parse("AS"))
    assert str(hand) == "A♠ 2♠ 10♥ A♠"
    assert len(hand) == 4
    assert hand[2] == Card.parse("TH")


def test_a_hand_is_a_value():
    hand = Hand(["The Fool"])
    assert {hand.add("The Tower")} == {Hand(["The Fool", "The Tower"])}
    assert list(hand) == ["The Fool"]
    with pytest.raises(TypeError):
        hand[0] = "The Sun"


def test_an_empty_hand():
    assert not Hand()
    assert str(Hand()) == ""
