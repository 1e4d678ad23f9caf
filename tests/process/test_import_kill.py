"""An import and its Undo in the real `cutcard run`, each killed with -9 part way."""

import asyncio

from tests.loopback.payloads import MANAGE_GUILD
from tests.loopback.uploads import uploaded
from tests.process.venue import PATIENCE, open_venue, said

MEMBERS, FIRST_ID = 700, 261674810914897931


async def test_a_killed_import_or_undo_is_finished_by_the_next_start_and_counts_once(tmp_path):
    rows = [f"{FIRST_ID + n},{n + 1}" for n in range(MEMBERS)]
    async with (
        open_venue(tmp_path) as venue,
        uploaded("\n".join(["user_id,balance", *rows]).encode()) as file,
    ):
        manager = venue.discord.add_user("Manager", permissions=MANAGE_GUILD)
        await manager.command(venue.discord.add_channel(), "blackjack-admin import", file=file)
        (preview,) = await venue.until(lambda: [m for m in manager.ephemeral if m.buttons])
        confirm = preview.button("Import")

        async def kill_part_way(message, button, column, table):
            """However fast the machine, the third batch never ends."""

            def count():
                return venue.sql(f"SELECT {column} FROM imports")[0][0]

            venue.sql(
                f"CREATE TRIGGER stall AFTER UPDATE OF {column} ON imports WHEN NEW.{column} > 200"
                f" BEGIN SELECT COUNT(*) FROM {table} a, {table} b, {table} c, {table} d"
                " WHERE a.amount + b.amount + c.amount + d.amount = 0; END"
            )
            await manager.press(message, button)
            await until(lambda: count() == 200)
            await venue.bot.kill()
            venue.sql("DROP TRIGGER stall")
            assert count() == 200
            await venue.bot.start()
            await until(lambda: count() == MEMBERS)
            assert "only once" in await said(manager.press(message, button))

        async def offered(label):
            return await venue.until(
                lambda: next((m for m in manager.ephemeral if label in m.labels), None)
            )

        await kill_part_way(preview, confirm, "applied", "import_rows")
        balances = venue.sql("SELECT user_id, balance FROM players WHERE has_wallet ORDER BY 1")
        assert balances == [(FIRST_ID + n, (n + 1) * 100) for n in range(MEMBERS)]

        await manager.command(preview.channel, "blackjack-admin status")
        await manager.press(await offered("Undo the last import"), "Undo the last import")
        question = await offered("Undo the import")
        await kill_part_way(
            question, question.button("Undo the import"), "undone", "import_changes"
        )
        assert venue.sql("SELECT COUNT(*), SUM(wallet) FROM ledger") == [(2 * MEMBERS, 0)]


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
