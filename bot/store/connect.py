"""Opening a database by its URL."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from pathlib import Path

from bot.engine import Refusal
from bot.store import meta, schema
from bot.store.backends import sqlite_files
from bot.store.backends.sqlite import HOW_TO_RESTORE, Sqlite
from bot.store.backups.checks import has_players
from bot.store.database import Database, Unavailable


class Empty(Refusal):
    """No bot has ever started on this database."""


def sqlite_path(url: str) -> Path | None:
    """Return the file that a `sqlite:///` URL names. None: it is another kind of URL."""
    path = url.removeprefix("sqlite:///")
    return Path(path).expanduser() if path != url else None


def place_of(url: str) -> str:
    """Name a database without its password."""
    path = sqlite_path(url)
    return str(path.absolute()) if path else "the PostgreSQL database that DATABASE_URL names"


async def connect(url: str, setting: str = "DATABASE_URL") -> Database:
    """Connect to a casino or an empty database, making a SQLite file if there is none.

    A refusal of a PostgreSQL URL tells the host to check `setting`.
    """
    return await _open(url, setting, uses_wal=True)


@asynccontextmanager
async def existing(
    url: str, or_older: bool = False, or_moved: bool = False
) -> AsyncIterator[Database]:
    """Open a casino that a bot may be running, without owning or upgrading it.

    With `or_older` it may have an older schema. With `or_moved` it may be a SQLite file whose
    casino has since moved to PostgreSQL.
    """
    if (path := sqlite_path(url)) and not os.path.isfile(path):  # noqa: ASYNC240, PTH113 - never raises
        raise Empty(f"There is no database at {path}. Check the folder and DATABASE_URL.")
    async with aclosing(await _open(url, or_moved=or_moved)) as database:
        if not (version := await database.read(schema.version)):
            raise Empty("The database is empty. Check DATABASE_URL, or start the bot once.")
        if version < schema.latest() and not or_older:
            raise Refusal(
                "The database is from an older Cutcard, so nothing was done. Stop any older bot "
                "and start this one, which upgrades it. Then try again."
            )
        with _damage_explained(url):
            yield database


async def migrate(database: Database) -> None:
    """Apply every migration that the database lacks, all or none."""
    await database.write(schema.upgrade)


async def _open(
    url: str, setting: str = "DATABASE_URL", or_moved: bool = False, uses_wal: bool = False
) -> Database:
    """Connect, and refuse a database that is not ours before anything is written to it."""
    database = Sqlite(path) if (path := sqlite_path(url)) else _postgres(url, setting)
    try:
        await database.connect()
        with _damage_explained(url):
            version = await database.read(schema.version)
            if isinstance(database, Sqlite):
                sqlite_files.make_private(*sqlite_files.files_of(database.path))
                if version and not or_moved:
                    await _refuse_moved(database)
                if uses_wal:
                    await database.use_wal()
        return database
    except BaseException:
        await database.close()
        raise


async def _refuse_moved(database: Sqlite) -> None:
    if to := await meta.read(database, meta.MOVED_TO):
        undo = f" Or, to lose all play since the move, run: cutcard restore {database.path}"
        raise Refusal(
            f"The casino in {database.path} has moved to PostgreSQL, at {to}. Set DATABASE_URL to "
            "that database. To go back to SQLite, run `cutcard backup FILE` with that "
            "DATABASE_URL, and then `cutcard restore FILE` with this one."
            f"{undo if await database.read(has_players) else ''}"
        )


@contextmanager
def _damage_explained(url: str) -> Iterator[None]:
    """Tell the host what to do about a broken file. A player would be told to try again."""
    try:
        yield
    except Unavailable as fault:
        if sqlite_files.means_damage(fault.cause):
            raise Refusal(f"The database {sqlite_path(url)} is damaged. {HOW_TO_RESTORE}") from None
        raise


def _postgres(url: str, setting: str) -> Database:
    try:
        from bot.store.backends.postgres import Postgres
    except ModuleNotFoundError:
        raise Refusal('PostgreSQL needs the postgres extra: pip install ".[postgres]"') from None
    return Postgres(url, setting)
