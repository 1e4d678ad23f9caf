"""Hints, and the house edge and chart under `rules`."""

import pytest

from tests.cogs.rounds import WIN, record, together, told
from tests.simulated import buttons, open_club, private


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


async def test_a_busy_coach_refuses_a_hint_without_marking_it_and_stats_still_answer(tmp_path):
    async with open_club(f"sqlite:///{tmp_path / 'cutcard.db'}") as club:
        casino = club.bot.casino
        casino.quick_worker._most_waiting = casino.slow_worker._most_waiting = 0
        table = await club.play(club.ann, cards=WIN)
        assert "busy" in private(await club.press(club.ann, table, "Hint"))
        await club.press(club.ann, table, "Stand")
        assert "Still to be graded: 1 round" in await record(club, club.ann)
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
