"""Which servers the bot has been in, and how long it has been gone from those that removed it."""

from collections.abc import Collection, Mapping

from bot.store.database import Transaction
from bot.store.places import PERSONAL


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
