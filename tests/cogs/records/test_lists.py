"""`history` and `leaderboard`."""

import re

from tests.cogs.rounds import DAY, PUSH, finish, told
from tests.simulated import buttons, private, text


async def board(club, who, **options):
    return text((await club.ask(who, "leaderboard", **options)).response)


def ranks(shown):
    return re.findall(r"^(🥇|🥈|🥉|#\d+) (\w+) · (\S+)$", shown, re.MULTILINE)


async def test_history_pages_and_opens_a_round_after_a_restart_for_its_owner(club):
    await finish(
        club, club.ann, "8S 6H 8D TC 3C TD 9S 9H", moves="Split Double Stand", perfect_pairs="5"
    )
    for suit in "SHDCSHDCSHD":
        await finish(club, club.ann, f"A{suit} 7{suit} K{suit} 2{suit}", "10", moves="")
    page = (await club.ask(club.ann, "history")).response
    assert list(buttons(page.message)) == [*(f"#{n}" for n in range(12, 2, -1)), "Next"]
    await club.restart()
    for custom_id in (buttons(page.message)["Next"], buttons(page.message)["#12"]):
        assert "someone else's" in private(await club.press_id(club.bob, page, custom_id))
    await club.press(club.ann, page, "Next")
    assert list(buttons(page.message)) == ["#2", "#1", "Previous"]
    assert "#1 +330 · win (doubled) +200 · win +100 · side bets +30" in text(page)
    opened = await club.press(club.ann, page, "#1")
    told_in_order = (
        "bets 100 and 5.*8♠ 8♦.*mixed pair, .30.*splits.*doubles.*stands.*25, bust.*.330"
    )
    assert re.search(told_in_order, private(opened), re.DOTALL)
    assert "Perfect play" in private(await club.press(club.ann, opened.response, "Review"))
    proof = await club.press(club.ann, opened.response, "Verify")
    assert club.download(proof)[0] == "cutcard-table1-round1.json"


async def test_a_leaderboard_pages_after_a_restart_for_its_owner_and_shows_their_rank(club):
    for number in range(11):
        await club.manage("grant", member=club.member(f"P{number}"), amount=str(number // 2 + 1))
    await finish(club, club.ann, PUSH)
    page = (await club.ask(club.ann, "leaderboard", by="chips")).response
    assert len(ranks(text(page))) == 10
    assert "Ann ranks 12 of 12, with 1,000" in text(page)
    await club.restart()
    own_copy = await club.press(club.bob, page, "Next")
    assert "Page 2 of 2" in private(own_copy)
    assert "Bob has no rank" in private(own_copy)
    assert "Page 1 of 2" in text(page)
    await club.press(club.ann, page, "Next")
    assert [rank for rank, _, _ in ranks(text(page))] == ["#10", "#12"]  # a tie spans pages
    assert "Next" not in buttons(page.message)


async def test_accuracy_ranks_only_past_a_minimum_of_decisions(club, monkeypatch):
    monkeypatch.setattr("bot.store.results.MIN_DECISIONS", 2)
    await finish(club, club.ann, "TS 6H 6S TC 4D TD", moves="Hit Stand")
    await finish(club, club.bob)
    shown = await board(club, club.bob, by="accuracy")
    assert ranks(shown) == [("🥇", "Ann", "50.0%")]
    assert "Bob needs 1 more graded move for" in shown
    assert "Ann" in await board(club, club.bob, by="accuracy", period="this week")
    await club.env.advance_time(7 * DAY)
    assert "Ann" not in await board(club, club.bob, by="accuracy", period="this week")


async def test_nothing_crosses_servers(club):
    await finish(club, club.bob)
    await club.ask(club.bob, "daily")
    past = buttons((await club.ask(club.bob, "history")).response.message)["#1"]
    await club.manage("settings", chips_name="gems")
    await club.manage("ban", member=club.bob)
    users = club.ann.user, club.bob.user
    club.furnish(club.env)
    ann = club.guild.add_member(users[0], roles=[club.guild.roles["Staff"]])
    club.ann, bob = ann, club.guild.add_member(users[1])
    assert "no wallet" in private(await club.manage("ledger", member=bob))
    assert "Nothing yet" in private(await club.manage("ledger"))
    assert "no data" in await told(club, bob, "mydata")
    assert "Bob" not in await board(club, ann) + await board(club, ann, by="chips")
    assert "no finished round" in await told(club, bob, "stats")
    assert "no finished round" in await told(club, bob, "verify", round=1)
    history = (await club.ask(bob, "history")).response
    assert "No rounds yet" in text(history)
    for action in ("past", "past-review", "past-verify"):
        answer = await club.press_id(bob, history, past.replace("past", action))
        assert "no finished round" in private(answer)
    assert "500 chips. You now have 1,500" in await told(club, bob, "daily")
