"""Unpacking a backup, and putting it in a SQLite file's place with never a moment between."""

import gzip
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase, BufferedReader
from pathlib import Path

from bot.engine import Refusal
from bot.host.backups import files
from bot.host.backups.files import GZIP_HEAD, SPARE_BYTES, SQLITE_HEAD
from bot.store.backends import sqlite_files
from bot.store.backends.sqlite_files import JOURNALS

_CHUNK = 2**20
_NOT_A_BACKUP = "A backup comes from `cutcard backup`, or from backups/ beside the database."


def scratch_folder(home: Path) -> Path:
    return home.resolve().with_name(f".{home.resolve().name}-restoring")


@contextmanager
def scratch_beside(home: Path) -> Iterator[Path]:
    """Yield an empty private file to unpack a backup into."""
    scratch = scratch_folder(home)
    shutil.rmtree(scratch, ignore_errors=True)  # a killed restore's
    scratch.mkdir(mode=0o700, parents=True)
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
                files.check_room(copy.parent, len(chunk) + SPARE_BYTES)
                plain.write(chunk)
                chunk = source.read(_CHUNK)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise Refusal(
            f"{name} is damaged or cut short. Copy it again, or choose another backup."
        ) from None


def bring_journal(source: Path, copy: Path) -> None:
    """If the source is a killed bot's own file, its latest commits are in its journal."""
    if Path(f"{source}-wal").is_file() and not sqlite_files.has_foreign_journal(source):
        shutil.copyfile(f"{source}-wal", f"{copy}-wal")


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
        sqlite_files.make_private(*sqlite_files.files_of(database))
        sqlite_files.fold_journal_in(database)
    # A journal is left only if its database is missing, unreadable or overwritten. SQLite would
    # apply it to the new one.
    journals = [ending for ending in JOURNALS if Path(f"{database}{ending}").exists()]
    if database.exists() or journals:
        aside = files.name_to_set_aside(database, now)
        if database.exists():
            _give_second_name(database, aside, copy.with_name("old.db"))
        for ending in journals:
            Path(f"{database}{ending}").rename(f"{aside}{ending}")
        files.sync_folder(database.parent)
    give_to_owner(copy, database)
    files.replace_durably(copy, database)
    return aside if aside and aside.exists() else None


def _give_second_name(database: Path, aside: Path, scratch: Path) -> None:
    """Renaming it would leave a moment with no database, and a bot would then make an empty one."""
    try:
        aside.hardlink_to(database)
    except OSError:  # not every file system has links
        files.check_room(aside.parent, database.stat().st_size + SPARE_BYTES)
        shutil.copy(database, scratch)
        files.replace_durably(scratch, aside)


def give_to_owner(file: Path, database: Path) -> None:
    """After `sudo cutcard restore`, the bot's own user must still be able to open its files."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = (database if database.exists() else database.parent).stat()
        with suppress(OSError):  # not every file system has owners
            os.chown(file, owner.st_uid, owner.st_gid)
