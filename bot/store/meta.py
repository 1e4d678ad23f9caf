"""Single values that belong to the whole casino."""

from bot.store.database import Database, Transaction, marks

LAST_BACKUP = "last_backup"  # when the bot made its latest sound one, in Unix milliseconds
LAST_AUDIT = "last_audit"  # likewise, of the daily audit that runs when backups are off
# With a server's id, says when that was erased, so that restoring an older backup erases it again.
ERASED_SERVER = "erased_server_"
# A SQLite file that has moved to PostgreSQL holds the host and database that it went to, and when.
# PostgreSQL holds that file's path, so that what is left in it can expire.
MOVED_TO, MOVED_AT, MOVED_FROM = "moved_to", "moved_at", "moved_from"


async def get(tx: Transaction, key: str) -> str | None:
    value: str | None = await tx.value("SELECT value FROM meta WHERE key = ?", key)
    return value


async def read(database: Database, key: str) -> str | None:
    return await database.read(get, key)


async def put(tx: Transaction, key: str, value: str) -> None:
    await tx.insert(
        "meta (key, value)",
        [(key, value)],
        "ON CONFLICT (key) DO UPDATE SET value = excluded.value",
    )


async def starting_with(tx: Transaction, prefix: str) -> dict[str, str]:
    rows = await tx.run("SELECT key, value FROM meta WHERE key LIKE ?", f"{prefix}%")
    return {key.removeprefix(prefix): value for key, value in rows}


async def drop(tx: Transaction, *keys: str) -> None:
    await tx.run(f"DELETE FROM meta WHERE key IN ({marks(keys)})", *keys)


async def take_turn(tx: Transaction, key: str, now: int, gap_ms: int) -> int:
    """Take a turn if no process has for `gap_ms`. Otherwise return how long to wait."""
    await tx.insert("meta (key, value)", [(key, "0")], "ON CONFLICT (key) DO NOTHING")
    last = int(await tx.value(f"SELECT value FROM meta WHERE key = ? {tx.FOR_UPDATE}", key))
    # A turn far in the future was taken under a wrong clock.
    if abs(now - last) < gap_ms:
        return last + gap_ms - now
    await put(tx, key, str(now))
    return 0
