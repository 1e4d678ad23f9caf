import doctest

import pytest

from bot.casino.parsing import durations
from bot.casino.parsing.durations import parse_duration
from bot.engine.refusal import Refusal

HOUR = 3_600
DAY = 24 * HOUR


@pytest.mark.parametrize(
    ("seconds", "texts"),
    [
        (60, ["1 min", "a minute", "60s", "60 secs", "1m"]),
        (90 * 60, ["1h 30m", "1h30m", "1.5h", "1,5 hours", "90 mins", "an hour and 30 minutes"]),
        (12 * HOUR, ["12h", " 12 HRS ", "１２ｈ", "١٢h", "12\u00a0hours", "half a day", ".5d"]),
        (36 * HOUR, ["1d 12h", "1d12h", "1 day, 12 hours", "1 day, and 12 hours.", "1d,12h"]),
        (3 * DAY, ["3 days", "three days", "for 3 days", "3-day"]),
        (7 * DAY, ["1 week", "1w", "one week"]),
        (14 * DAY, ["a fortnight", "2 wks"]),
        (60 * DAY, ["2 months", "2mo"]),
        (365 * DAY, ["a year", "1y"]),
        (5 * 365 * DAY, ["5 years", "1 825 days"]),
    ],
)
def test_spellings(seconds, texts):
    assert {text: parse_duration(text) for text in texts} == dict.fromkeys(texts, seconds)


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        ("needs a unit", ["7", "1h 30", "1.5"]),
        ("is unclear", ["1.500 days", "1,000 hours"]),
        ("one minute to five years", ["0 days", "59s", "5y 1min", "9" * 50 + "y"]),
        ("not a length of time", ["", "forever", "-1d", "days", "1½ days", "2²d", "1e3s", "ad"]),
        ("not a length of time", ["3 moons", "500ms", "1-2 days", "1 day or so", "1 dayss"]),
        (
            "not a length of time",
            ["on hours", "once days", "1 Tag 3 hours", "für 2 days", "пол days"],
        ),
        ("at most 60 characters", ["1d " * 21]),
    ],
)
def test_refusals_name_the_cause(cause, texts):
    for text in texts:
        with pytest.raises(Refusal, match=cause):
            parse_duration(text)


def test_documented_example():
    assert doctest.testmod(durations) == (0, 1)
