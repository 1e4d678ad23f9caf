"""A file that cannot be checked is refused with the cause."""

import copy
import json
import os
import random

import pytest

from bot.cli import main
from tests.cli.verify.rounds import in_play, two_rounds
from tests.engine.game import CHANNEL, Game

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
    "unopened array": (lambda text: text + "]", "closing bracket is missing"),
    "trailing junk": (lambda text: text + "}", "not JSON"),
    "deep arrays": (lambda _: "[" * 100_000, "closing bracket is missing"),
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
