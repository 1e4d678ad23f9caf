"""Quick questions about a database, asked before it is copied or trusted."""

from hashlib import sha256
from typing import NamedTuple

from bot.store import meta, schema
from bot.store.database import Transaction


class Broken(Exception):
    """A database is not fit to be the casino. The arguments say what is wrong with it."""

    def __str__(self) -> str:
        return f"the database is damaged ({self.args[0]})"


async def refuse_damage(tx: Transaction) -> None:
    """Raise Broken for a broken SQLite file, or else for an altered schema."""
    found = await tx.run("PRAGMA integrity_check") if tx.DIALECT == "sqlite" else []
    if faults := [fault for (fault,) in found if fault != "ok"] or await schema.drift(tx):
        raise Broken(*faults)


async def has_players(tx: Transaction) -> bool:
    """Say whether anyone has a record, which a break or a ban makes too."""
    return bool(await schema.version(tx) and await tx.one("SELECT 1 FROM players LIMIT 1"))


async def casino_tag(tx: Transaction) -> str:
    """Return six characters that tell this casino's backups from those of one that it replaced."""
    return sha256(f"backups of {await meta.get(tx, 'erasure_key')}".encode()).hexdigest()[:6]


class Summary(NamedTuple):
    tag: str
    first_entry_at: int | None  # when its first chips were made. None: nobody has played
    size: int  # about how many bytes a copy takes


async def summary(tx: Transaction) -> Summary:
    first_entry_at = await tx.value("SELECT at FROM ledger ORDER BY id LIMIT 1")
    return Summary(await casino_tag(tx), first_entry_at, int(await tx.value(tx.SIZE)))
