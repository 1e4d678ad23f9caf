"""Backing up a club and restoring it, with the host's own commands."""

from tests.store.commands import cutcard


async def back_up(club):
    file = club.database.path.with_name("backup.db.gz")
    assert (await cutcard(club.url, "backup", file)).status == 0
    return file


async def restore(club, file):
    await club.env.advance_time(5)
    await club.bot.casino.close()
    await club.database.close()
    ran = await cutcard(club.url, "restore", file)
    assert ran.status == 0, ran.err
    await club.restart()
    await club.env.advance_time(5)
