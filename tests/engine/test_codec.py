"""The stored format. Old logs must stay readable, so these lines may be added to, not changed."""

import json
from typing import get_args

import pytest

from bot.engine import events
from bot.engine.bets import Bet
from bot.engine.codec import decode, encode, read_rules, stray_keys, write_rules
from bot.engine.hands import Move
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe
from tests.engine.game import cards

RULES = """{"decks": 6, "hit_soft_17": false, "blackjack_pays": "3:2", "double_on": "any",
    "double_after_split": true, "max_hands": 4, "resplit_aces": false, "hit_split_aces": false,
    "surrender": true, "peek": true, "penetration": 75, "side_bets": true, "hints": true,
    "min_bet": 5, "max_bet": 10000, "seats": 7, "tables": 10, "pace": "together",
    "bet_seconds": 15, "turn_seconds": 45}"""
SECRET, HEX = bytes(range(32)), "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
ACE, TEN = cards("A♠ 10♥")
SHOE = Shoe.fresh(6).without(ACE, TEN, TEN)

STORED = {
    '{"type":"closed","at":5,"refunds":[{"player":1,"amount":500}]}': events.Closed(
        5, (events.Refund(1, 500),)
    ),
    f'{{"type": "table_opened", "rules": {RULES}}}': events.TableOpened(Rules()),
    f'{{"type": "rules_changed", "rules": {RULES}}}': events.RulesChanged(Rules()),
    f'{{"type": "committed", "round": 2, "commitment": "ab", "secret": "{HEX}"}}': (
        events.Committed(2, "ab", SECRET)
    ),
    '{"type": "committed", "round": 2, "commitment": "ab"}': events.Committed(2, "ab"),
    '{"type": "gathered", "player": 3, "at": 9}': events.Gathered(3, 9),
    """{"type": "bet_placed", "at": 9, "bet": {"player": 3, "main": 1000, "pairs": 100,
    "trio": 200, "interaction": "77", "seed": "cd", "unannounced": true}}""": events.BetPlaced(
        Bet(3, 1000, {"pairs": 100, "trio": 200}, "77", "cd", True), 9
    ),
    '{"type": "bet_refunded", "player": 3, "amount": 1300}': events.BetRefunded(3, 1300),
    '{"type": "left", "player": 3}': events.Left(3),
    '{"type": "paused", "at": 9}': events.Paused(9),
    '{"type": "resumed", "at": 9}': events.Resumed(9),
    '{"type": "voided", "at": 9}': events.Voided(9),
    '{"type": "restored", "at": 9}': events.Restored(9),
    '{"type": "restored", "at": 9, "refunds": [{"player": 3, "amount": 500}]}': events.Restored(
        9, (events.Refund(3, 500),)
    ),
    """{"type": "dealt", "round": 2, "at": 9, "bets": [{"player": 3, "main": 500}],
    "shoe": "5666666666666666666666466666666666666666666666666666",
    "cards": "KC 2D TH", "hole": "AS"}""": events.Dealt(
        2, 9, (Bet(3, 500),), SHOE, cards("K♣ 2♦ 10♥"), ACE
    ),
    '{"type": "hinted", "player": 3}': events.Hinted(3),
    """{"type": "moved", "player": 3, "move": "double", "at": 9, "card": "TH", "stake": 500,
    "missed": 2}""": events.Moved(3, Move.DOUBLE, 9, TEN, 500, None, 2),
    '{"type": "moved", "player": 3, "move": "stand", "at": 9, "forced": "idle"}': events.Moved(
        3, Move.STAND, 9, forced=events.Forced.IDLE
    ),
    '{"type": "drew", "player": 3, "card": "AS"}': events.Drew(3, ACE),
    '{"type": "dealer_played"}': events.DealerPlayed(),
    '{"type": "dealer_played", "cards": "AS TH"}': events.DealerPlayed((ACE, TEN)),
    '{"type": "settled", "player": 3, "staked": 500, "returned": 0}': events.Settled(3, 500, 0),
    f'{{"type": "round_ended", "at": 9, "secret": "{HEX}"}}': events.RoundEnded(9, SECRET),
}


@pytest.mark.parametrize(("text", "event"), STORED.items(), ids=range(len(STORED)))
def test_the_stored_form(text, event):
    assert json.loads(json.dumps(encode(event))) == json.loads(text)
    assert decode(json.loads(text)) == event
    assert not stray_keys(json.loads(text))


@pytest.mark.parametrize(
    ("stored", "solo_seconds"),
    [
        ({"turn_seconds": 45}, 600),
        ({"turn_seconds": 30}, 30),
        ({"turn_seconds": 45, "solo_seconds": 45}, 45),
        ({"turn_seconds": 30, "solo_seconds": 600}, 600),
    ],
)
def test_a_record_gives_a_lone_player_the_time_that_it_always_did(stored, solo_seconds):
    record = json.loads(RULES) | stored
    assert read_rules(record).solo_seconds == solo_seconds
    assert json.dumps(write_rules(read_rules(record))) == json.dumps(record)


def test_every_kind_of_event_and_every_word_is_pinned():
    assert {type(event) for event in STORED.values()} == set(get_args(events.Event))
    assert " ".join(Move) == "hit stand double split surrender insure decline"
    assert " ".join(events.Forced) == "idle away"


def test_a_key_from_a_later_version_is_ignored_but_can_be_found():
    data = {"type": "bet_placed", "at": 9, "bet": {"player": 3, "main": 500, "tip": 1}}
    assert (decode(data), stray_keys(data)) == (events.BetPlaced(Bet(3, 500), 9), {"tip"})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "expected an object"),
        ({"type": ["left"]}, "type is missing or unknown"),
        ({"type": "left"}, "player is missing"),
        ({"type": "left", "player": True}, "player: expected a whole number"),
        ({"type": "left", "player": 1.0}, "player: expected a whole number"),
        ({"type": "left", "player": -1}, "out of range"),
        ({"type": "drew", "player": 1, "card": "1S"}, "not a card"),
        ({"type": "moved", "player": 1, "move": "fold", "at": 0}, "move: 'fold'"),
        ({"type": "round_ended", "at": 0, "secret": "g" * 64}, "64 hex digits"),
        ({"type": "round_ended", "at": 0, "secret": "00"}, "64 hex digits"),
        ({"type": "dealt", "round": 1, "at": 0, "bets": [], "shoe": "0" * 52}, "52 digits"),
        ({"type": "table_opened", "rules": {}}, "the rule decks is missing"),
        ({"type": "table_opened", "rules": json.loads(RULES) | {"decks": 9}}, "from 1 to 8"),
        ({"type": "table_opened", "rules": json.loads(RULES) | {"peek": 1}}, "true or false"),
        ({"type": "table_opened", "rules": json.loads(RULES) | {"decks": []}}, "cannot be a list"),
    ],
)
def test_anything_wrong_is_a_value_error_that_names_it(data, cause):
    with pytest.raises(ValueError, match=cause):
        decode(data)
