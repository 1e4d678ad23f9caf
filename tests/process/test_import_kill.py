"""An import in the real `cutcard run`, killed with -9 part way."""

import asyncio

from tests.loopback.payloads import MANAGE_GUILD
from tests.loopback.uploads import uploaded
from tests.process.venue import PATIENCE, open_venue, said

MEMBERS, FIRST_ID = 1500, 261674810914897931


async def test_a_killed_import_is_finished_by_the_next_start_and_counts_once(tmp_path):
    rows = [f"{FIRST_ID + n},{n + 1}" for n in range(MEMBERS)]
    async with (
        open_venue(tmp_path) as venue,
        uploaded("\n".join(["user_id,balance", *rows]).encode()) as file,
    ):
        manager = venue.discord.add_user("Manager", permissions=MANAGE_GUILD)
        await manager.command(venue.discord.add_channel(), "blackjack-admin import", file=file)
        (preview,) = await venue.until(lambda: [m for m in manager.ephemeral if m.buttons])
        confirm = preview.button("Import")

        def applied():
            return venue.sql("SELECT applied FROM imports")[0][0]

        # However fast the machine, the third batch never ends, so the kill comes part way.
        venue.sql(
            "CREATE TRIGGER stall AFTER UPDATE OF applied ON imports WHEN NEW.applied > 200 BEGIN"
            " SELECT COUNT(*) FROM import_rows a, import_rows b, import_rows c, import_rows d"
            " WHERE a.amount + b.amount + c.amount + d.amount = 0; END"
        )
        await manager.press(preview, confirm)
        await until(lambda: applied() == 200)
        await venue.bot.kill()
        venue.sql("DROP TRIGGER stall")
        assert applied() == 200

        await venue.bot.start()
        await until(lambda: applied() == MEMBERS)
        assert "only once" in await said(manager.press(preview, confirm))
        balances = venue.sql("SELECT user_id, balance FROM players WHERE has_wallet ORDER BY 1")
        assert balances == [(FIRST_ID + n, (n + 1) * 100) for n in range(MEMBERS)]
        assert venue.sql("SELECT COUNT(*) FROM ledger") == [(MEMBERS,)]


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
