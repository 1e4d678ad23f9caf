"""Review."""

import re

import pytest

from tests.cogs.rounds import SIXTEEN, figure, finish, told
from tests.simulated import private, text


async def test_review_sets_each_decision_beside_the_best_with_the_hints_own_figures(club):
    table = await club.play(club.ann, cards=SIXTEEN)
    await club.press(club.bob, table, "Join")
    hint = private(await club.press(club.ann, table, "Hint"))
    for move in ("Hit", "Stand"):
        await club.press(club.ann, table, move)
    review = private(await club.press(club.ann, table, "Review"))
    assert "Hit (after a hint)\nBest move: Stand. The dealer's 6 busts over a third" in review
    worth = {move: -float(value) for move, value in re.findall(r"(\w+): you lose ([\d.]+)", hint)}
    assert figure("Cost", review) == pytest.approx(worth["Stand"] - worth["Hit"], abs=0.011)
    assert "Stand\nMost cards would bust 20" in review


async def test_an_all_in_player_is_neither_told_to_double_nor_blamed_for_not_doubling(club):
    table = await club.play(club.ann, "all", "5S 6H 6S TC 9D TD")
    hint = text((await club.press(club.ann, table, "Hint")).response)
    assert "Best move: Hit" in hint
    assert "The chart says Double, but you can't afford it" in hint
    table = await finish(club, club.bob, "5S 6H 6S TC 9D TD", "all", "Hit Stand")
    assert "Perfect play" in private(await club.press(club.bob, table, "Review"))
    assert "100.0% of 2 moves" in await told(club, club.bob, "stats")
    await finish(club, club.bob, "5S 6H 6S TC 9D TD", "half", "Hit Stand")
    assert "75.0% of 4 moves" in await told(club, club.bob, "stats")


async def test_a_move_is_judged_by_the_wallet_as_it_was_then(club):
    eleven = "5S 6H 6S TC 9D TD"
    table = await club.play(club.ann, "600", eleven)
    await club.press(club.ann, table, "Hit")
    await club.ask(club.ann, "daily")
    await club.press(club.ann, table, "Stand")
    review = await club.press(club.ann, table, "Review")
    assert "Perfect play" in private(review)
    proof = await club.press(club.ann, review.response, "Verify")
    assert b"could_pay" not in club.download(proof)[1]

    table = await club.play(club.bob, "500", eleven)
    await club.press(club.bob, table, "Hit")
    await club.ask(club.bob, "give", member=club.ann, amount="1")
    await club.press(club.bob, table, "Stand")
    assert "Best move: Double" in private(await club.press(club.bob, table, "Review"))


async def test_an_index_play_at_its_count_is_right_and_a_wrong_double_is_explained(club):
    table = await finish(club, club.ann, "TS TH 5S 9C TD", moves="Hit")  # the chart surrenders
    review = private(await club.press(club.ann, table, "Review"))
    assert "Perfect play" in review
    assert "The true count is -1, and Surrender is right only from 0 up." in review
    assert "100.0% of 1 move" in await told(club, club.ann, "stats")
    table = await finish(club, club.ann, "TS 6H 3S TC 2D 9D", moves="Double")
    assert "doubling doubles the loss" in private(await club.press(club.ann, table, "Review"))
