"""Which servers the bot has been in, how long it has been gone, and what managers did to whom."""

import json
from collections.abc import Collection
from typing import Any

from bot.store import Account, Place, Transaction


async def note_present(tx: Transaction, application: int, guilds: Collection[int]) -> None:
    await tx.insert(
        "memberships (guild, application)",
        [(guild, application) for guild in guilds],
        "ON CONFLICT (guild) DO UPDATE SET application = excluded.application, absent_ms = 0"
        " WHERE memberships.application <> excluded.application OR memberships.absent_ms > 0",
    )


async def add_absence(tx: Transaction, guilds: Collection[int], more_ms: int) -> None:
    await tx.run_many(
        "UPDATE memberships SET absent_ms = absent_ms + ? WHERE guild = ?",
        [(more_ms, guild) for guild in guilds],
    )


async def absences(tx: Transaction, application: int) -> dict[int, int]:
    """Return every server that an application was the last to be in, with its `absent_ms`."""
    rows = await tx.run(
        "SELECT guild, absent_ms FROM memberships WHERE application = ?", application
    )
    return {row[0]: row[1] for row in rows}


async def unknown(tx: Transaction, application: int) -> list[int]:
    """Return the servers that have people here, but that an application is not known to be in."""
    rows = await tx.run(
        "SELECT DISTINCT guild FROM players WHERE user_id IS NOT NULL AND guild NOT IN"
        " (SELECT guild FROM memberships WHERE application = ?) ORDER BY guild",
        application,
    )
    return [guild for (guild,) in rows if not Place(guild, 0).is_personal]


async def drop(tx: Transaction, guild: int) -> None:
    await tx.run("DELETE FROM memberships WHERE guild = ?", guild)


async def actions_about(tx: Transaction, account: Account) -> list[dict[str, Any]]:
    """Return what a player did as a manager, and what managers did to them, newest first."""
    sql = (
        "SELECT at, action, manager, facts FROM actions WHERE guild = ? AND ? IN (manager, target)"
    )
    rows = await tx.run(f"{sql} ORDER BY id DESC", account.guild, account.id)
    return [
        {"at": at, "action": action, "by_me": manager == account.id, "facts": json.loads(facts)}
        for at, action, manager, facts in rows
    ]
