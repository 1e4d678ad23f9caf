"""Opening a database by its URL, and bringing its schema up to date."""

import os
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path

from bot.engine.refusal import Refusal
from bot.store import meta
from bot.store.backends.sqlite import Sqlite
from bot.store.database import Database, Transaction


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
        if version < len(_migrations()):
            raise Refusal("The database is empty or from an older Cutcard. Start the bot once.")
        yield database
    finally:
        await database.close()


async def migrate(database: Database) -> None:
    """Apply every migration that the database lacks, all or none."""
    await database.write(upgrade)


async def upgrade(tx: Transaction) -> None:
    version = await _schema_version(tx)
    for number, script in enumerate(_migrations()[version:], start=version + 1):
        for statement in re.sub("--.*", "", script).format(**tx.WORDS).split(";"):
            if statement.strip():
                await tx.run(statement)
        await meta.put(tx, "schema", str(number))
    if not version:
        await meta.put(tx, "erasure_key", secrets.token_hex(32))


async def _open(url: str) -> tuple[Database, int]:
    """Connect, and refuse a database that is not ours before anything is written to it."""
    database = Sqlite(path) if (path := sqlite_path(url)) else _postgres(url)
    try:
        await database.connect()
        return database, await database.read(_schema_version)
    except BaseException:
        await database.close()
        raise


def _postgres(url: str) -> Database:
    try:
        from bot.store.backends.postgres import Postgres
    except ModuleNotFoundError:
        raise Refusal('PostgreSQL needs the postgres extra: pip install ".[postgres]"') from None
    return Postgres(url)


async def _schema_version(tx: Transaction) -> int:
    tables = await tx.lock_schema()
    if tables and not {"meta", "ledger", "log", "players"} <= set(tables):
        raise Refusal("That database holds another program's tables. Give Cutcard its own.")
    version = int(await meta.get(tx, "schema") or 0) if tables else 0
    if version > len(_migrations()):
        raise Refusal(
            f"The database is from a newer Cutcard (schema {version}; this one knows "
            f"{len(_migrations())}). Upgrade Cutcard, or restore an older backup."
        )
    return version


def _migrations() -> list[str]:
    found = (files("bot.store") / "migrations").iterdir()
    scripts = sorted((file for file in found if file.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text(encoding="utf-8") for script in scripts]
