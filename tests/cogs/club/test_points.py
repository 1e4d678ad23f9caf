"""Points, trophies, achievements and the profile."""

import json

from benchmarks import month
from bot.store.audit import audit
from cogs.club.logic.points import RATES, Rate, Source
from tests.cogs.club.days import board, go_to, profile, solve
from tests.cogs.erasing import erase
from tests.cogs.matches.playing import BOTH_WIN, FIRST_WINS, Game
from tests.cogs.rounds import LOSS, NATURAL, SIXTEEN, WIN, figure, finish, told
from tests.cogs.tournaments import holding
from tests.simulated import open_club, private


async def test_a_days_first_decisions_count_once_whatever_the_bet(club, monkeypatch):
    monkeypatch.setitem(RATES, Source.TABLE, Rate(each=1, chances=4))
    await go_to(club, 12, day=2)
    await finish(club, club.bob, SIXTEEN, "500", "Hit Stand")
    await finish(club, club.bob, WIN, "10", "Hint Stand")
    assert "Tables 1 · 2 left today" in await profile(club, club.bob, "Points")
    for _ in range(3):
        await finish(club, club.bob, LOSS, "10")
    assert "Tables 3 · ✅" in await profile(club, club.bob, "Points")

    regrade = "INSERT INTO regrades SELECT id, guild, season, 0, '{}' FROM players"
    await club.database.write(lambda tx: tx.run(regrade))
    await go_to(club, 12)
    await finish(club, club.bob)
    assert await board(club) == ["Bob · 4"]
    assert "Right moves in a row: 5 now, best 5" in await profile(club, club.bob)


async def test_every_source_adds_up_and_goes_with_its_player(database_url):
    async with open_club(database_url, workers=False) as club:
        await go_to(club, 12, day=2)
        await solve(club, club.bob, "11011")
        for _ in range(2):  # the second win over Cy earns nothing
            await (await Game.started(club, hands=1)).hand(FIRST_WINS, 100, 50)
        notice = await holding.start(club, hands=1)
        await (await holding.Entrant.enter(club, club.cy, notice)).play(holding.WIN)
        await (await holding.Entrant.enter(club, club.bob, notice)).play(holding.LOSS)
        await holding.stop(club)
        assert await board(club) == ["Bob · 28", "Cy · 20"]

        shown = (await club.ask(club.ann, "leaderboard")).response
        mine = private(await club.press(club.bob, shown, "My points"))
        assert [figure(name, mine) for name in ("Puzzle", "Matches", "Tournaments")] == [8, 2, 18]
        assert ("Puzzle 8 · ✅" in mine, "Matches 2 · 4 left today" in mine) == (True, True)
        assert "Matches: won 2 of 2" in await profile(club, club.bob)
        assert "A tournament won" in await profile(club, club.cy)

        asked = (await club.ask(club.bob, "mydata")).response
        stored = json.loads(club.download(await club.press(club.bob, asked, "Download"))[1])
        assert [row["points"] for row in stored["scores"]] == [28]
        await erase(club, club.bob)
        assert await board(club) == ["Cy · 20"]

        await club.database.write(lambda tx: tx.run("UPDATE points SET points = points + 1"))
        assert len((await club.database.read(audit)).problems) == 2  # over its cap, and the sum
        await club.database.write(lambda tx: tx.run("UPDATE points SET points = points - 1"))


async def test_a_month_ends_by_the_servers_clocks_and_its_top_three_keep_a_trophy(database_url):
    async with open_club(database_url, workers=False) as club:
        zone, dee = "Asia/Tokyo", club.member("Dee")
        await club.manage("settings", time_zone=zone)
        await go_to(club, 0, day=1, zone=zone)
        for who in (dee, dee, dee, club.bob, club.bob, club.cy, club.ann):
            await finish(club, who)
        await club.manage("ban", member=dee)
        await go_to(club, 0.5, day=2, zone=zone)
        await go_to(club, 0.5, day=1, zone=zone)  # when it is still the old month in UTC
        assert await board(club) == []
        assert (await board(club, period="last month"))[0] == "Bob · 2"
        medals = [(await profile(club, who)).splitlines()[2][:1] for who in club.members]
        assert medals == ["🥈", "🥇", "🥈", ""]
        await erase(club, club.bob)
        assert "🥈" in await profile(club, club.cy)


async def test_a_new_achievement_is_a_line_on_the_next_winning_table(club):
    await finish(club, club.bob, "7S TH 7D 9C 7H", moves="Hit")
    await club.env.advance_time(250)
    before = len(club.channel.history(viewer=club.bob))
    told_of = [club.shows(await finish(club, club.bob, cards)) for cards in (LOSS, WIN, WIN)]
    assert ["Achievement: 7️⃣ 21 with three sevens" in shown for shown in told_of] == [0, 1, 0]
    assert len(club.channel.history(viewer=club.bob)) <= before + 3


async def test_achievements_come_from_rounds_matches_and_what_was_stored_before(club):
    await finish(club, club.bob, "AS 9H JS 8C", moves="")
    await finish(club, club.bob, "2S TH 3D 9C 4H 5S 7D", moves="Hit Hit Hit")
    await finish(club, club.bob, "8S 6H 8D TC TS TD 9S", moves="Split Stand Stand")
    game = await Game.started(club, club.cy, club.bob, hands=2)
    await game.hand(FIRST_WINS, 100, 50)
    await game.hand(BOTH_WIN, 50, 250)
    bob = await club.bot.casino.bank.find(club.guild.id, club.bob.id)
    week = [(bob.id, day, club.guild.id, "hit " * 5, "11111", 0) for day in range(100, 107)]
    columns = "puzzles (player, day, guild, moves, marks, shared_at)"
    await club.database.write(lambda tx: tx.insert(columns, week))
    shown = await profile(club, club.bob, "Achievements")
    assert [line.partition(" ")[2] for line in shown.split("\n\n")[1].splitlines()] == [
        "A blackjack",
        "A match won",
        "A perfect puzzle",
        "Every hand of a split won",
        "21 with five cards or more",
        "The ace and jack of spades",
        "A match won from last place",
        "A perfect week of puzzles",
    ]
    assert "Puzzle 0 " in await profile(club, club.bob, "Points")  # old days earn no points


async def test_the_boards_leave_out_gifts_and_pots(club):
    await club.ask(club.ann, "give", member=club.bob, amount="900")
    await (await Game.started(club, hands=1, ante="200")).hand(FIRST_WINS, 100, 50)
    await finish(club, club.bob, NATURAL, moves="")
    assert await club.balance(club.bob) == 2250
    assert await board(club, by="chips") == ["Bob · 1,150", "Cy · 800", "Ann · 100"]
    assert await board(club, by="profit") == ["Bob · +150"]
    assert (await board(club, by="chips", period="this week"))[0] == "Bob · +150"
    await club.ask(club.bob, "give", member=club.ann, amount="1000")
    assert await board(club, by="chips") == ["Bob · 1,150", "Ann · 1,000", "Cy · 800"]


async def test_the_gift_grows_only_after_a_day_with_a_round_a_puzzle_or_a_match(club):
    async def match():
        await (await Game.started(club, hands=1)).hand(FIRST_WINS, 100, 50)

    gifts = []
    for play in (
        None,
        lambda: finish(club, club.bob),
        lambda: solve(club, club.bob),
        match,
        None,
        None,
    ):
        await go_to(club, 12)
        if play:
            await play()
        gifts.append(figure("daily gift", await told(club, club.bob, "daily")))
    assert gifts == [500, 500, 550, 600, 650, 650]


def test_the_points_rank_skill_and_turning_up():
    assert all(runs >= 19 for runs in month.claims(runs=20).values())
