"""Finding and dropping what is left of a server whose people are being erased."""

from bot.store import meta, servers
from bot.store.database import Transaction
from bot.store.servers import Settings

ERASED_SERVER = "erased_server_"  # with its id, a key of `meta`


async def newest_player(tx: Transaction, guild: int) -> int | None:
    found: int | None = await tx.value("SELECT MAX(id) FROM players WHERE guild = ?", guild)
    return found


async def people(tx: Transaction, guild: int, newest: int, most: int) -> list[int]:
    """Return the numbers of some players who are not erased, up to the number `newest`."""
    rows = await tx.run(
        "SELECT id FROM players WHERE guild = ? AND user_id IS NOT NULL AND id <= ? LIMIT ?",
        guild,
        newest,
        most,
    )
    return [player for (player,) in rows]


async def start_afresh(tx: Transaction, guild: int) -> None:
    """Drop what managers set and did. The new season gives the erased their starting chips."""
    await tx.run("DELETE FROM channel_rules WHERE guild = ?", guild)
    await tx.run("DELETE FROM actions WHERE guild = ?", guild)
    await servers.start_season(tx, guild, Settings())


async def note_erased(tx: Transaction, guild: int, at: int) -> None:
    """Record when a server was erased, so that restoring an older backup erases it again."""
    await meta.put(tx, f"{ERASED_SERVER}{guild}", str(at))
