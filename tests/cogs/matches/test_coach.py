"""The coach's decisions. benchmarks/match_coach.py plays it through 10,000 matches."""

import pytest

from benchmarks.match_coach import RULES, STYLES, play
from bot.engine import CHIP, Bet, Move, Table, commands
from bot.engine.decide import decide
from cogs.matches.logic import coach
from cogs.matches.screens.review import coachs_advice
from tests.stacked import Stacked


@pytest.mark.parametrize(
    ("mine", "theirs", "stake", "why"),
    [
        (2000, 1000, 50, "led by 1,000, and that bet risks less"),
        (850, 1150, 500, "behind by 300, and winning that bet closes the gap"),
        (300, 900, 300, "behind by 600, so you needed a double"),
    ],
)
def test_its_last_bet_follows_the_standings(mine, theirs, stake, why):
    stacks = mine * CHIP, (theirs * CHIP,)
    assert coach.last_bet(*stacks) == stake * CHIP
    assert why in str(coachs_advice(stake * CHIP, *stacks))


def seen(cards, mine, is_last_hand=True):
    """Both have bet 100, and the rival had 1,000. Cards go to the rival first."""
    bets = (Bet(1, 100 * CHIP), None), (Bet(2, 100 * CHIP), None)
    table = decide(Table(0, 1), commands.DealTo(bets, RULES), 0, Stacked(cards).chance).table
    return coach.seen_at(table.live, 2, {1: 1000 * CHIP, 2: mine * CHIP}, is_last_hand)


def test_it_leaves_the_chart_only_for_the_standings_on_the_last_hand():
    thirteen_against_six = "TS TH 6D QS 3H 9C"
    assert coach.move(seen(thirteen_against_six, 950, is_last_hand=False)) is Move.STAND
    assert coach.move(seen(thirteen_against_six, 1050)) is Move.STAND
    assert coach.move(seen(thirteen_against_six, 950)) is Move.DOUBLE


def test_it_cannot_tell_one_hole_card_from_another():
    assert seen("TS TH 6D QS 3H 9C", 950) == seen("TS TH 6D QS 3H 5C", 950)


def test_it_beats_a_player_who_always_bets_100():
    assert sum(play(seed, STYLES["always 100"], []) for seed in range(100)) >= 60
