"""A member's own install of the app, in a server that has the bot."""

from tests.loopback.payloads import APPLICATION_ID, USE_COMMANDS, USE_EXTERNAL_APPS
from tests.process.in_process import venue_in_process
from tests.process.venue import playable, said

ROLE, USER, CHANNEL = 1, 2, 3


async def test_the_managers_limits_hold_and_a_private_answer_is_not_the_table(tmp_path):
    async with venue_in_process(tmp_path, user_installs=True, rate_limits=False) as venue:
        fake = venue.discord
        ann, bob = fake.add_user("Ann"), fake.add_user("Bob")
        ann.has_installed = True
        (command,) = [int(c["id"]) for c in fake.commands if c["name"] == "blackjack"]

        async def is_let_in(for_app, for_command=lambda *_: {}, in_thread=False):
            channel = fake.add_guild().add_channel()
            guild = channel.guild
            guild.command_limits = {
                APPLICATION_ID: for_app(guild.id, channel.id),
                command: for_command(guild.id, channel.id),
            }
            place = channel.add_thread() if in_thread else channel
            answer = await said(ann.command(place, "blackjack daily"))
            has_wallet = bool(venue.sql("SELECT 1 FROM players WHERE guild = ?", guild.id))
            assert has_wallet != ("don't let you" in answer)
            return has_wallet

        for ann.uses_own_install in False, True:
            assert await is_let_in(lambda *_: {(USER, bob.id): False})
            assert not await is_let_in(lambda *_: {(USER, ann.id): False})
        assert not await is_let_in(lambda guild, _: {(ROLE, guild): False})
        assert await is_let_in(lambda guild, _: {(ROLE, guild): False, (USER, ann.id): True})
        assert not await is_let_in(lambda _, here: {(CHANNEL, here): False}, in_thread=True)
        assert not await is_let_in(lambda *_: {}, lambda guild, _: {(CHANNEL, guild - 1): False})
        assert await is_let_in(
            lambda guild, _: {(CHANNEL, guild - 1): False}, lambda _, here: {(CHANNEL, here): True}
        )
        ann.permissions &= ~USE_COMMANDS
        assert not await is_let_in(lambda *_: {})

        ann.permissions = (ann.permissions | USE_COMMANDS) & ~USE_EXTERNAL_APPS
        channel = fake.add_channel()
        own = await ann.command(channel, "blackjack play", bet="100").answer()
        await own.until(lambda _: not own.buttons)
        (table,) = playable(channel)
        assert (own.viewer, table.viewer, str(table.id) in own.text) == (ann, None, True)
        await bob.press(table, "Join")
        await table.until(lambda _: "Bob" in table.text)

        def daily_in_a_new_server():
            return said(ann.command(fake.add_guild().add_channel(), "blackjack daily"))

        venue.network.fail("GET /applications/*/guilds/*/commands/permissions", 403, times=2)
        assert "can't check" in await daily_in_a_new_server()
        ann.uses_own_install = False
        assert "1,500" in await daily_in_a_new_server()
