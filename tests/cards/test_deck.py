import random
from collections import Counter
from dataclasses import FrozenInstanceError, dataclass, replace
from itertools import permutations, product

import pytest

from bot.cards import Card, Deck, EmptyDeckError, Rank, Suit


@dataclass(frozen=True)
class Tarot:
    number: int
    name: str


@dataclass(frozen=True)
class TableCard(Card):
    face_up: bool = False


@pytest.mark.parametrize("decks", [1, 6])
def test_standard_decks_hold_each_card_once_each(decks):
    deck = Deck.standard(decks)
    assert len(deck) == 52 * decks
    assert Counter(deck) == {Card(rank, suit): decks for rank, suit in product(Rank, Suit)}


def test_there_must_be_a_pack():
    with pytest.raises(ValueError, match="at least one"):
        Deck.standard(0)


def test_a_deck_is_a_value_with_its_own_copy_of_the_cards():
    cards = [1, 2]
    deck = Deck[int](cards)
    cards.clear()
    assert {deck} == {Deck(iter([1, 2]))}
    assert deck != Deck([2, 1])
    with pytest.raises(FrozenInstanceError):
        deck.cards = ()


def test_every_change_makes_a_new_deck():
    deck = Deck("abc")
    assert deck.peek() == "a"
    assert deck.draw() == ("a", Deck("bc"))
    assert deck.deal(0) == ((), deck)
    assert deck.deal(2) == (("a", "b"), Deck("c"))
    assert deck.deal(3) == (("a", "b", "c"), Deck())
    assert deck.push("z") == Deck("zabc")
    assert deck.shuffle() is not deck
    assert list(deck) == ["a", "b", "c"]


@pytest.mark.parametrize("take", [Deck.peek, Deck.draw])
def test_an_empty_deck_says_so(take):
    with pytest.raises(EmptyDeckError, match="empty"):
        take(Deck())


def test_dealing_too_many_or_fewer_than_none():
    with pytest.raises(EmptyDeckError, match="4 cards from a deck of 3"):
        Deck("abc").deal(4)
    with pytest.raises(ValueError, match="-1"):
        Deck("abc").deal(-1)


def test_a_shuffle_keeps_the_cards_and_follows_its_seed():
    deck = Deck.standard(2)
    shuffled = deck.shuffle(random.Random(1))
    assert Counter(shuffled) == Counter(deck)
    assert shuffled == deck.shuffle(random.Random(1))
    assert shuffled != deck.shuffle(random.Random(2))


def test_an_unseeded_shuffle_does_not_come_from_the_shared_generator():
    state = random.getstate()
    assert Deck.standard().shuffle() != Deck.standard().shuffle()
    assert random.getstate() == state


def test_every_order_is_equally_likely():
    rng, expected = random.Random(1), 500
    orders = list(permutations("abcd"))
    seen = Counter(tuple(Deck("abcd").shuffle(rng)) for _ in range(expected * len(orders)))
    chi_squared = sum((seen[order] - expected) ** 2 / expected for order in orders)
    assert chi_squared < 49.7  # the 99.9th percentile, with 23 degrees of freedom


def test_a_deck_of_tarot_cards():
    fool, magician, tower = Tarot(0, "The Fool"), Tarot(1, "The Magician"), Tarot(16, "The Tower")
    deck = Deck([fool, magician]).push(tower)
    assert deck.draw() == (tower, Deck([fool, magician]))
    assert set(deck.shuffle()) == {fool, magician, tower}


def test_a_subclass_with_a_face_up_flag():
    card, rest = Deck(TableCard(card.rank, card.suit) for card in Deck.standard()).draw()
    turned = rest.push(replace(card, face_up=True)).peek()
    assert (card.face_up, turned.face_up, str(turned)) == (False, True, "A♠")
    with pytest.raises(TypeError, match="suit"):
        TableCard(Rank.ACE, None)
