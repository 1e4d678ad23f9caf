"""Hints, reviews, and the grades behind `stats`."""

import re

import pytest

from tests.cogs.rounds import LOSS, NATURAL, PUSH, WIN, figure, finish, together, told
from tests.simulated import buttons, open_club, private, text

SIXTEEN = "TS 6H 6S TC 4D TD"  # against a 6, where hitting is a mistake


async def graded(club, who):
    return (await club.bot.casino.bank.find(club.guild.id, who.id)).graded


async def test_a_hint_among_friends_from_a_real_worker_gives_each_moves_value_in_chips(tmp_path):
    async with open_club(f"sqlite:///{tmp_path / 'cutcard.db'}") as club:
        club.env.settle_timeout = 35  # SimCord really waits for any timer that is due sooner
        club.bot.casino.slow_worker.stop()  # only the hint's worker is wanted
        await club.manage("rules", turn_seconds=600)
        table = await club.play(club.ann, cards="AS 9H 7S TC")
        await club.press(club.bob, table, "Join")
        hint = private(await club.press(club.ann, table, "Hint"))
    # Soft 18 against 9 from six decks, as `cutcard odds` has it.
    for line in ("Hit: you lose 9.85 ✅", "Stand: you lose 18.26", "Double: you lose 28.48"):
        assert line in hint


@pytest.mark.parametrize("upcard", ["6H", "TH", "AH"])
async def test_a_hint_is_the_same_whatever_the_hole_card(club, upcard):
    await club.manage("rules", decks=1)
    hints = set()
    for player, hole in (club.ann, "2C"), (club.bob, "9C"), (club.cy, "KC"):
        table = await club.play(player, cards=f"8S {upcard} 8D {hole}")
        await club.press(club.member("Friend"), table, "Join")
        hints.add(private(await club.press(player, table, "Hint")))
    assert len(hints) == 1


async def test_a_hint_knows_the_cards_that_the_picture_showed_and_no_more(club):
    await club.manage("rules", decks=1)
    table = await together(club, "TS 2D TH 6S 3D 9C 5H", club.ann, club.bob)
    first = private(await club.press(club.ann, table, "Hint"))
    await club.press(club.bob, table, "Hit")
    assert private(await club.press_id(club.ann, table, buttons(table)["Hint"])) == first
    assert private(await club.press(club.ann, table, "Hint")) != first


async def test_the_hints_rule_takes_away_the_button_and_what_it_did(club):
    await club.manage("rules", hints=False)
    table = await club.play(club.ann, cards=WIN)
    assert "Hint" not in buttons(table)
    hint = buttons(table)["Hit"].replace("hit", "hint")
    assert "Hints are off" in private(await club.press_id(club.ann, table, hint))


async def test_review_sets_each_decision_beside_the_best_with_the_hints_own_figures(club):
    table = await club.play(club.ann, cards=SIXTEEN)
    await club.press(club.bob, table, "Join")
    hint = private(await club.press(club.ann, table, "Hint"))
    for move in ("Hit", "Stand"):
        await club.press(club.ann, table, move)
    review = private(await club.press(club.ann, table, "Review"))
    assert "Hit (after a hint)\nBest: Stand. The dealer's 6 busts over a third" in review
    worth = {move: -float(value) for move, value in re.findall(r"(\w+): you lose ([\d.]+)", hint)}
    assert figure("Cost", review) == pytest.approx(worth["Stand"] - worth["Hit"], abs=0.011)
    assert "Stand\nMost cards would bust 20" in review


async def test_a_review_offers_to_verify_its_round(club):
    review = await club.press(club.ann, await finish(club, club.ann), "Review")
    proof = await club.press(club.ann, review.response, "Verify")
    assert club.download(proof)[0].endswith(".json")


async def test_an_all_in_player_is_neither_told_to_double_nor_blamed_for_not_doubling(club):
    table = await club.play(club.ann, "all", "5S 6H 6S TC 9D TD")
    hint = text((await club.press(club.ann, table, "Hint")).response)
    assert "Best move: Hit" in hint
    assert "The chart says Double, but you cannot pay" in hint
    table = await finish(club, club.bob, "5S 6H 6S TC 9D TD", "all", "Hit Stand")
    assert "Perfect play" in private(await club.press(club.bob, table, "Review"))
    assert "100.0% of 2 decisions" in await told(club, club.bob, "stats")
    await finish(club, club.bob, "5S 6H 6S TC 9D TD", "half", "Hit Stand")
    assert "75.0% of 4 decisions" in await told(club, club.bob, "stats")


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
    assert "Best: Double" in private(await club.press(club.bob, table, "Review"))


async def test_rounds_are_graded_once_the_casino_is_quiet_and_never_during_play(club):
    for _ in range(4):
        await finish(club, club.ann)
        await club.env.advance_time(70)
    assert await graded(club, club.ann) == 0
    await club.env.advance_time(240)
    assert await graded(club, club.ann) == 4


async def test_a_casino_that_is_never_quiet_is_graded_after_a_quarter_of_an_hour(club):
    await club.manage("rules", penetration=0)  # or the chosen cards would run out
    for _ in range(14):
        await finish(club, club.ann, bet="5")
        await club.env.advance_time(75)
    assert await graded(club, club.ann) >= 12


async def test_hinted_and_timed_out_moves_do_not_count_towards_accuracy(club):
    await finish(club, club.ann, SIXTEEN, moves="Hint Hit Stand")
    table = await club.play(club.ann, cards="2S TH 3S KC")
    await club.env.advance_time(601)
    review = private(await club.press(club.ann, table, "Review"))
    assert "out of time" in review
    assert "No mistake of yours" in review
    assert "❌" not in review
    stats = await told(club, club.ann, "stats")
    assert "100.0% of 1 decision." in stats
    assert "Commonest" not in stats
    assert figure("the table made", stats) < -20


async def test_stats_tell_the_record_and_split_the_result(database_url):
    async with open_club(database_url, workers=False) as club:
        await finish(club, club.ann, NATURAL, moves="")
        costs = []
        for _ in range(2):
            table = await finish(club, club.ann, SIXTEEN, moves="Hit Stand")
            costs.append(figure("Cost", private(await club.press(club.ann, table, "Review"))))
        await finish(club, club.ann, PUSH)
        await finish(club, club.ann, LOSS, perfect_pairs="10")
        answer = await club.ask(club.bob, "stats", member=club.ann)
        stats = private(answer)
        assert club.download(answer)[1].startswith(b"\x89PNG")
    counts = ["Wins", "Even", "Losses", "Blackjacks", "Biggest win", "won", "lost"]
    assert [figure(label, stats) for label in counts] == [3, 1, 1, 1, 150, 3, 1]
    assert "+240 after 5 rounds" in stats
    assert "66.6% of 6 decisions" in stats
    assert "Hit on hard 16 against 6, where Stand was better (2 times)" in stats
    luck, mistakes, edge = (figure(part, stats) for part in ("Luck", "Mistakes", "House edge"))
    assert luck + mistakes + edge == pytest.approx(240)
    assert mistakes == pytest.approx(-sum(costs), abs=0.02)
    assert edge == pytest.approx(-500 * 0.0033 - 10 * 19 / 311, abs=0.05)


async def test_a_mistake_made_once_is_not_the_commonest(club):
    await finish(club, club.ann, SIXTEEN, moves="Hit Stand")
    stats = await told(club, club.ann, "stats")
    assert "50.0% of 2" in stats
    assert "Commonest" not in stats


async def test_stats_of_someone_who_has_not_played_open_no_wallet(club):
    assert "no finished round" in await told(club, club.ann, "stats", member=club.bob)
    assert "no data" in await told(club, club.bob, "mydata")


async def test_a_busy_coach_refuses_a_hint_without_marking_it_and_stats_still_answer(tmp_path):
    async with open_club(f"sqlite:///{tmp_path / 'cutcard.db'}") as club:
        casino = club.bot.casino
        casino.quick_worker._most_waiting = casino.slow_worker._most_waiting = 0
        table = await club.play(club.ann, cards=WIN)
        assert "busy" in private(await club.press(club.ann, table, "Hint"))
        await club.press(club.ann, table, "Stand")
        assert "Still to be graded: 1 round" in await told(club, club.ann, "stats")
        assert "Late surrender" in await told(club, club.ann, "rules")


async def test_rules_show_the_edge_and_a_chart(club):
    answer = await club.ask(club.bob, "rules")
    assert "House edge: 0.33%" in private(answer)
    assert "6 decks" in private(answer)
    assert not answer.response.attachments
    chart = await club.press(club.bob, answer.response, "Strategy chart")
    assert private(chart) == "Strategy chart"
    assert club.download(chart)[1].startswith(b"\x89PNG")
    assert "flush 5:1" in private(await club.press(club.bob, answer.response, "Other payouts"))
    club.bot.casino.slow_worker.run = None  # any job would now fail
    assert "House edge: 0.33%" in private(await club.ask(club.cy, "rules"))
    assert "6 decks" in club.now(answer.response, club.bob).embeds[0].fields[2].value


async def test_a_backlog_is_graded_in_parts_and_stats_say_which_part_they_explain(
    club, monkeypatch
):
    monkeypatch.setattr("bot.casino.grader._ROUNDS_AT_ONCE", 2)
    monkeypatch.setattr("bot.casino.grader._BATCHES_WHEN_ASKED", 1)
    await finish(club, club.ann, "5S 6H 6S TC 9D TD", "all", "Hit Stand")
    for _ in range(2):
        await finish(club, club.ann)
    stats = await told(club, club.ann, "stats")
    for fact in ("+1,200 after 3", "Where +1,100 came from", "graded: 1 round", "100.0% of 3"):
        assert fact in stats
    assert "100.0% of 4" in await told(club, club.ann, "stats")
