import pytest

from bot.engine.refusal import Refusal
from bot.engine.side_bets import SIDE_BETS
from tests.engine.game import Game, cards


@pytest.mark.parametrize(
    ("hand", "pays"),
    [
        ("8♠ 8♠", 25),
        ("8♠ 8♣", 12),
        ("8♥ 8♦", 12),
        ("8♠ 8♦", 6),
        ("K♠ Q♠", None),
        ("7♥ 7♥ 7♥", 100),
        ("9♣ J♣ 10♣", 40),
        ("7♥ 7♥ 7♦", 30),
        ("3♥ A♠ 2♦", 10),
        ("Q♥ K♠ A♦", 10),
        ("K♥ A♠ 2♦", None),
        ("K♥ A♥ 2♥", 5),
        ("7♥ 7♥ 8♥", 5),
        ("K♥ K♠ Q♦", None),
    ],
)
def test_only_the_best_line_pays(hand, pays):
    side = SIDE_BETS["pairs" if len(cards(hand)) == 2 else "trio"]
    line = side.judge(*cards(f"{hand} 8♠")[:3])
    assert (line and line.pays) == pays


@pytest.mark.parametrize(
    ("shoe", "moves", "net"),
    [
        ("8♠ 8♥ 8♠ K♣", "surrender", -5 + 2 * 25 + 3 * 30),
        ("8♠ 7♥ 8♦ K♣ 9♦ 9♣", "split stand stand", 2 * 6 - 3),
        ("Q♠ A♥ K♦ K♣", "decline", -10 - 2 + 3 * 10),
        ("K♠ 5♥ 6♦ K♣ K♦", "hit", -15),
    ],
)
def test_the_first_cards_settle_them_whatever_the_hand_does(shoe, moves, net):
    assert Game(shoe).deal(pairs=2, trio=3).play(moves).nets == [net]


def test_they_can_be_turned_off_and_have_a_limit():
    with pytest.raises(Refusal, match="Side bets are off"):
        Game(side_bets=False).bet(trio=1)
    with pytest.raises(Refusal, match="from 1 to 50"):
        Game(max_bet=50).bet(pairs=51)
