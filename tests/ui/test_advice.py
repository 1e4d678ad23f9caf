from dataclasses import replace

import pytest

from bot.coach import grading
from bot.engine.events import Forced
from bot.engine.hands import Move
from bot.store.places import Address
from bot.ui.advice import hint_embed, hint_line
from bot.ui.images.card_emojis import EMOJI_NAMES, CardEmojis
from bot.ui.text import length
from bot.words import ENGLISH
from cogs.proof.screens.review import review_embed
from tests.engine.game import Game
from tests.ui.longest import longest_round

PICTURES = CardEmojis()
PICTURES.adopt({name: f"<:{name}:{10**19}>" for name in EMOJI_NAMES})


def seen(cards):
    game = Game(cards)
    game.bet(main=100, alone=True)
    return grading.situation(game.round, game.round.box(1))


def hinted(advice):
    return hint_embed(advice, "chips", PICTURES, ENGLISH)


def reviewed(*decisions, unit="chips"):
    return review_embed(Address(1, 1, 25), 10**6, decisions, unit, PICTURES, ENGLISH).description


@pytest.mark.parametrize(
    ("cards", "funds", "best", "reason"),
    [
        ("5S 6H 6S", 10**4, "Double", "11 wins more than it loses"),
        ("5S 6H 6S", 10**4 - 1, "Hit", "The chart says Double, but you can't afford it"),
        ("TS 6H 6S", 0, "Stand", "busts over a third of the time"),
        ("TS AH 6S", 10**4, "No insurance", "pays off if 1 card in 3"),
        ("TS AH 6S", 0, "No insurance", "You can't afford any other move"),
    ],
)
def test_a_hint_has_one_plain_reason(cards, funds, best, reason):
    advice = grading.advise(seen(cards), funds)
    embed = hinted(advice)
    assert embed.title == f"Best move: {best}"
    assert reason in embed.description.partition("On average")[0]
    assert str(hint_line(advice)).startswith(f"Best move: **{best}**. ")
    assert reason in str(hint_line(advice))


def test_what_the_cards_left_favour_is_an_aside_and_finding_it_earns_praise():
    ace = seen("TS AH 6S")
    advice = grading.advise(ace._replace(position=replace(ace.position, unseen=(1,) * 9 + (9,))))
    aside = "With the cards actually left, Insurance is even better."
    assert hinted(advice).title == "Usually the best move: No insurance"
    assert "Insurance: you win 25.00\nNo insurance: no gain or loss" in hinted(advice).description
    assert aside in hinted(advice).description
    assert aside in str(hint_line(advice))
    by_the_chart = reviewed(grading.Graded(advice, Move.DECLINE, False, None))
    assert "Perfect play" in by_the_chart
    assert aside in by_the_chart
    assert "Nice catch" in reviewed(grading.Graded(advice, Move.INSURE, False, None))
    assert "Nice catch" not in reviewed(grading.Graded(advice, Move.INSURE, True, None))


def test_a_rough_value_is_called_rough_and_is_held_against_nobody():
    pair = seen("8S 6H 8D")
    short = pair._replace(position=replace(pair.position, unseen=(0,) * 9 + (9,)))
    advice = grading.advise(short)
    assert "only an estimate" in hinted(advice).description
    review = reviewed(grading.Graded(advice, Move.HIT, False, None))
    assert "Too few cards" in review
    assert "Perfect" not in review


def test_a_review_praises_only_moves_that_the_player_made():
    stood = grading.Graded(grading.advise(seen("TS 6H KS")), Move.STAND, False, None)
    assert "Perfect play" in reviewed(stood)
    idle = reviewed(stood._replace(forced=Forced.IDLE))
    assert "out of time" in idle
    assert "Perfect" not in idle
    assert "no decision" in reviewed()


@pytest.mark.parametrize("all_wrong", [False, True])
def test_the_longest_review_fits_and_loses_no_decision(all_wrong):
    decisions = grading.review(longest_round(), 1)
    if all_wrong:  # and more of them than a shoe allows
        decisions = [max(decisions, key=lambda decision: decision.cost)] * 80
    text = reviewed(*decisions, unit="*" * 20)
    assert len(decisions) >= 55
    assert length(text) <= 4096
    assert text.count("\N{NO-BREAK SPACE}") == len(decisions)
