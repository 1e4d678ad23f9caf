import copy
import json
import os
import random
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from bot.cli import main
from bot.engine.commands import Leave, TakeHint
from bot.engine.decide import reopen
from bot.engine.events import RoundEnded
from bot.engine.fairness import SEALED_KEYS
from bot.engine.rules import ALLOWED, KEYS, Rules
from bot.engine.seals import commitment_for
from bot.engine.table import Table
from bot.engine.transcript import Line, public
from tests.engine.game import CHANNEL, Game, wandered

AMOUNTS = ("main", "pairs", "trio", "stake", "staked", "returned")
UNSEALED = {"format", "type", "seq", "at", "forced", "missed", "scheme", *KEYS} - {*SEALED_KEYS}
SPOT = re.compile(r"Mismatch at table \d+(, round \d+)?(, event \d+|, round \d+): .+\.\n")


@pytest.fixture
def verify(tmp_path, capsys):
    """Check bytes, text, a transcript or a log's lines. Return the exit status and the output."""

    def call(content):
        if isinstance(content, dict | list):
            content = as_lines([content] if isinstance(content, dict) else content)
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["verify", str(tmp_path / "file")])
        out, err = capsys.readouterr()
        assert not (out if status == 2 else err)
        return status, out + err

    return call


def as_lines(records, **style):
    return "".join(json.dumps(record, **style) + "\n" for record in records)


def transcripts(game):
    ended = sum(isinstance(line.event, RoundEnded) for line in game.log)
    return [game.transcript(number) for number in range(1, ended + 1)]


def longest(game):
    """Return the longest transcript that has no replaced seal, which nothing vouches for."""
    sealed_once = [found for found in transcripts(game) if str(found).count("commitment") == 1]
    return max(sealed_once, key=lambda found: len(found["events"]))


def two_rounds(seed=4):
    game = Game(seed=seed)
    game.bet(unannounced=True)
    game.stand_all()
    game.again()
    game.stand_all()
    return game


def in_play():
    game = two_rounds()
    game.again()
    assert game.play("hit").table.live
    return game


def find(lines, kind, which=-1):
    return [line for line in lines if line["type"] == kind][which]


def test_a_transcript_says_what_it_shows_and_what_it_cannot(verify):
    game = two_rounds()
    status, said = verify(game.transcript(2))
    assert status == 0
    assert said.startswith("Verified 1 round: ")
    assert f"Channel {CHANNEL}, table 1, round 2\n" in said
    assert f"Seal (scheme 2): {game.table.seal.commitment}" in said
    assert f"Player 1: {game.hands()[0]}, staked 10" in said
    assert "A lone transcript cannot show the shoe's continuity" in said
    assert "not shown" not in said
    assert "not shown before the bets in round 1." in verify(game.transcript(1))[1]


def test_a_log_names_its_rounds_and_the_one_in_play(verify):
    game = in_play()
    status, said = verify(game.export() + wandered(0, 40, number=2).export())
    assert status == 0
    assert "table 1: rounds 1 to 2, each shoe following from the last\n" in said
    assert "not shown before the bets in round 1." in said
    assert "Round 3 is in play: its cards cannot be checked yet." in said
    assert "table 2: " in said
    game.stand_all()
    waiting = f"round 4, not checkable yet: {game.table.next_seal.commitment}"
    assert waiting in verify(game.export())[1]


def test_a_reopened_table_says_where_its_log_starts(verify):
    game = Game()
    events, game.table = reopen(Table(CHANNEL, 1), 9, game.chance)
    game.log = [Line(seq, event) for seq, event in enumerate(events, 1)]
    game.bet()
    game.stand_all()
    status, said = verify([line | {"seq": line["seq"] + 40} for line in game.export()])
    assert (status, "starts at event 41" in said, "round 9, from a fresh" in said) == (
        0,
        True,
        True,
    )


@pytest.mark.parametrize("seed", range(8))
def test_random_play_verifies_wherever_the_log_stops(verify, seed):
    for steps in (100, 107, 300):
        game = wandered(seed, steps)
        rounds = transcripts(game)
        for content in (game.export(), rounds):
            status, said = verify(content)
            assert (status, said.split()[:2]) == (0, ["Verified", str(len(rounds))])


def test_a_transcript_leaves_out_what_it_could_not_vouch_for(verify):
    game = two_rounds()
    game.again()
    game.bet(2, 30)
    game.do(Leave(2))
    game.rules = Rules(decks=2)
    game.bet(3, 40)
    game.do(Leave(3))
    game.bet(1, 20)
    game.stand_all()
    game.do(TakeHint(1, 4, game.table.version))
    game.stand_all()
    assert verify(game.transcript(3))[0] == verify(game.transcript(4))[0] == 0
    kinds = " ".join(event["type"] for event in game.transcript(4)["events"])
    assert kinds.startswith("rules_changed bet_placed committed dealt moved")


SAVED = {
    "BOM": lambda records: as_lines(records).encode("utf-8-sig"),
    "CRLF": lambda records: as_lines(records, indent=2).replace("\n", "\r\n"),
    "CR": lambda records: as_lines(records).replace("\n", "\r"),
    "UTF-16": lambda records: as_lines(records).encode("utf-16"),
    "UTF-16 with no BOM": lambda records: as_lines(records).encode("utf-16-be"),
    "pretty and sorted": lambda records: as_lines(records, indent="\t", sort_keys=True),
    "blank lines": lambda records: "\n" + as_lines(records).replace("\n", " \n\n"),
    "no last newline": lambda records: as_lines(records).rstrip(),
    "code fence": lambda records: f"```json\n{as_lines(records)}```",
    "array": lambda records: json.dumps(records),
    "pretty array": lambda records: json.dumps(records, indent=4),
    "channel as a number": lambda records: as_lines([r | {"channel": CHANNEL} for r in records]),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_file_saved_again_by_an_editor_gives_the_same_answer(verify, save):
    game = in_play()
    for records in ([game.transcript(2)], game.export()):
        assert verify(save(records)) == (0, verify(records)[1])


def test_a_log_many_times_the_reading_window_verifies_and_keeps_its_line_numbers(
    verify, monkeypatch
):
    lines = wandered(0, 200).export()
    whole = verify(lines)
    monkeypatch.setattr("bot.cli.verify.transcripts._MAX_RECORD", 1500)
    assert verify(lines) == verify(json.dumps(lines, indent=1)) == whole
    assert f"Line {len(lines) + 1} cannot" in verify(as_lines(lines) + "oops")[1]


def test_standard_input(tmp_path):
    log = as_lines(two_rounds().export()).encode()
    done = subprocess.run(
        [sys.executable, "-m", "bot.cli", "verify", "-"], input=log, capture_output=True
    )
    assert (done.returncode, done.stdout[:17]) == (0, b"Verified 2 rounds")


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
    elif key not in ALLOWED:
        yield (not value) if isinstance(value, bool) else value + (100 if key in AMOUNTS else 1)
    else:
        yield rng.choice([other for other in ALLOWED[key] if other != value])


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


@pytest.mark.parametrize("seed", range(1, 4))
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


def test_a_host_who_takes_cards_out_between_rounds_is_caught_by_the_log_alone(verify):
    game = two_rounds()
    game.table = game.table._replace(round=game.round.take(game.round.shoe.card_at(0)))
    commitment = commitment_for(game.table, game.table.next_seal, game.rules)
    game.table = game.table._replace(next_seal=game.table.next_seal._replace(commitment=commitment))
    seq, sealed = game.log.pop()
    game.log.append(Line(seq, replace(sealed, commitment=commitment)))
    game.again()
    game.stand_all()
    assert verify(game.transcript(3))[0] == 0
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


BROKEN = {
    "empty": (lambda _: "", "The file is empty"),
    "blank": (lambda _: "\ufeff \r\n", "The file is empty"),
    "empty array": (lambda _: "[]", "The file is empty"),
    "prose": (lambda _: "\nhello", "Line 2 cannot be read: it is not JSON"),
    "binary": (lambda _: b"\x89PNG\r\n\x1a\n\xff", "not text"),
    "other JSON": (lambda _: '{"name": 1}', "expected a round's transcript or a line"),
    "scalar": (lambda _: "null", "expected a round's transcript or a line"),
    "cut short": (lambda text: text[:-30], "stops in the middle"),
    "open array": (lambda text: "[" + text, "closing bracket is missing"),
    "trailing junk": (lambda text: text + "}", "not JSON"),
    "deep arrays": (lambda _: "[" * 100_000, "nested too deeply"),
    "deep objects": (lambda _: '{"a":' * 100_000, "nested too deeply"),
    "long text": (lambda _: '{"a": "' + "x" * 5_000_000, "limit of 1,000,000 characters"),
    "long list": (lambda _: '{"a": [' + "0," * 600_000 + "0]}", "limit of 1,000,000 characters"),
    "long number": (lambda _: '{"seq": ' + "9" * 5000 + "}", "Line 1 cannot be read"),
    "format": (lambda text: text.replace("round-1", "round-2"), "format should be"),
    "no events": (lambda text: text.replace('"events"', '"moves"'), "no list of events"),
    "rounded id": (lambda text: text.replace(f'"{CHANNEL}"', "1.2e18"), "`channel` should be"),
    "bad card": (lambda text: text.replace('"hole": "', '"hole": "X'), "in event 4, hole: "),
    "NaN": (lambda text: text.replace('"main": 1000', '"main": NaN'), "in event 3, bet: main"),
    "key twice": (
        lambda text: text.replace('"hole"', '"hole": "AS", "hole"'),
        "the key 'hole' appears twice in event 4",
    ),
    "unknown key": (lambda text: text.replace('"staked"', '"card": "AS", "staked"'), "'card'"),
}


@pytest.mark.parametrize(("damage", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_file_that_cannot_be_checked_exits_2_with_the_cause(verify, damage, cause):
    status, said = verify(damage(json.dumps(two_rounds().transcript(1))))
    assert (status, cause in said) == (2, True), said


def test_a_log_with_no_finished_round_exits_2(verify):
    status, said = verify(Game(seed=1).deal().export())
    assert (status, "no finished round" in said) == (2, True)


def test_an_oversized_or_missing_file_exits_2(tmp_path, capsys):
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", 10**9 + 1)
    for name, cause in (("huge", "limit of 1 GB"), ("gone", "Cannot read"), ("", "Cannot read")):
        assert main(["verify", str(tmp_path / name)]) == 2
        assert cause in capsys.readouterr().err


def test_no_odd_value_or_missing_key_anywhere_gives_a_traceback(verify):
    rng, lines = random.Random(0), in_play().export()
    odd = [None, True, 0, 2**63 - 1, -1, 1.5, "", "AS", "\ud800", "1" * 52, [], [{}], {}, "stand"]
    statuses = set()
    for _ in range(150):
        forged = copy.deepcopy(lines)
        line = rng.choice(forged)
        line = rng.choice([line, line, line.get("bet", line), line.get("rules", line)])
        key = rng.choice(list(line))
        line[key] = rng.choice(odd)
        if rng.random() < 0.2:
            del line[key]
        statuses.add(verify(forged)[0])
    assert {1, 2} <= statuses <= {0, 1, 2}
