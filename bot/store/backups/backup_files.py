"""Backups of a SQLite database as files: writing one safely, and keeping the latest few."""

import errno
import gzip
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from bot.store import meta
from bot.store.database import Transaction

SQLITE_HEAD, GZIP_HEAD = b"SQLite format 3\0", b"\x1f\x8b"
JOURNALS = ("-wal", "-shm", "-journal")
SPARE_BYTES = 50 * 10**6  # left free, so that play goes on

_SCRATCH = ".cutcard-backup-"
_TIME = "%Y-%m-%d-%H%M%S"
_OWN_NAME = r"-([\d-]{17})-([0-9a-f]{6})(?:-schema(\d+))?(-damaged)?\.db\.gz"
_ENDINGS = re.compile(r"(\.\w+)?(\.gz)?$", re.IGNORECASE)


class Backup(NamedTuple):
    """One that the bot made. `at` is in Unix seconds, and `casino` is from `casino_tag`."""

    at: float
    casino: str
    before_upgrade: int | None  # the schema that it has, if it was made for a migration
    is_damaged: bool  # the file is whole, but failed its audit
    path: Path


async def casino_tag(tx: Transaction) -> str:
    """Return six characters that tell this casino's backups from those of one that it replaced."""
    return sha256(f"backups of {await meta.get(tx, 'erasure_key')}".encode()).hexdigest()[:6]


def folder_of(database: Path) -> Path:
    return database.absolute().parent / "backups"


def stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime(_TIME)


def new_name(database: Path, casino: str, at: float, before_upgrade: int | None = None) -> Path:
    why = f"-schema{before_upgrade}" if before_upgrade else ""
    return folder_of(database) / f"{database.stem}-{stamp(at)}-{casino}{why}.db.gz"


def marked_damaged(target: Path) -> Path:
    """Return the name for a copy that failed its audit, so that it replaces no sound one."""
    return target.with_name(_ENDINGS.sub(r"-damaged\g<0>", target.name, count=1))


def listed(database: Path) -> list[Backup]:
    """Return the backups that the bot has made of a database at this path, newest first."""
    name = re.escape(database.stem) + _OWN_NAME
    found = []
    for path in folder_of(database).glob("*.db.gz"):
        if parts := re.fullmatch(name, path.name):
            with suppress(ValueError):
                at = datetime.strptime(parts[1], _TIME).replace(tzinfo=UTC).timestamp()
                schema = int(parts[3]) if parts[3] else None
                found.append(Backup(at, parts[2], schema, bool(parts[4]), path))
    return sorted(found, key=lambda backup: backup.at, reverse=True)


def prune(database: Path, newest: Path, kept: int) -> None:
    """Delete all but `kept` backups of the casino that `newest` is of.

    Another casino's are spared, or one that was started by mistake would push out the real ones.
    A damaged one pushes out only other damaged ones.
    """
    backups = listed(database)
    (new,) = [backup for backup in backups if backup.path == newest]
    older = [backup for backup in backups if backup.casino == new.casino and backup is not new]
    older = [backup for backup in older if backup.is_damaged or not new.is_damaged]
    # An upgrade that keeps failing must not push the others out either.
    repeats = [b for b in older if new.before_upgrade and b.before_upgrade == new.before_upgrade]
    others = [backup for backup in older if backup not in repeats]
    others.sort(key=lambda backup: backup.at > new.at)  # those dated by a wrong clock go first
    for backup in repeats + others[kept - 1 :]:
        backup.path.unlink(missing_ok=True)


def prepare_folder(database: Path) -> None:
    """Make the backups' folder, and clear away what a killed backup left in it."""
    folder_of(database).mkdir(mode=0o700, exist_ok=True)
    for scratch in folder_of(database).glob(f"{_SCRATCH}*"):
        shutil.rmtree(scratch, ignore_errors=True)


def room_needed(database: Path) -> int:
    """Return the free bytes that a backup needs: for a copy, its compressed form, and play."""
    files = [Path(f"{database.resolve()}{ending}") for ending in ("", "-wal")]
    return sum(file.stat().st_size for file in files if file.exists()) * 3 // 2 + SPARE_BYTES


def check_room(folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        why = f"{megabytes(needed)} of free disk space is needed, and there is {megabytes(free)}"
        raise OSError(errno.ENOSPC, why)


def megabytes(size: int) -> str:
    return f"{size / 10**6:,.0f} MB"


@contextmanager
def scratch_copy(target: Path) -> Iterator[Path]:
    """Yield an empty private file to copy the database into. It is deleted unless it is kept."""
    # Beside the target, because a rename is atomic only within one file system.
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=target.parent) as folder:
        copy = Path(folder, "copy.db")
        copy.touch(0o600)
        yield copy


def keep(copy: Path, target: Path) -> None:
    """Make a checked copy the target in one step, compressed if that name ends in `.gz`."""
    if target.suffix.lower() == ".gz":
        packed = copy.with_suffix(".gz")
        packed.touch(0o600)
        with (
            copy.open("rb") as plain,
            packed.open("wb") as file,
            gzip.GzipFile(target.stem, "wb", 6, file) as packing,
        ):
            shutil.copyfileobj(plain, packing)
        with gzip.open(packed) as unpacking:  # reading to the end checks the checksum
            while unpacking.read(2**20):
                pass
        copy = packed
    replace_durably(copy, target)


def replace_durably(source: Path, target: Path) -> None:
    """Rename a file so that even a power cut leaves the old target or the whole new one."""
    _sync(source, os.O_RDWR)
    source.replace(target)
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        _sync(folder, os.O_RDONLY)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
