"""A SQLite database's files: their lock, their privacy, and whether the journal is the file's own.

SQLite applies whatever `-wal` journal lies beside a file. If somebody has copied a backup over the
file, that makes a mixture of two databases. So every commit stamps the file's header with a random
number, and with the number that it replaces. A journal that has neither is another file's.
"""

import secrets
import sqlite3
import struct
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from bot.engine import Refusal

JOURNALS = ("-wal", "-shm", "-journal")

# The layouts are those of https://www.sqlite.org/fileformat2.html
_HEADER_BYTES, _JOURNAL_HEADER_BYTES, _FRAME_HEADER_BYTES = 100, 32, 24
_USES_JOURNAL, _STAMP, _EARLIER_STAMP = slice(18, 20), slice(68, 72), slice(60, 64)
_SALT = slice(16, 24)  # in the journal's header. It changes whenever the journal starts again


def files_of(database: Path) -> list[Path]:
    """Return the database's file, its lock and its journals, whether or not they exist."""
    return [Path(f"{database.resolve()}{ending}") for ending in ("", ".lock", *JOURNALS)]


def create_private(file: Path) -> None:
    """Make an empty file unless there is one. SQLite gives a database's mode to its journals."""
    with suppress(FileExistsError):
        file.resolve().touch(0o600, exist_ok=False)


def make_private(*paths: Path) -> None:
    """Shut every other user out of those that exist, as far as this user is allowed to."""
    for path in paths:
        with suppress(OSError):
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)


def take_lock(database: Path) -> sqlite3.Connection:
    """Keep other bots off a file, even a missing or damaged one, until the result is closed."""
    # An open transaction on a file beside the database: a lock that works on every system and
    # that dies with the process.
    file = Path(f"{database.resolve()}.lock")
    try:
        create_private(file)
        with ExitStack() as if_refused:
            lock = if_refused.enter_context(closing(sqlite3.connect(file, timeout=0)))
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
            if_refused.pop_all()
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
            raise Refusal(
                f"Another Cutcard is already running on {database}. Stop it first."
            ) from None
        raise Refusal(
            f"The database {database} cannot be opened for writing ({error}). Check the file and "
            "its folder, or set DATABASE_URL to another place."
        ) from None
    return lock


def fold_journal_in(database: Path) -> None:
    """Make the file whole by itself. After a kill, its latest commits are in its journal."""
    if has_foreign_journal(database):
        return
    try:
        with closing(sqlite3.connect(database, timeout=1)) as old:
            old.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.Error as error:
        if not means_damage(error):
            raise Refusal(
                f"{database} cannot be set aside ({error}). Close any program that has it open, "
                "and check that this user may write to it. Nothing was changed."
            ) from None


def means_damage(cause: object) -> bool:
    """Say whether an error is SQLite's way of saying that its file is broken."""
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def stamp(connection: sqlite3.Connection) -> None:
    """Stamp the header, in the open transaction."""
    (earlier,) = connection.execute("PRAGMA application_id").fetchone()
    connection.execute(f"PRAGMA user_version={earlier}")
    connection.execute(f"PRAGMA application_id={secrets.randbits(31)}")


def has_foreign_journal(database: Path) -> bool:
    """Say whether the journal beside a file was written for some other file.

    This process must not have the database open, as closing any handle of a file drops its locks.
    """
    file = database.resolve()
    journal = Path(f"{file}-wal")
    try:
        if journal.stat().st_size <= _JOURNAL_HEADER_BYTES:
            return False
        before = _start_of(file), _start_of(journal)
        stamps = _stamps_in(journal)
        if before != (_start_of(file), _start_of(journal)):
            return False  # a running bot has just moved its journal into the file
    except OSError:  # there is no journal, or SQLite is about to say what is wrong
        return False
    header = before[0]
    return header[_USES_JOURNAL] != b"\2\2" or bool(stamps and header[_STAMP] not in stamps)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES)


def _stamps_in(journal: Path) -> set[bytes]:
    """Return the stamps of the journal's commits, and those that they replaced."""
    committed: set[bytes] = set()
    pending: list[bytes] = []
    with journal.open("rb") as file:
        header = file.read(_JOURNAL_HEADER_BYTES)
        frame_bytes = _FRAME_HEADER_BYTES + min(int.from_bytes(header[8:12]), 2**16)
        while len(frame := file.read(frame_bytes)) == frame_bytes:
            page, ends_commit, salt = struct.unpack_from(">II8s", frame)
            if salt != header[_SALT]:  # left over from before the journal started again
                break
            if page == 1:
                content = frame[_FRAME_HEADER_BYTES:]
                pending += content[_STAMP], content[_EARLIER_STAMP]
            if ends_commit:
                committed.update(pending)
                pending.clear()
    return committed
