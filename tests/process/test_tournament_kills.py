"""The real `cutcard run`, killed with -9 at each step of a tournament that must happen once."""

import signal

from tests.loopback.payloads import APPLICATION_ID, MANAGE_GUILD, MANAGE_MESSAGES, MANAGE_ROLES
from tests.process.crowd import PATIENCE, press
from tests.process.venue import callback, open_venue, posts, said


async def test_a_tournament_is_announced_played_and_paid_once(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.loopback.routes_channels.NONCE_SECONDS", 0)  # as after a long gap
    async with open_venue(tmp_path) as venue:
        discord, bot, channel = venue.discord, venue.bot, venue.discord.add_channel()
        manager, ann = discord.add_user("Manager", permissions=MANAGE_GUILD), discord.add_user()

        async def restart():
            assert await bot.wait(PATIENCE) == -signal.SIGKILL
            await bot.start()

        def kill_after_the_next_post():
            venue.network.on_request(posts(channel), bot.kill, drop=True, after_effect=True)

        role, staff = channel.guild.add_role("Champion"), discord.add_channel("staff")
        channel.guild.add_role("Keepers", MANAGE_ROLES, [APPLICATION_ID, manager.id])
        staff.allowed[role] = MANAGE_MESSAGES
        await bot.kill()
        await restart()  # to hear of the roles

        def offer():
            terms = {"duration": "1h", "first_prize": "77", "role": role}
            return manager.command(channel, "blackjack-admin tournament", **terms)

        assert "has moderator permissions" in await said(offer())
        staff.revoke_access()
        question = await offer().answer(PATIENCE)
        assert f"could not check the role's permissions there: <#{staff.id}>\n" in question.text
        assert not venue.sql("SELECT 1 FROM tournaments")

        kill_after_the_next_post()
        manager.press(question, "Use this role")
        await restart()
        (notice,) = channel.messages
        table = await ann.press(notice, "Play").answer(PATIENCE)
        await press(ann, table, "Deal 10")
        stand = table.button("Stand")
        venue.network.on_request(callback(ann.press(table, stand)), bot.kill, drop=True)
        await restart()
        await press(ann, table, stand)
        assert "19 hands left" in table.text

        panel = await manager.command(channel, "blackjack-admin tournament").answer(PATIENCE)
        question = await manager.press(panel, "End now").answer(PATIENCE)
        kill_after_the_next_post()
        manager.press(question, "End permanently")
        await restart()
        await venue.until(lambda: not venue.sql("SELECT 1 FROM jobs"))
        first, podium = channel.messages
        assert (first, "Final standings" in first.text) == (notice, True)
        assert ("wins 77" in podium.text, "now has the role" in podium.text) == (True, True)
        assert role.holders == {ann.id}
        assert "1,077" in await said(ann.command(channel, "blackjack balance"))
