"""Honest rounds verify, however their file was saved."""

import json
import subprocess
import sys

import pytest

from bot.engine.commands import Leave, TakeHint
from bot.engine.decide import reopen
from bot.engine.rules import Rules
from bot.engine.table import Table
from bot.engine.transcript import Line
from tests.cli.verify.rounds import as_lines, in_play, transcripts, two_rounds
from tests.engine.game import CHANNEL, Game, wandered


def test_a_transcript_says_what_it_shows_and_what_it_cannot(verify):
    game = two_rounds()
    status, said = verify(game.transcript(2))
    assert status == 0
    assert said.startswith("Verified 1 round: ")
    assert f"Channel {CHANNEL}, table 1, round 2\n" in said
    assert f"Seal (scheme 2): {game.table.seal.commitment}" in said
    assert f"Player 1: {game.hands()[0]}, bet 10" in said
    assert "Not proved: that the shoe held" in said


def test_a_log_names_its_rounds_and_the_one_in_play(verify):
    game = in_play()
    status, said = verify(game.export() + wandered(0, 40, number=2).export())
    assert status == 0
    assert "table 1: rounds 1 to 2, with no card added or missing\n" in said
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


@pytest.mark.parametrize("seed", range(5))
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


def test_a_log_many_times_the_reading_buffer_verifies_and_keeps_its_line_numbers(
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
