"""Personal tables in two processes on one PostgreSQL, whichever shard Discord tells of them."""

import asyncio

from bot.store.connect import existing
from bot.store.places import PERSONAL
from tests.process.crowd import PATIENCE, cutcard_run, deal, patient_discord, press
from tests.process.in_process import venue_in_process
from tests.process.witness import cutcard, verify


async def test_a_personal_table_follows_the_shard_that_hears_it(postgres, tmp_path):
    url = postgres.new_database()

    async def sql(statement):
        async with existing(url) as database:
            return [tuple(row) for row in await database.read(lambda tx: tx.run(statement))]

    async with patient_discord(user_installs=True) as discord:
        discord.add_guild()
        place = discord.add_guild().add_channel()  # on shard 1
        place.guild.remove_bot()
        ann, group = discord.add_user("Ann"), discord.add_chat()
        ann.has_installed = True
        first, second = [
            cutcard_run(discord, tmp_path, url, ready=False, SHARD_IDS=ids, SHARD_COUNT="2")
            for ids in "01"
        ]
        async with first, second:
            await asyncio.gather(first.ready(), second.ready())
            assert "integration_type=1" in first.output
            # Both open the same new wallet at once.
            here, there = await asyncio.gather(*(deal(discord, ann, at) for at in (group, place)))
            assert await sql("SELECT COUNT(*) FROM ledger WHERE reason = 'start'") == [(1,)]
            in_play = "SELECT shard FROM tables WHERE deadline IS NOT NULL ORDER BY channel"
            assert await sql(in_play) == [(0,), (1,)]

            await second.kill()
            await second.start()
            await discord.until(lambda: "Picking up 1 tables" in second.output, PATIENCE)
            await press(ann, here, "Stand")
            await press(ann, there, "Stand")

            discord.world.botless_shard = 0
            await press(ann, there, "Again")
            assert await sql("SELECT shard FROM tables") == [(0,), (0,)]
        assert discord.violations == []
        assert discord.count("* /channels/*") == 0
    assert "Traceback" not in first.output + second.output
    await cutcard(url, "audit")
    assert '"round_ended"' in await cutcard(url, "export", "--channel", place.id)
    await verify(url, tmp_path, [place.id])


async def test_migrate_moves_a_personal_hand_in_play(postgres, tmp_path):
    async with venue_in_process(tmp_path) as venue:
        await venue.dealt(venue.discord.add_chat(with_bot=True))
    url = postgres.new_database()
    await cutcard(f"sqlite:///{venue.path}", "migrate", "--to", url)
    async with existing(url) as database:
        row = await database.read(lambda tx: tx.one("SELECT guild, balance, staked FROM players"))
    assert tuple(row) == (PERSONAL, 90_000, 10_000)
