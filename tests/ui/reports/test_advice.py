from dataclasses import replace

import pytest

from bot.coach import grading
from bot.engine.events import Forced
from bot.engine.hands import Move
from bot.ui.reports.advice import hint_embed, review_embed
from bot.ui.text import length
from tests.engine.game import Game
from tests.ui.longest import longest_round


def seen(cards):
    game = Game(cards)
    game.bet(main=100, alone=True)
    return grading.situation(game.round, game.round.box(1))


@pytest.mark.parametrize(
    ("cards", "funds", "best", "reason"),
    [
        ("5S 6H 6S", 10**4, "Double", "Doubling wins on average"),
        ("5S 6H 6S", 10**4 - 1, "Hit", "Doubling would be better, but you lack the chips"),
        ("TS 6H 6S", 0, "Stand", "This hand loses on average, but standing loses"),
        ("TS AH 6S", 10**4, "No insurance", "a third of the unseen cards to be tens, and 30.7%"),
        ("TS AH 6S", 0, "No insurance", "You lack the chips for any other move"),
    ],
)
def test_a_hint_has_one_plain_reason(cards, funds, best, reason):
    embed = hint_embed(grading.advise(seen(cards), funds), "chips")
    assert embed.title == f"Best move: {best}"
    assert reason in embed.description


def test_a_rough_value_is_called_rough_and_is_held_against_nobody():
    pair = seen("8S 6H 8D")
    short = pair._replace(position=replace(pair.position, unseen=(0,) * 9 + (9,)))
    advice = grading.advise(short)
    assert "rough" in hint_embed(advice, "chips").description
    review = review_embed(1, 1, [grading.Graded(advice, Move.HIT, False, None)], "chips")
    assert "Too few cards" in review.description
    assert "Perfect" not in review.description


def test_a_review_praises_only_moves_that_the_player_made():
    stood = grading.Graded(grading.advise(seen("TS 6H KS")), Move.STAND, False, None)
    assert "Perfect play" in review_embed(1, 1, [stood], "chips").description
    idle = review_embed(1, 1, [stood._replace(forced=Forced.IDLE)], "chips").description
    assert "out of time" in idle
    assert "Perfect" not in idle
    assert "no decision" in review_embed(1, 1, [], "chips").description


@pytest.mark.parametrize("all_wrong", [False, True])
def test_the_longest_review_fits_and_loses_no_decision(all_wrong):
    decisions = grading.review(longest_round(), 1)
    if all_wrong:  # and more of them than a shoe allows
        decisions = [max(decisions, key=lambda decision: decision.cost)] * 80
    text = review_embed(25, 10**6, decisions, "*" * 20).description
    assert len(decisions) >= 55
    assert length(text) <= 4096
    assert len(text.splitlines()) == len(decisions) + 2
