"""The gateway's news of servers, and `cutcard erase --everyone` beside a running bot."""

from tests.cogs.rounds import WIN, finish, told
from tests.store.commands import cutcard


async def test_a_running_bot_plays_on_after_the_host_erases_everyone(club):
    await club.manage("settings", chips_name="clams")
    await finish(club, club.bob)
    await club.play(club.ann, cards=WIN)
    assert (await cutcard(club.url, "erase", "--server", club.guild.id, "--everyone")).status == 0
    assert "no data" in await told(club, club.bob, "mydata")
    await finish(club, club.bob)
    assert await club.balance(club.bob) == 1100
    assert "clams" not in await told(club, club.bob, "balance")
