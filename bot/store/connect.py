"""Opening a database by its URL."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.engine.refusal import Refusal
from bot.store import schema
from bot.store.backends.sqlite import Sqlite
from bot.store.database import Database


def sqlite_path(url: str) -> Path | None:
    """Return the file that a `sqlite:///` URL names. None: it is another kind of URL."""
    path = url.removeprefix("sqlite:///")
    return Path(path).expanduser() if path != url else None


async def connect(url: str) -> Database:
    """Connect to a casino or an empty database, making a SQLite file if there is none."""
    database, _ = await _open(url)
    if isinstance(database, Sqlite):
        try:
            await database.use_wal()
        except BaseException:
            await database.close()
            raise
    return database


@asynccontextmanager
async def existing(url: str) -> AsyncIterator[Database]:
    """Open a casino that a bot may be running, without owning or upgrading it."""
    if (path := sqlite_path(url)) and not os.path.isfile(path):  # noqa: ASYNC240, PTH113 - never raises
        raise Refusal(f"There is no database at {path}. Check the folder and DATABASE_URL.")
    database, version = await _open(url)
    try:
        if version < schema.latest():
            raise Refusal("The database is empty or from an older Cutcard. Start the bot once.")
        yield database
    finally:
        await database.close()


async def migrate(database: Database) -> None:
    """Apply every migration that the database lacks, all or none."""
    await database.write(schema.upgrade)


async def _open(url: str) -> tuple[Database, int]:
    """Connect, and refuse a database that is not ours before anything is written to it."""
    database = Sqlite(path) if (path := sqlite_path(url)) else _postgres(url)
    try:
        await database.connect()
        return database, await database.read(schema.version)
    except BaseException:
        await database.close()
        raise


def _postgres(url: str) -> Database:
    try:
        from bot.store.backends.postgres import Postgres
    except ModuleNotFoundError:
        raise Refusal('PostgreSQL needs the postgres extra: pip install ".[postgres]"') from None
    return Postgres(url)
