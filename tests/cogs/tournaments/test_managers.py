"""Starting, ending and cancelling a tournament, and its prize role."""

from datetime import datetime
from zoneinfo import ZoneInfo

import discord

from cogs.tournaments.queries import schedule
from tests.cogs.rounds import told
from tests.cogs.tournaments.holding import WIN, Entrant, holders, prize_role, start, stop
from tests.simulated import buttons, private, text


async def test_bad_terms_start_nothing(club):
    guild, nothing = club.guild, discord.Permissions.none()
    plain_role = guild.create_role("Plain", permissions=nothing)
    assert "yourself" in private(await club.manage("tournament", duration="1h", role=plain_role))
    prize_role(club)
    kickers = guild.create_role("Kickers", permissions=discord.Permissions(kick_members=True))
    tidiers = guild.create_role("Tidiers", permissions=nothing)
    guild.create_text_channel(
        "chat", overwrites={tidiers: discord.PermissionOverwrite(manage_messages=True)}
    )
    for options, why in (
        ({"duration": None, "hands": 5}, "say how long it lasts"),
        ({"duration": "soon"}, "duration: That is not a length"),
        ({"duration": "2 months"}, "to 31 days"),
        ({"duration": "8 days", "weekly": True}, "a week at most"),
        ({"stack": "half"}, "stack: Enter a number"),
        ({"min_bet": "600"}, "largest bet, which is 500. The largest bet is half the stack unless"),
        ({"min_bet": "2k", "max_bet": "2k"}, "more than the stack of 1,000"),
        ({"time_zone": "Mars"}, "time_zone: I don't know"),
        ({"second_prize": "5"}, "larger prize"),
        ({"role": kickers}, "moderator permissions"),
        ({"role": tidiers}, "moderator permissions"),
    ):
        given = {key: value for key, value in ({"duration": "1h"} | options).items() if value}
        assert why in private(await club.manage("tournament", **given))
        await club.env.advance_time(10)
    assert "No tournament is on" in private(await club.manage("tournament"))


async def test_one_is_cancelled_before_its_start_and_another_ended_early(club):
    notice = await start(club, starts_in="2 days", weekly=True)
    assert "starts <t:" in private(await club.press(club.bob, notice, "Play"))
    assert "one at a time" in private(await club.manage("tournament", duration="1h"))
    await stop(club, "Cancel tournament", "Cancel permanently")
    assert ("was cancelled" in club.shows(notice), buttons(club.now(notice))) == (True, {})

    notice = await start(club, "10m", hands=1, first_prize="100")
    assert f"Ends <t:{int(club.env.now().timestamp()) + 600}:R>" in text(notice)
    await (await Entrant.enter(club, club.bob, notice)).play(WIN)
    await Entrant.enter(club, club.cy, notice)
    await stop(club, "End now", "End permanently")
    podium = text(club.channel.history()[-1])
    assert "Cy" not in podium
    assert await club.balance(club.bob) == 1100
    assert "Ended a tournament early" in private(await club.manage("ledger"))


async def test_a_prize_is_paid_in_full_and_a_winner_who_left_is_not_said_to_have_the_role(club):
    async def won_by(*winners):
        notice = await start(club, hands=1, first_prize="100", role=role)
        for who in winners:
            await (await Entrant.enter(club, who, notice)).play(WIN)
        if club.bob in winners:
            club.env.inject_error("PUT", f"*/members/{club.bob.id}/*", status=404, code=10007)
        await stop(club, "End now", "End permanently")
        await club.env.advance_time(30)
        return text(club.channel.history()[-1])

    role = prize_role(club)
    await club.manage("grant", member=club.cy, amount=str(10**12 - 1000))
    podium = await won_by(club.bob, club.cy)
    assert "Winners who have left the server did not get the role" in podium
    assert (holders(club, role), await club.balance(club.cy)) == (["Cy"], 10**12 + 50)
    assert "give away at least 50" in await told(club, club.cy, "play", bet="10")
    assert "The winner has left the server, so did not get" in await won_by(club.bob)
    assert holders(club, role) == []


async def test_a_weekly_series_keeps_its_time_of_day_when_the_clocks_change(club):
    berlin, now = ZoneInfo("Europe/Berlin"), club.env.now()
    # A week later the clocks skip from 2:00 to 3:00, so that 2:30 never comes.
    first = datetime(2031, 3, 23, 2, 30, tzinfo=berlin)
    await club.env.advance_time((first - now).total_seconds())
    terms = {"duration": "1h", "weekly": True, "time_zone": "Europe/Berlin"}
    assert "time zone Europe/Berlin" in private(await club.manage("tournament", **terms))
    assert "Time zone: Europe/Berlin" in private(await club.manage("settings"))
    starts = []
    for _ in range(2):
        await stop(club, "End now", "End permanently")
        following = await club.database.read(lambda tx: schedule.current(tx, club.guild.id))
        starts.append(datetime.fromtimestamp(following.starts_at / 1000, berlin))
        await club.env.advance_time(following.starts_at / 1000 - club.env.now().timestamp() + 1)
    assert [f"{start:%d %b %H:%M}" for start in starts] == ["30 Mar 03:30", "06 Apr 02:30"]
