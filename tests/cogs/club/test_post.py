"""The daily post."""

from collections import Counter
from zoneinfo import ZoneInfo

import discord
import pytest

from bot.store.days import Calendar
from bot.ui.delivery import posts as posting
from cogs.club.logic.post import due
from tests.cogs.club.days import go_to, posts, solve
from tests.cogs.erasing import erase
from tests.cogs.matches.playing import BOTH_WIN, FIRST_WINS, Game
from tests.cogs.practice import Sheet
from tests.cogs.rounds import NATURAL, finish
from tests.simulated import buttons, open_club, private


async def test_it_tells_of_yesterday_each_morning_and_is_silent_after_an_idle_day(database_url):
    async with open_club(database_url, workers=False) as club:
        zone = "America/Los_Angeles"
        await go_to(club, 11, day=10, zone=zone)
        await club.manage("settings", club_channel=club.channel, time_zone=zone)
        await solve(club, club.bob, "11110")
        await go_to(club, 11, zone=zone)
        await solve(club, club.bob)
        await solve(club, club.cy, "01111")
        game = await Game.started(club, hands=2)
        await game.hand(FIRST_WINS, 100, 50)
        await game.hand(BOTH_WIN, 50, 250)
        await go_to(club, 7.99, zone=zone)
        await club.manage("tournament", duration="1 min", starts_in="3h")
        assert len(posts(club)) == 1
        await go_to(club, 10, zone=zone)
        _, puzzle, match, moment, leaders, tournament = posts(club)[1].splitlines()
        assert puzzle == "🧩 5 of 5: Bob · Bob has played 2 days in a row"
        assert match == "⚔️ Cy beat Bob by 50, on the last hand"
        assert moment == "✨ Best moment: Cy · A match won from last place"
        assert leaders.endswith(": Bob 18 · Cy 10")
        assert tournament.startswith("🏆 A tournament starts <t:")

        post = club.channel.history()[-1]
        assert (list(buttons(post)), post.mentions) == (["Puzzle", "Play", "Claim"], [])
        assert "6 decks" in private(await club.press(club.ann, post, "Puzzle"))
        assert "daily gift: 500" in private(await club.press(club.ann, post, "Claim"))
        await club.manage("settings", time_zone="Pacific/Honolulu")  # where morning is yet to come
        await club.restart()
        await club.env.advance_time(2 * 86400)
        assert len(posts(club)) == 2


async def test_it_leaves_out_the_banned_the_resting_the_erased_and_those_who_ask(club):
    dee, eve = club.member("Dee"), club.member("Eve")
    await go_to(club, 11, day=10)
    await club.manage("settings", club_channel=club.channel)
    for who in club.members:
        await solve(club, who)
    await finish(club, club.cy, NATURAL, moves="")
    await (await Game.started(club, club.ann, club.cy, hands=1)).hand(FIRST_WINS, 100, 50)
    await club.manage("ban", member=club.bob)
    await club.ask(dee, "break", duration="3 days")
    await erase(club, eve)
    sheet = await Sheet.open(club, club.cy, "stats")
    await sheet.press("Leave me out of the daily post")
    assert "Name me in the daily post" in sheet.buttons
    await go_to(club, 10)
    (post,) = posts(club)
    assert [who.name for who in club.members if who.name in post] == ["Ann"]


async def test_the_first_of_a_month_crowns_the_winners_once(club):
    await go_to(club, 11, day=27)
    await club.manage("settings", club_channel=club.channel)
    for who in club.bob, club.bob, club.cy:
        await finish(club, who)
    await go_to(club, 11, day=3)
    _, crowning = posts(club)
    assert crowning.endswith("'s winners: 🥇 Bob · 🥈 Cy")
    await club.manage("settings", no_club_channel=True)
    await finish(club, club.bob)
    await go_to(club, 11)
    assert len(posts(club)) == 2
    assert await club.database.read(lambda tx: tx.run("SELECT * FROM jobs")) == []


@pytest.mark.parametrize("arrives", [True, False])
async def test_a_post_whose_answer_is_lost_comes_once_across_a_restart(club, monkeypatch, arrives):
    async def unanswered(client, channel, _key, **parts):
        if arrives:
            await client.get_partial_messageable(channel).send(**parts)
        tries.append(channel)
        raise TimeoutError

    tries = []
    await go_to(club, 11, day=10)
    await club.manage("settings", club_channel=club.channel)
    await finish(club, club.bob)
    with monkeypatch.context() as patch:
        patch.setattr(posting, "post", unanswered)
        await go_to(club, 10)
    assert len(tries) == 1 if arrives else len(tries) > 1
    await club.restart()
    await club.env.advance_time(3600)
    assert len(posts(club)) == 1


async def test_status_tells_of_a_lost_channel_which_is_not_tried_again_and_again(club):
    async def morning():
        await finish(club, club.bob)
        before = len(club.env.http_requests)
        await go_to(club, 11)
        tries = [r for r in club.env.http_requests[before:] if str(news.id) in r.path]
        return len(tries), private(await club.manage("status"))

    news = club.guild.create_text_channel("news")
    await go_to(club, 11, day=10)
    await club.manage("settings", club_channel=news)
    club.env.inject_error("POST", f"/channels/{news.id}/messages", status=403, code=50013)
    tries, status = await morning()
    assert (tries, "I can't send the daily post" in status) == (1, True)
    tries, status = await morning()
    assert (tries, "daily post" in status) == (1, False)
    club.env.backend.delete_channel(news.id)
    tries, status = await morning()
    assert (tries, "The daily post's channel was deleted" in status) == (0, True)


async def test_choosing_a_channel_that_the_bot_cannot_post_in_warns_at_once(club):
    closed = {club.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    rules = club.guild.create_text_channel("rules", overwrites=closed)
    assert "I can't send the daily post" in private(
        await club.manage("settings", club_channel=rules)
    )


def test_ten_thousand_servers_in_one_zone_stay_far_below_discords_fifty_a_second():
    calendar = Calendar(ZoneInfo("UTC"))
    seconds = Counter(due(10**18 + (n << 22), calendar, 1) // 1000 for n in range(10_000))
    assert max(seconds.values()) <= 10
    assert 32 * 3600 <= min(seconds) < max(seconds) < 34 * 3600


async def test_it_follows_a_time_zone_that_a_tournament_sets(club):
    await go_to(club, 11, day=10)
    await club.manage("settings", club_channel=club.channel)
    await finish(club, club.bob)
    await club.manage("tournament", duration="1h", time_zone="Tokyo")
    await go_to(club, 10, zone="Asia/Tokyo")
    assert len(posts(club)) == 1
