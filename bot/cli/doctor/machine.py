"""Checks of this machine: the versions, the database, its disk and its backups."""

import os
import shutil
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from bot.cli._auditing import nobody_has_played
from bot.cli.doctor.finding import fine, note, wrong
from bot.engine import Refusal
from bot.host.backups import files as backup_files
from bot.host.backups.files import megabytes
from bot.host.mounted_disk import check_disk
from bot.host.notices.messenger import HOW_TO_OPEN_DMS, was_refused
from bot.host.settings import Settings
from bot.store import Fault, schema
from bot.store.backends.sqlite import HOW_TO_RESTORE, check_library
from bot.store.backups.checks import casino_tag, damage, first_entry_at, size
from bot.store.connect import Empty, existing, place_of, sqlite_path

_OVERDUE_HOURS = 36


async def examine(settings: Settings) -> AsyncIterator[str]:
    dotenv = Path.cwd() / ".env"
    sources = f" and {dotenv}" if dotenv.is_file() else f", as there is no {dotenv}"
    yield fine("Settings", f"read from the environment{sources}")
    try:
        check_disk(settings)
    except Refusal as refusal:
        yield wrong("Mount", str(refusal))
    try:
        if sqlite_path(settings.database_url):
            yield fine("SQLite", check_library())
        async for finding in _database(settings):
            yield finding
    except (Refusal, Fault, OSError) as error:
        yield wrong("Database", str(error))


async def _database(settings: Settings) -> AsyncIterator[str]:
    url, kept = settings.database_url, settings.backups_kept
    path = backup_files.home_of(url)
    try:
        async with existing(url, or_older=True) as database:
            if problems := await database.read(damage):
                mend = "Undo any change made by hand, or restore a backup into an empty database."
                mend = HOW_TO_RESTORE if sqlite_path(url) else mend
                raise Refusal(f"{place_of(url)} is damaged: {problems[0]}. {mend}")
            is_old = await database.read(schema.version) < schema.latest()
            since, casino = await database.read(first_entry_at), await database.read(casino_tag)
            stored_bytes = await database.read(size)
            if await database.read(was_refused):
                yield wrong("Owner", HOW_TO_OPEN_DMS)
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
        yield _disk(path, backup_files.room_needed(stored_bytes if kept else 0))


def _backups(path: Path, casino: str, since: float, kept: int) -> Iterator[str]:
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
        mend = "`cutcard audit` says why, and `cutcard release` fixes a damaged table."
        yield wrong("Backups", f"{found}. It failed its audit. {mend}")
    else:
        yield (fine if own else note)("Backups", found)
    if others := [backup for backup in backups if backup.casino != casino]:
        yield note(
            "Backups",
            f"an earlier casino left {others[0].path}. If that is the real one, restore it. "
            "The bot never deletes another casino's backups.",
        )


def _disk(home: Path, needed: int) -> str:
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
