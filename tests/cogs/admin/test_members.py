"""`grant`, `take`, `ban`, `ledger`, `close` and `reset`."""

import csv
import io
import re

from tests.cogs.rounds import HOUR, WIN, finish, offered, told
from tests.simulated import buttons, open_club, private, text


async def test_grant_and_take_stay_within_a_wallet(club):
    assert "now has 3,500" in private(await club.manage("grant", member=club.bob, amount="2.5k"))
    table = await club.play(club.bob, cards=WIN)
    assert "only 3,400" in private(await club.manage("take", member=club.bob, amount="3401"))
    for said in (
        "now has 0. That member also has 100 at stake",
        "empty. That member also has 100 at stake",
    ):
        assert said in private(await club.manage("take", member=club.bob, amount="all"))
    for share in ("all", "half", "50%", "max"):
        assert "Enter a number" in private(await club.manage("grant", member=club.cy, amount=share))
    assert await club.balance(club.cy) == 1000
    assert "over the limit" in private(await club.manage("grant", member=club.bob, amount="9" * 30))
    outsider = club.env.create_user("Outsider")
    assert "not in this server" in private(await club.manage("grant", member=outsider, amount="1"))
    await club.press(club.bob, table, "Stand")
    assert "balance 200" in club.shows(table)


async def test_a_win_past_the_cap_is_paid_in_full_and_the_refusal_says_what_to_do(club):
    await club.manage("settings", starting_chips=0)
    await club.manage("grant", member=club.bob, amount="1000b")
    table = await finish(club, club.bob, bet="2e3")
    assert await club.balance(club.bob) == 10**12 + 2000
    club.cards.next(WIN)
    assert "give away at least 2,000" in private(await club.press(club.bob, table, "Again"))
    await club.ask(club.bob, "give", member=club.cy, amount="2,000")
    await club.press(club.bob, table, "Again")
    assert "Round 2" in club.shows(table)


async def test_a_ban_refunds_an_undealt_bet_and_holds_until_it_is_lifted(club):
    table = await club.play(club.bob, cards=WIN)
    await club.bet(club.bob, table, "40")
    await club.manage("ban", member=club.bob)
    assert await club.balance(club.bob) == 900
    await club.restart()
    await club.press(club.bob, table, "Stand")
    assert "banned" in private(await club.press(club.bob, table, "Again"))
    assert "banned" in await told(club, club.bob, "give", member=club.cy, amount="1")
    assert "can't receive" in await told(club, club.cy, "give", member=club.bob, amount="1")
    await club.manage("unban", member=club.bob)
    assert "Round 2" in text(await club.play(club.bob))


async def test_the_ledger_gives_each_movement_its_reason_and_pages_for_an_hour(club):
    await club.ask(club.bob, "daily")
    await club.ask(club.bob, "give", member=club.cy, amount="3")
    await club.manage("take", member=club.bob, amount="2")
    assert "lowered your balance by 2" in await told(club, club.bob, "play", bet="5")
    await finish(club, club.bob, "8S AH 8D 6C 3C TD 9S", "5", "Insurance Split Double Stand")
    await finish(club, club.bob)
    page = (await club.manage("ledger", member=club.bob)).response
    reasons = "won 100.*bet.*bet of.*double.*split.*-2.5.*insurance.*bet.*by Ann.*to Cy.*daily"
    assert re.search(reasons, text(page), re.DOTALL)
    await club.restart()
    for custom_id in buttons(page.message).values():
        assert "someone else's" in private(await club.press_id(club.bob, page, custom_id))
    await club.press(club.ann, page, "Next")
    assert "+1,000 · starting balance\nBalance 1,000" in text(page)
    await club.env.advance_time(HOUR + 1)
    for label in ("Previous", "Download CSV"):
        assert "command again" in private(await club.press(club.ann, page, label))


async def test_the_csv_adds_up_and_holds_no_formula(club):
    for name in ("=1+1", "+SUM(A1)", "@cmd", '-2,"=3', "a;=4"):
        await club.ask(club.member(name), "give", member=club.bob, amount="1000")
    await finish(club, club.bob, "TS TH 6S 8C", "5", "Surrender")
    page = (await club.manage("ledger", member=club.bob)).response
    _, data = club.download(await club.press(club.ann, page, "Download CSV"))
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert sum(float(row["amount"]) for row in rows) == float(rows[0]["balance"]) == 5997.5
    assert {(row["owner"], row["owner_id"]) for row in rows} == {("Bob", f"id {club.bob.id}")}
    assert rows[-1]["reason"] == "starting balance"
    assert "member =1+1" in [row["other"] for row in rows]
    # Where the list separator is a semicolon, a spreadsheet starts a new cell at each one.
    for cell in ";".join(";".join(row.values()) for row in rows).split(";"):
        assert re.fullmatch(r"-[\d.]+|[^=+@\t\r-].*|", cell)


async def test_reset_closes_tables_and_starts_everyone_again_but_keeps_bans(database_url):
    async with open_club(database_url, workers=False) as club:
        await finish(club, club.bob)
        await club.ask(club.bob, "stats")
        await club.manage("ban", member=club.cy)
        await club.manage("settings", starting_chips=300)
        question, second = [(await club.manage("reset")).response for _ in range(2)]
        table = await club.play(club.bob, cards=WIN)
        await club.restart()
        confirm = buttons(question.message)["Reset permanently"]
        assert "someone else's" in private(await club.press_id(club.bob, question, confirm))
        assert await club.balance(club.bob) == 1000
        await club.press(club.ann, question, "Reset permanently")
        assert "Stand" not in offered(club, table)
        assert [await club.balance(p) for p in (club.ann, club.bob, club.cy)] == [300] * 3
        assert "banned" in await told(club, club.cy, "daily")
        assert "Nobody" in text((await club.ask(club.bob, "leaderboard", by="profit")).response)
        assert "🥇 Bob · 1" in text((await club.ask(club.bob, "leaderboard")).response)  # points
        assert "no finished round" in await told(club, club.bob, "stats")
        assert "You now have 300" in await told(club, club.bob, "play", bet="10")
        await finish(club, club.bob, bet="10")
        assert "already reset" in private(await club.press(club.ann, second, "Reset permanently"))
        stats = await told(club, club.bob, "stats")
        assert "has 310 chips, and is +10 after 1 round" in stats
        assert "of 1 move." in stats
        history = await told(club, club.bob, "history")
        assert re.findall(r"^#\d", history, re.MULTILINE) == ["#3", "#1"]  # round 2 is void


async def test_every_managers_action_is_on_record_with_who_did_it(club):
    await club.play(club.bob, cards=WIN)
    await club.manage("close")
    await club.manage("rules", seats=3)
    await club.manage("settings", allow_channel=club.channel, chips_name="gems")
    for command in ("ban", "unban"):
        await club.manage(command, member=club.bob)
    await club.press(club.ann, (await club.manage("reset")).response, "Reset permanently")
    for command in ("grant", "take") * 3:
        await club.manage(command, member=club.bob, amount="5")
    page = (await club.manage("ledger")).response
    fields = page.embeds[0].fields
    await club.restart()
    await club.press(club.ann, page, "Next")
    fields += page.embeds[0].fields
    done = ["Closed tables", "Changed the rules", "Changed the settings", "Banned", "Unbanned"]
    done += ["Reset all balances", *["Granted", "Took away"] * 3]
    assert [field.name for field in reversed(fields)] == done
    assert all("by **Ann**" in field.value for field in fields)
    for place in f"{club.channel.mention}: 3 seats", f"Table 1 in {club.channel.mention}":
        assert place in text(page)
    assert f"Currency: gems · Play only in {club.channel.mention}" in fields[-3].value


async def test_take_all_empties_a_wallet_that_holds_part_of_a_chip(club):
    await finish(club, club.bob, "TS TH 6S 8C", "5", "Surrender")
    assert (
        "`all` to take everything"
        in (await club.manage("take", member=club.bob, amount="998")).response.content
    )
    await club.manage("take", member=club.bob, amount="all")
    assert await club.balance(club.bob) == 0


async def test_the_board_and_the_ledger_show_a_reset_before_anyone_is_back(club, monkeypatch):
    monkeypatch.setattr("bot.casino.resets._BATCH", 1)
    await finish(club, club.bob)
    for member in club.cy, club.member("Dee"), club.member("Eve"):
        await club.ask(member, "daily")
    question = await club.manage("reset")
    await club.press(club.ann, question.response, "Reset permanently")
    assert text((await club.ask(club.ann, "leaderboard", by="chips")).response).count("1,000") == 4
    ledger = private(await club.manage("ledger", member=club.bob))
    assert "-100 · balances reset\nBalance 1,000" in ledger
    assert "1,000" in await told(club, club.bob, "balance")
