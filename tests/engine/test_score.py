import pytest

from bot.cards import Deck
from bot.engine.hands import is_ace, is_natural, least_value, most_value, score
from bot.engine.money import as_number, chips, signed
from tests.engine.game import cards

SPADES = Deck.standard().cards[:13]


def test_card_values():
    assert [least_value(card) for card in SPADES] == [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]
    assert [most_value(card) for card in SPADES] == [11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]
    assert tuple(filter(is_ace, SPADES)) == cards("A♠")


@pytest.mark.parametrize(
    ("hand", "total", "soft", "shown"),
    [
        ("A♠ A♦", 12, True, "soft 12"),
        ("A♠ A♦ 10♣", 12, False, "12"),
        ("A♠ 6♦ 10♣", 17, False, "17"),
        ("A♠ A♦ A♥ 6♣", 19, True, "soft 19"),
        ("A♠ K♦", 21, True, "21"),
        ("K♠ Q♦ 2♣", 22, False, "22"),
        ("", 0, False, "0"),
    ],
)
def test_at_most_one_ace_counts_eleven(hand, total, soft, shown):
    scored = score(cards(hand))
    assert (scored.total, scored.soft, str(scored)) == (total, soft, shown)
    assert (scored.is_21, scored.is_bust) == (total == 21, total == 22)


def test_a_natural_is_21_on_two_cards():
    assert is_natural(cards("Q♥ A♠"))
    assert not is_natural(cards("7♥ 7♠ 7♦"))
    assert not is_natural(cards("K♥ Q♠"))


def test_chips_are_written_exactly():
    amounts = (0, 5, 750, 100_000, -123_450)
    assert [chips(amount) for amount in amounts] == ["0", "0.05", "7.5", "1,000", "-1,234.5"]
    assert [signed(amount) for amount in (1500, 0, -50)] == ["+15", "0", "-0.5"]
    assert [repr(as_number(amount)) for amount in (750, -1000)] == ["7.5", "-10"]
