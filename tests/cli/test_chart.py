import json

from bot.cli import main
from tests.coach import reference


def test_the_json_is_shaped_like_a_published_chart(capsys):
    published = reference.read("basic_strategy.json")
    assert main(["chart", "--json"]) == 0
    chart = json.loads(capsys.readouterr().out)
    assert chart == {"upcards": published["upcards"], **published["charts"]["s17"]}


def test_a_rule_goes_on_top_of_a_preset(capsys):
    assert main(["chart", "--preset", "single_DECK", "--rule", "max_hands=1"]) == 0
    out = " ".join(capsys.readouterr().out.split())
    assert out.startswith("1 deck. Dealer hits soft 17.")
    assert "Hard 2 3 4 5 6 7 8 9 T A" in out
    assert "8 H H H Dh Dh H H H H H" in out
    assert "Dh double, else hit" in out
    assert "Pairs" not in out
