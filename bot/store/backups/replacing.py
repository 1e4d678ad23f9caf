"""Putting a backup in a SQLite database's place. At every moment, one whole database is there."""

import gzip
import os
import shutil
import sqlite3
import sys
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from io import BufferedIOBase, BufferedReader
from itertools import count
from pathlib import Path

from bot.engine.refusal import Refusal
from bot.store.backends.sqlite import take_lock
from bot.store.backups import backup_files
from bot.store.backups.backup_files import GZIP_HEAD, JOURNALS, SPARE_BYTES, SQLITE_HEAD
from bot.store.backups.checks import means_damage

_CHUNK = 2**20
_NOT_A_BACKUP = "A backup comes from `cutcard backup`, or from backups/ beside the database."


@contextmanager
def scratch_beside(database: Path) -> Iterator[Path]:
    """Keep any bot from starting, and yield an empty private file to unpack a backup into."""
    database.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = take_lock(database)
    except sqlite3.Error as error:
        raise Refusal(f"Nothing can be written beside {database} ({error}).") from None
    if not lock:
        raise Refusal(f"Cutcard is running on {database}. Stop it first. Nothing was changed.")
    scratch = database.with_name(f".{database.name}-restoring")
    with closing(lock):
        _give_to_owner(Path(f"{database}.lock"), database)
        shutil.rmtree(scratch, ignore_errors=True)  # a killed restore's
        scratch.mkdir(mode=0o700)
        try:
            (scratch / "copy.db").touch(0o600)
            yield scratch / "copy.db"
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def unpack(file: BufferedReader, name: str, copy: Path) -> None:
    """Write out a backup, compressed or not, whatever it is called."""
    is_packed = file.peek(len(GZIP_HEAD)).startswith(GZIP_HEAD)
    source: BufferedIOBase = gzip.GzipFile(fileobj=file) if is_packed else file
    try:
        chunk = source.read(_CHUNK)
        if not chunk.startswith(SQLITE_HEAD):
            raise Refusal(f"{name} {_what_else(chunk)}")
        with copy.open("wb") as plain:
            while chunk:
                backup_files.check_room(copy.parent, len(chunk) + SPARE_BYTES)
                plain.write(chunk)
                chunk = source.read(_CHUNK)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise Refusal(
            f"{name} is damaged or cut short. Copy it again, or choose another backup."
        ) from None


def _what_else(head: bytes) -> str:
    if not head:
        return f"is empty. {_NOT_A_BACKUP}"
    if head.startswith((b"PK\3\4", GZIP_HEAD)) or head[257:262] == b"ustar":
        return "is an archive. Unpack it, and restore the .db or .db.gz file that it holds."
    if head.startswith(b"PGDMP") or b"PostgreSQL database dump" in head[:200]:
        return "is a PostgreSQL dump. Restore it with pg_restore or psql."
    return f"is not a backup. {_NOT_A_BACKUP}"


def swap_in(copy: Path, database: Path, now: float) -> Path | None:
    """Make the copy the database. Return the name under which an old one was kept."""
    aside = None
    if database.exists():
        _fold_journal_in(database)
    # A journal is left only if its database is missing or unreadable. SQLite would apply it to
    # the new one.
    journals = [ending for ending in JOURNALS if Path(f"{database}{ending}").exists()]
    if database.exists() or journals:
        aside = _free_name(database, now)
        if database.exists():
            _give_second_name(database, aside, copy.with_name("old.db"))
        for ending in journals:
            Path(f"{database}{ending}").rename(f"{aside}{ending}")
        backup_files.sync_folder(database.parent)
    _give_to_owner(copy, database)
    backup_files.replace_durably(copy, database)
    return aside if aside and aside.exists() else None


def _fold_journal_in(database: Path) -> None:
    """Make the file whole by itself. After a kill, its latest commits are in its journal."""
    try:
        with closing(sqlite3.connect(database, timeout=1)) as old:
            old.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.Error as error:
        if not means_damage(error):
            raise Refusal(
                f"{database} cannot be set aside ({error}). Close any program that has it open, "
                "and check that this user may write to it. Nothing was changed."
            ) from None


def _free_name(database: Path, now: float) -> Path:
    start = f"{database.stem}-before-restore-{backup_files.stamp(now)}"
    names = (database.with_name(f"{start}{f'-{n}' * (n > 1)}.db") for n in count(1))
    return next(name for name in names if not name.exists())


def _give_second_name(database: Path, aside: Path, scratch: Path) -> None:
    """Renaming it would leave a moment with no database, and a bot would then make an empty one."""
    try:
        aside.hardlink_to(database)
    except OSError:  # not every file system has links
        backup_files.check_room(aside.parent, database.stat().st_size + SPARE_BYTES)
        shutil.copy(database, scratch)
        backup_files.replace_durably(scratch, aside)


def _give_to_owner(file: Path, database: Path) -> None:
    """After `sudo cutcard restore`, the bot's own user must still be able to open its files."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = (database if database.exists() else database.parent).stat()
        with suppress(OSError):  # not every file system has owners
            os.chown(file, owner.st_uid, owner.st_gid)
