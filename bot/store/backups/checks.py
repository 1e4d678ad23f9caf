"""Quick questions about a database, asked before it is copied or trusted."""

import sqlite3

from bot.store import schema
from bot.store.database import Transaction


def means_damage(cause: object) -> bool:
    """Say whether an error is SQLite's way of saying that its file is broken."""
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


async def file_faults(tx: Transaction) -> list[str]:
    """Return what SQLite finds wrong with its own pages and indexes."""
    return [fault for (fault,) in await tx.run("PRAGMA integrity_check") if fault != "ok"]


async def damage(tx: Transaction) -> list[str]:
    """Return what makes a database unusable: a broken SQLite file, or else an altered schema."""
    faults = await file_faults(tx) if tx.DIALECT == "sqlite" else []
    return faults or await schema.drift(tx)


async def first_entry_at(tx: Transaction) -> int | None:
    """Return when the casino's first chips were made. None: nobody has played."""
    at: int | None = await tx.value("SELECT at FROM ledger ORDER BY id LIMIT 1")
    return at
