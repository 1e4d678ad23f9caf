"""A changed round is caught, and the mismatch is named."""

import json
import random
import re
from dataclasses import replace

import pytest

from bot.engine.commands import Leave
from bot.engine.fairness import SEALED_KEYS
from bot.engine.rules import KEYS, RULES
from bot.engine.seals import commitment_for
from bot.engine.shoe import Shoe
from bot.engine.transcript import Line, public
from tests.cli.verify.rounds import find, in_play, longest, two_rounds
from tests.engine.game import Game, wandered

AMOUNTS = ("main", "pairs", "trio", "stake", "staked", "returned")
UNSEALED = {"format", "type", "seq", "at", "forced", "missed", "scheme", *KEYS} - {*SEALED_KEYS}
SPOT = re.compile(r"Mismatch at table \d+(, round \d+)?(, event \d+|, round \d+): .+\.\n")


def altered(key, value, rng):
    """Yield well-formed values that differ from this one in one place."""
    if key in ("card", "hole", "cards"):
        held = value.split()
        for place, card in enumerate(held):
            other = rng.choice([c for c in (card[0] + "S", card[0] + "H", "9D") if c != card])
            yield " ".join([*held[:place], other, *held[place + 1 :]])
    elif key in ("secret", "seed", "commitment", "shoe", "channel"):
        place = rng.randrange(len(value))
        yield value[:place] + ("2" if value[place] == "1" else "1") + value[place + 1 :]
    elif key == "move":
        yield rng.choice([m for m in ("hit", "stand", "double", "insure", "decline") if m != value])
    elif key not in RULES:
        yield (not value) if isinstance(value, bool) else value + (100 if key in AMOUNTS else 1)
    else:
        yield rng.choice([other for other in RULES[key].values if other != value])


def tamperings(data, rng):
    """Change each value in turn, in place, and yield its key. Times and notes decide nothing."""
    for key, value in list(data.items() if isinstance(data, dict) else enumerate(data)):
        if isinstance(value, dict | list):
            yield from tamperings(value, rng)
        elif key not in UNSEALED:
            for other in altered(key, value, rng):
                data[key] = other
                yield key
            data[key] = value


@pytest.mark.parametrize("seed", [2, 3])
def test_changing_any_one_value_of_a_transcript_is_caught_and_placed(verify, seed):
    document = longest(wandered(seed))
    changed = set()
    for key in tamperings(document, random.Random(seed)):
        status, said = verify(document)
        assert (status, bool(SPOT.fullmatch(said))) == (1, True), (key, said)
        changed.add(key)
    assert changed >= {"cards", "main", "secret", "commitment", "shoe", "returned", "channel"}
    assert verify(document)[0] == 0


def test_changing_any_one_value_of_a_logs_finished_rounds_is_caught_and_placed(verify):
    game = Game(seed=3)
    for player in (1, 2):
        game.bet(player, pairs=1, trio=2, seed="ab" * 32)
        game.play("hit" if "hit" in game.moves(player) else "").stand_all()
        game.do(Leave(player))
    lines = game.export()
    checkable = [line for line in lines if line["type"] != "left"]
    checkable.remove(find(lines, "committed"))
    for key in tamperings(checkable, random.Random(0)):
        status, said = verify(lines)
        assert (status, bool(SPOT.fullmatch(said))) == (1, True), (key, said)


@pytest.mark.parametrize("seed", [0, 2])  # in 1, a round is as valid without its last hit
def test_dropping_repeating_or_adding_an_event_in_a_transcript_is_caught(verify, seed):
    game = wandered(seed)
    document = longest(game)
    own = document["events"]
    forged = [own[:place] + own[place + 1 :] for place in range(len(own))]
    forged += [own[: place + 1] + own[place:] for place in range(len(own))]
    others = [public(line) for line in game.log[: own[-1]["seq"] + 3]][-40:]
    forged += [sorted([*own, e], key=lambda e: e["seq"]) for e in others if e not in own]
    for events in forged:
        status, said = verify(document | {"events": events})
        assert (status, bool(SPOT.fullmatch(said))) == (1, True), said


def test_dropping_or_repeating_a_line_of_a_log_is_caught(verify):
    lines = two_rounds().export()
    for place in range(len(lines)):
        assert verify(lines[:place] + lines[place + 1 :])[0] == 1
        assert verify(lines[: place + 1] + lines[place:])[0] == 1


def test_a_mismatch_says_what_should_be_there(verify):
    document = two_rounds().transcript(2)
    settled = find(document["events"], "settled")
    paid, settled["returned"] = settled["returned"] // 100, 7750
    spot = f"table 1, round 2, event {settled['seq']}"
    assert verify(document) == (
        1,
        f"Mismatch at {spot}: `returned` is 77.5, but should be {paid}.\n",
    )


@pytest.mark.parametrize("shuffles", [False, True], ids=["takes a card out", "shuffles early"])
def test_a_host_who_changes_the_shoe_between_rounds_is_caught_by_the_round_before(verify, shuffles):
    game = two_rounds()
    shoe = Shoe.fresh(6) if shuffles else game.round.shoe.without(game.round.shoe.card_at(0))
    game.table = game.table._replace(ended=game.round._replace(shoe=shoe))
    commitment = commitment_for(game.table, game.table.next_seal, game.rules)
    game.table = game.table._replace(next_seal=game.table.next_seal._replace(commitment=commitment))
    seq, sealed = game.log.pop()
    game.log.append(Line(seq, replace(sealed, commitment=commitment)))
    game.again()
    game.stand_all()
    assert verify(game.transcript(3))[0] == 0
    assert verify([game.transcript(3), game.transcript(2)]) == (
        1,
        "Mismatch at table 1, round 3: its shoe is not what round 2 left.\n",
    )
    status, said = verify(game.export())
    assert (status, "round 3" in said, "the shoe is not what" in said) == (1, True, True)


def test_a_seed_changed_everywhere_gives_other_cards(verify):
    game = Game(seed=1).deal(seed="ab" * 32)
    game.stand_all()
    assert "`cards` is" in verify(json.dumps(game.transcript(1)).replace("abab", "abac"))[1]


def test_a_host_who_stacks_the_cards_is_caught(verify):
    game = Game("5♠ K♥ 6♦ A♣").deal()
    assert "`cards` is 5S KH 6D, but should be" in verify(game.export())[1]


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        ("bet_placed", {"bet": {"player": 1, "main": 100}}, "outside the limits"),
        ("bet_placed", {"bet": {"player": 1, "main": 900}}, "`main` is 10, but was placed as 9"),
        ("dealt", {"shoe": "6" * 52}, "the shoe is not what"),
        ("dealt", {"hole": "AS"}, "its end is missing"),
        ("dealt", {"cards": "AS"}, "does not fit the seats"),
        ("committed", {"round": 5}, "out of turn"),
        ("committed", {"commitment": "abc"}, "not a SHA-256"),
        ("committed", {"secret": "ab" * 32}, "does not match"),
        ("moved", {"move": "insure"}, "could not insure"),
        ("moved", {"stake": 100}, "`stake` is 1, but should be 0"),
        ("moved", {"player": 2}, "not player 2's turn"),
        ("moved", {"forced": "idle"}, "cannot hit for a player"),
    ],
)
def test_the_round_in_play_is_checked_as_far_as_it_can_be(verify, kind, change, cause):
    lines = in_play().export()
    find(lines, kind).update(change)
    status, said = verify(lines)
    assert (status, cause in said) == (1, True), said


def test_a_card_in_play_must_have_been_in_the_shoe(verify):
    game = Game(seed=1, decks=1).deal()
    game.stand_all()
    game.again()
    lines = game.export()
    find(lines, "dealt")["cards"] = find(lines, "dealt", 0)["cards"]
    assert "left in the shoe" in verify(lines)[1]


def test_a_refund_must_match_its_bet(verify):
    game = in_play()
    game.bet(2, 30)
    game.do(Leave(2))
    lines = game.export()
    assert verify(lines)[0] == 0
    unpaid = [*lines[:-2], lines[-1] | {"seq": lines[-2]["seq"]}]
    assert "player 2 leaves without their bet" in verify(unpaid)[1]
    find(lines, "bet_placed")["bet"]["main"] = 4000
    assert "player 2 had not bet 30" in verify(lines)[1]
