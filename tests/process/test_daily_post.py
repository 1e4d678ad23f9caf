"""The real `cutcard run`, killed with -9 just as its daily post has arrived."""

import signal
from datetime import date, datetime
from zoneinfo import ZoneInfo

from tests.loopback.payloads import MANAGE_GUILD
from tests.process.crowd import PATIENCE
from tests.process.venue import open_venue, posts, said

ZONES = "Asia/Tokyo", "Europe/London", "America/Los_Angeles"


async def test_the_post_comes_once(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.loopback.routes_channels.NONCE_SECONDS", 0)  # as after a long gap
    async with open_venue(tmp_path) as venue:
        bot, channel = venue.bot, venue.discord.add_channel()
        manager = venue.discord.add_user("Manager", permissions=MANAGE_GUILD)
        clocks = [datetime.now(ZoneInfo(zone)) for zone in ZONES]
        now = next(clock for clock in clocks if 11 <= clock.hour < 23)  # when a post is overdue
        terms = {"club_channel": channel, "time_zone": str(now.tzinfo)}
        assert "Saved" in await said(manager.command(channel, "blackjack-admin settings", **terms))
        await bot.kill()
        yesterday = (now.date() - date(1970, 1, 2)).days
        venue.sql("UPDATE jobs SET due = 1")
        venue.sql("INSERT INTO profiles SELECT id, 0, 0, 0, 0, 0 FROM players")
        played = "INSERT INTO points SELECT id, ?1, 'table', guild, 0, ?1, 1, 0 FROM players"
        venue.sql(played, yesterday)
        venue.network.on_request(posts(channel), bot.kill, drop=True, after_effect=True)
        await bot.start()
        assert await bot.wait(PATIENCE) == -signal.SIGKILL
        await bot.start()
        await venue.until(lambda: venue.sql("SELECT 1 FROM jobs WHERE due > 1"))
        (post,) = channel.messages
        assert "Yesterday at the tables" in post.text
