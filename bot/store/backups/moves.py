"""What a move to PostgreSQL leaves on record: where the casino went, and where it came from."""

from pathlib import Path
from typing import NamedTuple

from bot.store import meta
from bot.store.database import Transaction

_TO, _AT, _FROM = "moved_to", "moved_at", "moved_from"


class Move(NamedTuple):
    to: str  # the host and database, with no user or password
    at: int


async def note_departure(tx: Transaction, move: Move) -> None:
    """Keep this SQLite file from being used as the casino again."""
    await meta.put(tx, _TO, move.to)
    await meta.put(tx, _AT, str(move.at))


async def departure(tx: Transaction) -> Move | None:
    to = await meta.get(tx, _TO)
    return Move(to, int(await meta.get(tx, _AT) or 0)) if to else None


async def forget_departure(tx: Transaction) -> None:
    await tx.run("DELETE FROM meta WHERE key IN (?, ?)", _TO, _AT)


async def note_arrival(tx: Transaction, file: Path) -> None:
    """Remember the old file, so that what it holds can expire."""
    await forget_departure(tx)
    await meta.put(tx, _FROM, str(file))


async def old_file(tx: Transaction) -> Path | None:
    found = await meta.get(tx, _FROM)
    return Path(found) if found else None


async def empty(tx: Transaction) -> None:
    """Delete all that a moved file holds, but for where its casino went."""
    for table in await tx.lock_schema():
        if table != "meta":
            await tx.run(f'DELETE FROM "{table}"')
