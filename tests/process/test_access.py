"""No bet is taken where the table could not be kept current, and the refusal says what to do."""

from tests.loopback.payloads import APPLICATION_ID, CONNECT, EMBED_LINKS, SEND_MESSAGES
from tests.process.in_process import venue_in_process
from tests.process.venue import said


async def test_a_bet_is_refused_until_the_place_is_mended(tmp_path):
    async with venue_in_process(tmp_path) as venue:
        fake = venue.discord
        private = fake.add_channel().add_thread(private=True)
        locked = fake.add_channel().add_thread()
        locked.lock()
        voice = fake.world.guilds[0].add_channel(voice=True)
        voice.revoke_access(CONNECT)
        mute = fake.add_channel()
        mute.revoke_access(SEND_MESSAGES | EMBED_LINKS)
        botless = fake.add_guild().add_channel()
        botless.guild.remove_bot(keep_commands=True)
        for place, advice, mend in [
            (private, f"Mention <@{APPLICATION_ID}> here", private.mention_bot),
            (locked, "unlock it", locked.reopen),
            (voice, "I need Connect.", voice.restore_access),
            (mute, "I need Send Messages and Embed Links.", mute.restore_access),
            (botless, "scope=bot+applications.commands", botless.guild.add_bot),
        ]:
            assert advice in await said(fake.add_user().command(place, "blackjack play", bet="100"))
            assert venue.sql("SELECT * FROM log WHERE channel = ?", place.id) == []
            mend()
            await venue.dealt(place)
        assert fake.count(status=403) == fake.count("GET /channels/*") == 1

        private.archive()  # which takes it off the gateway's list
        await venue.dealt(private)


async def test_again_deals_nothing_in_a_thread_that_has_been_locked(tmp_path):
    async with venue_in_process(tmp_path) as venue:
        thread = venue.discord.add_channel().add_thread()
        user, table = await venue.dealt(thread)
        await user.press(table, "Stand")
        form = await user.press(table, "Bet")
        thread.lock()
        assert "unlock it" in await said(user.press(table, "Again"))
        assert "unlock it" in await said(user.submit(form, "50"))
        assert venue.events(thread, "dealt") == 1
