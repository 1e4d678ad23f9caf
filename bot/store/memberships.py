"""Which servers the bot has been in, and what is left to erase of one that removed it."""

from collections.abc import Collection, Mapping

from bot.store import servers
from bot.store.database import Transaction
from bot.store.personal_place import PERSONAL
from bot.store.servers import Settings


async def note_present(tx: Transaction, application: int, guilds: Collection[int]) -> None:
    await tx.insert(
        "memberships (guild, application)",
        [(guild, application) for guild in guilds],
        "ON CONFLICT (guild) DO UPDATE SET application = excluded.application, absent_ms = 0"
        " WHERE memberships.application <> excluded.application OR memberships.absent_ms > 0",
    )


async def add_absence(tx: Transaction, more_ms: Mapping[int, int]) -> None:
    await tx.run_many(
        "UPDATE memberships SET absent_ms = absent_ms + ? WHERE guild = ?",
        [(more, guild) for guild, more in more_ms.items()],
    )


async def absences(tx: Transaction, application: int) -> dict[int, int]:
    """Return every server that an application was the last to be in, with its `absent_ms`."""
    rows = await tx.run(
        "SELECT guild, absent_ms FROM memberships WHERE application = ?", application
    )
    return {row[0]: row[1] for row in rows}


async def peopled(tx: Transaction) -> set[int]:
    """Return the servers that anyone's id is held for."""
    rows = await tx.run("SELECT DISTINCT guild FROM players WHERE user_id IS NOT NULL")
    return {guild for (guild,) in rows} - {PERSONAL}


async def drop(tx: Transaction, guild: int) -> None:
    await tx.run("DELETE FROM memberships WHERE guild = ?", guild)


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


async def drop_imports(tx: Transaction, guild: int) -> None:
    """Drop files of balances that wait to be set. They name people who may have no number yet."""
    await tx.run(
        "DELETE FROM import_rows WHERE import_id IN (SELECT id FROM imports WHERE guild = ?)", guild
    )
    await tx.run("DELETE FROM imports WHERE guild = ?", guild)


async def start_afresh(tx: Transaction, guild: int) -> None:
    """Drop what managers set and did. The new season gives the erased their starting chips."""
    await tx.run("DELETE FROM channel_rules WHERE guild = ?", guild)
    await tx.run("DELETE FROM actions WHERE guild = ?", guild)
    await servers.start_season(tx, guild, Settings())
