import re
from pathlib import Path

import pytest

from bot.engine.presets import PRESETS
from bot.engine.refusal import Refusal
from bot.engine.rules import KEYS, Rules


def test_the_manual_lists_every_rule_with_its_default_and_every_preset():
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    defaults = dict(re.findall(r"^\| `(\w+)` \| [^|]+ \| (\S+) \|", page, re.MULTILINE))
    assert tuple(defaults) == KEYS
    assert Rules().changed(defaults) == Rules()
    for name, preset in PRESETS.items():
        [row] = re.findall(rf"^\| {name} \|.*", page, re.MULTILINE)
        assert Rules().changed(dict(re.findall(r"`(\w+)=(.+?)`", row))) == preset.rules


@pytest.mark.parametrize(
    ("key", "text", "rules"),
    [
        ("decks", " 8 ", Rules(decks=8)),
        ("Hit-Soft-17", "Yes", Rules(hit_soft_17=True)),
        ("peek", "FALSE", Rules(peek=False)),
        ("penetration", "50%", Rules(penetration=50)),
        ("penetration", "0", Rules(penetration=0)),
        ("max_bet", "25,000", Rules(max_bet=25_000)),
        ("max_bet", "1 000 000", Rules(max_bet=10**6)),
        ("blackjack_pays", "6:5", Rules(blackjack_pays="6:5")),
        ("pace", "Turns", Rules(pace="turns")),
    ],
)
def test_typed_values(key, text, rules):
    assert Rules().changed({key: text}) == rules


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("decks", "9", "from 1 to 8"),
        ("decks", "0", "from 1 to 8"),
        ("decks", True, "from 1 to 8"),
        ("decks", "9" * 5000, "from 1 to 8"),
        ("peek", "maybe", "true or false"),
        ("peek", 1, "true or false"),
        ("blackjack_pays", "2:1", "3:2, 6:5 or 1:1"),
        ("double_on", "8-11", "any, 9-11 or 10-11"),
        ("max_hands", "5", "from 1 to 4"),
        ("penetration", "91", "from 0 to 90"),
        ("max_bet", "2,5", "whole number"),
        ("min_bet", "10001", "minimum bet .10,001. cannot be above the maximum"),
        ("seats", "8", "from 1 to 7"),
        ("tables", "26", "from 1 to 25"),
        ("pace", "fast", "together or turns"),
        ("bet_seconds", "0", "from 1 to 600"),
        ("turn_seconds", "601", "from 1 to 600"),
        ("jokers", "2", "no rule 'jokers'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_value_is_refused_with_the_right_ones(key, value, cause):
    with pytest.raises(Refusal, match=cause):
        Rules().changed({key: value})
