"""Restoring a backup. It is made ready as a SQLite copy, which then replaces either database."""

import gzip
import os
import shutil
import sys
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing, suppress
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

from bot.engine import Chance, Refusal
from bot.host.backups import files
from bot.host.backups.carrying_over import Carried, carry_over
from bot.store import Database, Fault, schema
from bot.store.audit import Report
from bot.store.backends import sqlite_files
from bot.store.backends.sqlite import salvage
from bot.store.backups import checks, copying, moves, people
from bot.store.backups.restores import Restarted, undo_unfinished_play
from bot.store.connect import connect, existing, migrate, sqlite_path
from bot.store.database import Work
from bot.store.shares import shares

_CHUNK = 2**20
_USE_AN_EMPTY_ONE = "Nothing was changed. Point DATABASE_URL at an empty database, and try again."


class Prepared(NamedTuple):
    report: Report
    restarted: Restarted
    carried: Carried | None  # None: there was nobody to read about in the replaced database
    rows: int


@asynccontextmanager
async def taken_over(url: str, home: Path) -> AsyncIterator[Database | None]:
    """Keep any bot off the database that is to be replaced. Yield it, unless it is a file."""
    home.parent.mkdir(parents=True, exist_ok=True)
    if sqlite_path(url):
        with closing(sqlite_files.keep_bots_out(home)):
            _give_to_owner(Path(f"{home}.lock"), home)
            yield None
        return
    try:
        database = await connect(url)
    except schema.TooNew as refusal:
        raise Refusal(f"{str(refusal).partition('. ')[0]}. {_USE_AN_EMPTY_ONE}") from None
    async with aclosing(database):
        try:
            await database.own(1, [0])
        except Refusal:
            raise Refusal("Cutcard is running on that database. Stop it first.") from None
        if await database.read(schema.version) and (altered := await database.read(schema.drift)):
            raise Refusal(f"The database has been altered: {altered[0]}. {_USE_AN_EMPTY_ONE}")
        yield database


def unpack(file: BufferedReader, name: str, copy: Path) -> None:
    """Write out a backup, compressed or not, whatever it is called."""
    source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(files.GZIP_HEAD) else file
    copy.touch(0o600)
    try:
        if not (chunk := source.read(_CHUNK)).startswith(files.SQLITE_HEAD):
            raise Refusal(
                f"{name} is not a backup, which is a .db or .db.gz file from `cutcard backup` or "
                "from backups/ beside the database. Unpack any archive first."
            )
        with copy.open("wb") as plain:
            while chunk:
                files.check_room(copy.parent, len(chunk) + files.SPARE_BYTES)
                plain.write(chunk)
                chunk = source.read(_CHUNK)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise Refusal(f"{name} is damaged or cut short. Copy it again, or use another.") from None


def bring_journal(source: Path, copy: Path) -> None:
    """If the source is a killed bot's own file, its latest commits are in its journal."""
    if Path(f"{source}-wal").is_file() and not sqlite_files.has_foreign_journal(source):
        shutil.copyfile(f"{source}-wal", f"{copy}-wal")


async def prepare(copy: Path, name: str, old: Path, audit: Work[Report], now: int) -> Prepared:
    """Check an unpacked backup, bring it up to date, make it safe to play in, and audit it.

    `old` is a SQLite file of the casino that it is to replace. It may be missing or damaged.
    """
    replaced = salvage(old, people.read)
    try:
        async with existing(f"sqlite:///{copy}", or_older=True, or_moved=True) as database:
            if faults := await database.read(checks.damage):
                raise files.Broken(*faults)
            await migrate(database)
            await database.write(moves.forget_departure)
            backup = await database.read(people.read)
            restarted = await database.write(lambda tx: undo_unfinished_play(tx, now, Chance()))
            carried = None
            if replaced and (replaced.present or replaced.erased or replaced.traces):
                carried = await carry_over(database, backup, replaced, now)
                if carried.is_same_casino and replaced.last_entry_at >= backup.last_entry_at:
                    for share in shares():
                        if share.carry_over and (work := salvage(old, share.carry_over)):
                            await database.write(work)
            report, rows = await database.read(audit), await database.read(copying.count_rows)
    except (Refusal, Fault) as error:
        # Only the first sentence: the rest is advice about a live database.
        why = str(error.cause if isinstance(error, Fault) else error).replace(f" {copy}", "")
        raise Refusal(
            f"{name} cannot be restored: {why.partition('. ')[0]}. Nothing was changed."
        ) from None
    return Prepared(report, restarted, carried, rows)


async def replace_rows(
    database: Database, copy: Path, old: Path, home: Path, progress: copying.Progress
) -> Path | None:
    """Fill PostgreSQL from the copy. Return the name under which any `old` casino was kept."""
    aside = files.name_to_set_aside(home, time.time()) if old.exists() else None  # noqa: ASYNC240
    if aside:
        _give_to_owner(old, home)
        files.replace_durably(old, aside)
    async with existing(f"sqlite:///{copy}") as source:
        await database.write(lambda tx: copying.replace_all(tx, source, progress))
    return aside


def swap_in(copy: Path, database: Path, now: float) -> Path | None:
    """Make the copy the SQLite database. Return the name under which an old one was kept."""
    aside = files.name_to_set_aside(database, now)
    if database.exists():
        sqlite_files.make_private(*sqlite_files.files_of(database))
        sqlite_files.fold_journal_in(database)
        # Renaming it would leave a moment with no database.
        try:
            aside.hardlink_to(database)
        except OSError:  # not every file system has links
            files.replace_durably(Path(shutil.copy(database, copy.with_name("old.db"))), aside)
    # A journal is left only if its database is missing, unreadable or overwritten. SQLite would
    # apply it to the new one.
    for ending in sqlite_files.JOURNALS:
        with suppress(FileNotFoundError):
            Path(f"{database}{ending}").rename(f"{aside}{ending}")
    files.sync_folder(database.parent)
    _give_to_owner(copy, database)
    files.replace_durably(copy, database)
    return aside if aside.exists() else None


def _give_to_owner(file: Path, database: Path) -> None:
    """After `sudo cutcard restore`, the bot's own user must still be able to open its files."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = (database if database.exists() else database.parent).stat()
        with suppress(OSError):  # not every file system has owners
            os.chown(file, owner.st_uid, owner.st_gid)
