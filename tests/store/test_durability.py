"""No test can cut the power, so this checks that each database is told to survive it."""

from bot.store.connect import connect

_SQLITE_FULL = 2


async def test_a_commit_waits_for_the_disk(database_url):
    is_sqlite = database_url.startswith("sqlite")
    query = "PRAGMA synchronous" if is_sqlite else "SHOW synchronous_commit"
    database = await connect(database_url)
    try:
        (setting,) = await database.write(lambda tx: tx.one(query))
    finally:
        await database.close()
    assert setting == (_SQLITE_FULL if is_sqlite else "on")
