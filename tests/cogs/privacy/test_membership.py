"""The gateway's news of servers, and `cutcard erase --everyone` beside a running bot."""

from cogs.privacy.cog import departures
from tests.cogs.rounds import WIN, finish, told
from tests.store.commands import cutcard

DAY = 24 * 60 * 60


async def test_an_outage_erases_nobody_and_a_removal_does(club, monkeypatch):
    monkeypatch.setattr(departures, "_CHECK_SECONDS", 5 * DAY)
    await club.ask(club.ann, "daily")
    backend, guild = club.env.backend, club.guild.id

    async def is_held():
        return bool(await club.bot.casino.bank.find(guild, club.ann.id))

    backend.emit("GUILD_DELETE", {"id": str(guild), "unavailable": True})
    await club.env.advance_time(21 * DAY)
    backend.remove_guild(guild)
    await club.env.advance_time(21 * DAY)
    await club.restart()
    await club.env.advance_time(11 * DAY)
    assert await is_held()
    await club.env.advance_time(5 * DAY)
    assert not await is_held()


async def test_a_running_bot_plays_on_after_the_host_erases_everyone(club):
    await club.manage("settings", chips_name="clams")
    await finish(club, club.bob)
    await club.play(club.ann, cards=WIN)
    assert (await cutcard(club.url, "erase", "--server", club.guild.id, "--everyone")).status == 0
    assert "no data" in await told(club, club.bob, "mydata")
    await finish(club, club.bob)
    assert await club.balance(club.bob) == 1100
    assert "clams" not in await told(club, club.bob, "balance")
