import doctest
import json

import pytest

from bot.engine import codec, events
from bot.engine.bets import Bet
from bot.engine.hands import Move
from bot.engine.shoe import CARDS, Shoe
from bot.store import short_events
from bot.store.short_events import lengthen, shorten

ACE, TWO, THREE, FOUR = CARDS[:4]
SECRET, HEX = b"\x01" * 32, "01" * 32
# Databases hold these, so they must be read in the same way for ever.
STORED = [
    (events.BetPlaced(Bet(7, 500), 9), ["bet_placed", [7, 500], 9]),
    (
        events.BetPlaced(Bet(7, 500, {"pairs": 100}, seed="ab"), 9),
        ["bet_placed", [7, 500, {"pairs": 100, "seed": "ab"}], 9],
    ),
    (
        events.Dealt(3, 9, (Bet(7, 500),), Shoe.fresh(1), (ACE, TWO, THREE), FOUR),
        ["dealt", 3, 9, [[7, 500]], "1" * 52, "AS 2S 3S", "4S"],
    ),
    (events.Moved(7, Move.STAND, 0), ["moved", 7, "stand", 0, None]),
    (
        events.Moved(7, Move.DOUBLE, 9, TWO, 500),
        ["moved", 7, "double", 9, "2S", {"stake": 500}],
    ),
    (events.DealerPlayed(), ["dealer_played", None]),
    (events.DealerPlayed((TWO, ACE)), ["dealer_played", "2S AS"]),
    (events.Settled(7, 500, 0), ["settled", 7, 500, 0]),
    (events.RoundEnded(9, SECRET), ["round_ended", 9, HEX]),
    (events.Committed(4, "cd", SECRET, 2), ["committed", 4, "cd", HEX, 2]),
    (events.Left(7), {"type": "left", "player": 7}),
]


@pytest.mark.parametrize(("event", "stored"), STORED)
def test_the_stored_form_of_each_event(event, stored):
    assert json.loads(json.dumps(shorten(codec.encode(event)))) == stored
    assert codec.decode(lengthen(stored)) == event


@pytest.mark.parametrize(
    "stored",
    [[], ["x"], [[]], ["settled", 7], ["settled", 7, 5, 0, 1], ["bet_placed", 7, 9], ["left", 7]],
)
def test_a_malformed_list_counts_as_damage(stored):
    with pytest.raises(ValueError, match="no known form"):
        lengthen(stored)


def test_the_examples_hold():
    assert doctest.testmod(short_events) == (0, 3)
