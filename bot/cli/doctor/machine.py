"""Checks of this machine: the versions, the database, its disk and its backups."""

import os
import platform
import shutil
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from bot.cli._auditing import nobody_has_played
from bot.cli.doctor.finding import Finding, fine, note, wrong
from bot.engine import Refusal
from bot.host.backups import files as backup_files
from bot.host.backups.files import SPARE_BYTES, megabytes
from bot.host.mounted_disk import check_disk
from bot.host.settings import Settings
from bot.store import Fault, schema
from bot.store.backends.sqlite import HOW_TO_RESTORE, OLDEST_VERSION, library_version
from bot.store.backups.checks import casino_tag, damage, first_entry_at, size
from bot.store.connect import Empty, existing, place_of, sqlite_path

_OVERDUE_HOURS = 36


def versions(uses_sqlite: bool) -> Iterator[Finding]:
    yield fine("Python", platform.python_version())  # an older one cannot install or import this
    found = ".".join(map(str, library_version()))
    if uses_sqlite and library_version() < OLDEST_VERSION:
        needed = ".".join(map(str, OLDEST_VERSION))
        mend = "Use a newer system, or the container."
        yield wrong("SQLite", f"{found} is older than {needed}. {mend}")
    elif uses_sqlite:
        yield fine("SQLite", found)


async def examine(settings: Settings) -> AsyncIterator[Finding]:
    for finding in versions(uses_sqlite=sqlite_path(settings.database_url) is not None):
        yield finding
    yield _settings()
    try:
        check_disk(settings)
    except Refusal as refusal:
        yield wrong("Mount", str(refusal))
    try:
        async for finding in _database(settings):
            yield finding
    except (Refusal, Fault, OSError) as error:
        yield wrong("Database", str(error))


def _settings() -> Finding:
    dotenv = Path(".env").absolute()
    sources = f" and {dotenv}" if dotenv.is_file() else f", as there is no {dotenv}"
    return fine("Settings", f"read from the environment{sources}")


async def _database(settings: Settings) -> AsyncIterator[Finding]:
    url, kept = settings.database_url, settings.backups_kept
    path = backup_files.home_of(url)
    try:
        async with existing(url, or_older=True) as database:
            if problems := await database.read(damage):
                mend = (
                    HOW_TO_RESTORE
                    if sqlite_path(url)
                    else "Undo any change made by hand, or restore a backup into an empty database."
                )
                yield wrong("Database", f"{place_of(url)} is damaged: {problems[0]}. {mend}")
                return
            is_old = await database.read(schema.version) < schema.latest()
            since, casino = await database.read(first_entry_at), await database.read(casino_tag)
            stored_bytes = await database.read(size)
    except Empty:
        is_old, since, casino, stored_bytes = False, None, None, 0
    if since is not None:
        upgrade = ", and the next start will upgrade it" * is_old
        yield fine("Database", f"{place_of(url)} opens{upgrade}. `cutcard audit` checks its chips.")
    elif backups := backup_files.listed(path):
        mend = f"To bring it back, stop the bot and run: cutcard restore {backups[0].path}"
        yield wrong("Database", f"{place_of(url)} has no players, but it had a casino. {mend}")
    else:
        yield note("Database", nobody_has_played(url))
    if not settings.holds_backups:
        yield note("Backups", "the process with shard 0 makes them. Run `cutcard doctor` there.")
        return
    if casino and since is not None:
        for finding in _backups(path, casino, since / 1000, kept):
            yield finding
    if kept or sqlite_path(url):
        needed = backup_files.room_needed(stored_bytes) if kept else SPARE_BYTES
        yield _disk(path, needed)


def _backups(path: Path, casino: str, since: float, kept: int) -> Iterator[Finding]:
    backups, now = backup_files.listed(path), time.time()
    # As the bot does, pass over a backup that a wrong clock dated in the future.
    own = [backup for backup in backups if backup.casino == casino and backup.at <= now]
    hours = (now - (own[0].at if own else since)) / 3600
    found = f"the latest is {hours:,.0f} h old: {own[0].path}" if own else "there is none yet"
    if not kept:
        yield note("Backups", "off, as BACKUPS_KEPT is 0. Use `cutcard backup FILE` yourself.")
    elif hours > _OVERDUE_HOURS:
        mend = "The bot makes one a minute after it starts, or says in its log why it cannot."
        yield wrong("Backups", f"{found}. {mend}")
    elif own and own[0].is_damaged:
        mend = "`cutcard audit` says why, and `cutcard release` mends a damaged table."
        yield wrong("Backups", f"{found}. It failed its audit. {mend}")
    else:
        yield (fine if own else note)("Backups", found)
    if others := [backup for backup in backups if backup.casino != casino]:
        yield note(
            "Backups",
            f"an earlier casino left {others[0].path}. If that is the real one, restore it. "
            "The bot never deletes another casino's backups.",
        )


def _disk(home: Path, needed: int) -> Finding:
    path = home.resolve()
    folder = next(parent for parent in path.parents if parent.exists())
    for place in (folder, path, backup_files.folder_of(path)):
        if place.exists() and not (os.access(place, os.W_OK) and folder.is_dir()):
            mend = "Let the bot's user write to it, or set DATABASE_URL to another place."
            return wrong("Disk", f"{place} cannot be written. {mend}")
    free = shutil.disk_usage(folder).free
    if free < needed:
        short = f"{megabytes(free)} is free at {folder}, and {megabytes(needed)} is needed"
        return wrong("Disk", f"{short}. Delete something, or lower BACKUPS_KEPT.")
    return fine("Disk", f"{megabytes(free)} free")
