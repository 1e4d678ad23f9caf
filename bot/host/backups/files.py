"""Backups as files: their names, writing one safely, and keeping the latest few.

A backup of either database is a SQLite file, compressed or not. `home` is always the path that
`home_of` gives.
"""

import calendar
import errno
import gzip
import os
import re
import shutil
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bot.host.settings import DEFAULT_DATABASE_URL
from bot.store import Database, schema
from bot.store.backups import checks, copying
from bot.store.connect import existing, sqlite_path

SQLITE_HEAD, GZIP_HEAD = b"SQLite format 3\0", b"\x1f\x8b"
SPARE_BYTES = 50 * 10**6  # left free, so that play goes on

BACKING_UP, RESTORING = ".cutcard-backup-", ".cutcard-restore-"  # start scratch folders' names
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


def home_of(url: str) -> Path:
    """Return the SQLite file beside which the bot keeps its copies. PostgreSQL uses the default."""
    return sqlite_path(url) or Path(DEFAULT_DATABASE_URL.removeprefix("sqlite:///"))


def folder_of(home: Path) -> Path:
    return home.absolute().parent / "backups"


def _stamp(at: float) -> str:
    return time.strftime(_TIME, time.gmtime(at))


def _time_of(stamp: str) -> float:
    return calendar.timegm(time.strptime(stamp, _TIME))


def new_name(home: Path, casino: str, at: float, before_upgrade: int | None = None) -> Path:
    why = f"-schema{before_upgrade}" if before_upgrade else ""
    return folder_of(home) / f"{home.stem}-{_stamp(at)}-{casino}{why}.db.gz"


def marked_damaged(target: Path) -> Path:
    """Return the name for a copy that failed its audit, so that it replaces no sound one."""
    return target.with_name(_ENDINGS.sub(r"-damaged\g<0>", target.name, count=1))


def listed(home: Path) -> list[Backup]:
    """Return the backups that the bot has made of a database at this path, newest first."""
    name = re.escape(home.stem) + _OWN_NAME
    found = []
    for path in folder_of(home).glob("*.db.gz"):
        if parts := re.fullmatch(name, path.name):
            with suppress(ValueError):
                version = int(parts[3]) if parts[3] else None
                found.append(Backup(_time_of(parts[1]), parts[2], version, bool(parts[4]), path))
    return sorted(found, key=lambda backup: backup.at, reverse=True)


def of_casino(home: Path, casino: str, now: float) -> list[Backup]:
    """Return one casino's, newest first, but for any that a wrong clock dated in the future."""
    return [backup for backup in listed(home) if backup.casino == casino and backup.at <= now]


def name_to_set_aside(home: Path, at: float) -> Path:
    """Return a free name under which to keep a database that a restore replaces."""
    start = f"{home.stem}-before-restore-{_stamp(at)}"
    names = (home.with_name(f"{start}{f'-{n}' * (n > 1)}.db") for n in count(1))
    return next(name for name in names if not name.exists())


def set_aside(home: Path) -> dict[Path, float]:
    """Return the databases that restores have set aside, with when. Some have only a journal."""
    home = home.resolve()  # a restore replaces the file that a link leads to
    name = rf"({re.escape(home.stem)}-before-restore-([\d-]{{17}})(-\d+)?\.db)(-\w+)?"
    found = {}
    for path in home.parent.glob("*-before-restore-*"):
        if parts := re.fullmatch(name, path.name):
            with suppress(ValueError):
                found[path.with_name(parts[1])] = _time_of(parts[2])
    return found


def prune(home: Path, newest: Path, kept: int) -> None:
    """Delete all but `kept` backups of the casino that `newest` is of.

    Another casino's are spared, or one that was started by mistake would push out the real ones.
    A damaged one pushes out only other damaged ones.
    """
    backups = listed(home)
    (new,) = [backup for backup in backups if backup.path == newest]
    older = [backup for backup in backups if backup.casino == new.casino and backup is not new]
    older = [backup for backup in older if backup.is_damaged or not new.is_damaged]
    # An upgrade that keeps failing must not push the others out either.
    repeats = [b for b in older if new.before_upgrade and b.before_upgrade == new.before_upgrade]
    others = [backup for backup in older if backup not in repeats]
    others.sort(key=lambda backup: backup.at > new.at)  # those dated by a wrong clock go first
    for backup in repeats + others[kept - 1 :]:
        backup.path.unlink(missing_ok=True)


def disk_of(home: Path) -> Path:
    """Return the database's folder or, until that is made, the nearest one above it."""
    return next(folder for folder in home.resolve().parents if folder.exists())


def prepare_folder(home: Path) -> None:
    """Make the backups' folder, and clear away what a killed backup left in it."""
    folder_of(home).mkdir(mode=0o700, parents=True, exist_ok=True)
    clear_scratch(folder_of(home), BACKING_UP)


def clear_scratch(folder: Path, prefix: str) -> None:
    for scratch in folder.glob(f"{prefix}*"):
        shutil.rmtree(scratch, ignore_errors=True)


def room_needed(size: int) -> int:
    """Return the free bytes that a backup needs: for a copy, its compressed form, and play."""
    return size * 3 // 2 + SPARE_BYTES


def check_free_space(folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        why = f"{megabytes(needed)} of free disk space is needed, and there is {megabytes(free)}"
        raise OSError(errno.ENOSPC, why)


def megabytes(size: int) -> str:
    return f"{size / 10**6:,.0f} MB"


@asynccontextmanager
async def checked_copy(database: Database, target: Path) -> AsyncIterator[Path]:
    """Yield a private copy of the casino at one moment, which is deleted unless it is kept."""
    if altered := await database.read(schema.drift):
        raise checks.Broken(*altered)
    check_free_space(target.parent, room_needed((await database.read(checks.summary)).size))
    # Beside the target, because a rename is atomic only within one file system.
    with tempfile.TemporaryDirectory(prefix=BACKING_UP, dir=target.parent) as folder:
        copy = Path(folder, "copy.db")
        await copying.snapshot(database, copy)
        async with existing(f"sqlite:///{copy}", or_older=True) as copied:
            await copied.read(checks.refuse_damage)
        yield copy


def keep(copy: Path, target: Path) -> None:
    """Make a checked copy the target in one step, compressed if that name ends in `.gz`."""
    if target.suffix.lower() == ".gz":
        (packed := copy.with_name(target.name)).touch(0o600)
        with copy.open("rb") as plain, gzip.open(packed, "wb", 6) as packing:
            shutil.copyfileobj(plain, packing)
        copy = packed
    replace_durably(copy, target)


def replace_durably(source: Path, target: Path) -> None:
    """Rename a file so that even a power cut leaves the old target or the whole new one."""
    with source.open("r+b") as file:
        os.fsync(file)
    source.replace(target)
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        os.fsync(descriptor := os.open(folder, os.O_RDONLY))
        os.close(descriptor)
