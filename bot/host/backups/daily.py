"""The bot's own backups: one each day, and one before a migration."""

import asyncio
import logging
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge

from bot.casino.scheduler import Scheduler
from bot.engine import Refusal
from bot.host.backups import expiry, files
from bot.host.notices.causes import Cause
from bot.store import Database, Fault, Transaction, Unavailable, meta, schema
from bot.store.backups.checks import casino_tag, first_entry_at, size
from bot.store.connect import migrate, place_of

log = logging.getLogger(__name__)

_DAY_SECONDS = 86_400
_FIRST_LOOK_SECONDS = 60  # after a start, the unfinished tables come first
_LOOK_SECONDS = 3600
_LOOKING = ("Making the daily backup",)
_LONGEST_SECONDS = 12 * 3600
_MOST_NAMED = 5


async def migrate_with_backup(database: Database, url: str, kept: int) -> None:
    """Bring the schema up to date. Log a new database, and back up an older one first."""
    version, home = await database.read(schema.version), files.home_of(url)
    if kept and 0 < version < schema.latest():
        try:
            await database.without_upgrades(partial(_back_up_for_upgrade, database, home, kept))
        except (OSError, Refusal, Fault, files.Broken) as error:
            raise Refusal(
                f"The database needs an upgrade, but the backup before it failed: {_why(error)}. "
                "Nothing was changed. Fix that, or set BACKUPS_KEPT=0 to upgrade with no backup."
            ) from None
    await migrate(database)
    if not version:
        log.warning("Created a new, empty casino in %s", place_of(url))


async def _back_up_for_upgrade(database: Database, home: Path, kept: int) -> None:
    if (version := await database.read(schema.stored_version)) == schema.latest():
        return  # another process was quicker
    if await database.read(schema.drift):
        return  # the migration refuses it, and says why
    target = files.new_name(home, await database.read(casino_tag), time.time(), version)
    log.info("The database needs an upgrade. Backing it up first, to %s", target)
    files.prepare_folder(home)
    # There is no audit here. It would delay a large casino's start, and one damaged table would
    # stop the bot from starting at all.
    async with files.checked_copy(database, target) as copy:
        await asyncio.to_thread(files.keep, copy, target)
    files.prune(home, target, kept)


class DailyBackups:
    """Runs `cutcard backup` in a process of its own, so that its audit never slows a press."""

    def __init__(self, database: Database, url: str, kept: int, now: Callable[[], int]) -> None:
        self._database = database
        self._url = url
        self._home = files.home_of(url)
        self._kept = kept
        self._now = now
        self.is_wrong: dict[Cause, bool] = {}  # for the owner's notices, once it is known
        self.stored_bytes = 0
        self._latest = Gauge(
            "cutcard_last_backup_timestamp_seconds",
            "When the latest backup was made, or 0 if there is none",
            registry=None,
        )
        self._failures = Counter(
            "cutcard_backup_failures", "Daily backups that failed or are damaged", registry=None
        )

    def start(self, scheduler: Scheduler, registry: CollectorRegistry) -> None:
        registry.register(self._latest)
        registry.register(self._failures)

        async def look() -> None:
            await self.back_up_if_due()
            scheduler.after(_LOOK_SECONDS, _LOOKING, look)

        async def first_look() -> None:
            with suppress(OSError):  # `look` reports it
                await self._find_latest()
            scheduler.after(_FIRST_LOOK_SECONDS, _LOOKING, look)

        scheduler.after(0, _LOOKING, first_look)

    async def back_up_if_due(self) -> None:
        """Make a backup unless there is one from the last day."""
        try:
            await self._back_up_if_due()
            self.is_wrong[Cause.BACKUP] = False
        except Unavailable:
            raise  # the database is away, which has its own notice and retries
        except Exception as error:
            self._failures.inc()
            self.is_wrong[Cause.BACKUP] = True
            log.error(
                "The daily backup failed, and will be tried again in an hour: %s",
                _why(error),
                exc_info=not isinstance(error, OSError | Refusal | Fault),
            )

    async def _find_latest(self) -> tuple[float, str | None]:
        """Return when the latest backup was made, and the casino's tag once somebody has played."""
        # Ignore a backup that a wrong clock dated in the future, or no new one would be due.
        backups = [b for b in files.listed(self._home) if b.at <= self._now() / 1000]

        async def work(tx: Transaction) -> tuple[files.Backup | None, str | None, int]:
            casino = await casino_tag(tx)
            own = [backup for backup in backups if backup.casino == casino]
            sound_at = max([backup.at for backup in own if not backup.is_damaged], default=0)
            await meta.put(tx, meta.LAST_BACKUP, str(int(sound_at * 1000)))
            latest = own[0] if own else None
            return latest, None if await first_entry_at(tx) is None else casino, await size(tx)

        latest, casino, self.stored_bytes = await self._database.write(work)
        if latest and not latest.before_upgrade:  # one made for an upgrade has had no audit
            self.is_wrong[Cause.AUDIT] = latest.is_damaged
        self._latest.set(at := latest.at if latest else 0)
        return at, casino

    async def _back_up_if_due(self) -> None:
        (latest, casino), now = await self._find_latest(), self._now() / 1000
        if now - latest < _DAY_SECONDS or not casino:
            return
        target = files.new_name(self._home, casino, now)
        files.prepare_folder(self._home)
        try:
            log.info("%s", await _run_backup(self._url, target))
        except Refusal as refusal:
            if not (target := files.marked_damaged(target)).exists():
                raise
            self._failures.inc()
            log.error("Today's backup is marked as damaged. Run `cutcard audit`. %s", refusal)
        await self._find_latest()
        files.prune(self._home, target, self._kept)
        try:
            await expiry.expire(self._database, self._home, self._kept, now)
        except OSError as error:
            log.warning("An old copy of the casino has expired, but cannot be deleted: %s", error)


async def _run_backup(url: str, target: Path) -> str:
    """Return what the command said, or refuse with its last lines."""
    settings = {
        "DATABASE_URL": url,
        "PYTHONPATH": os.pathsep.join(sys.path),  # the bot may not be installed
        "PYTHONIOENCODING": "utf-8",
    }
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot.cli", "backup", target),
        env=os.environ | settings,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, child.pid, 19)
        output, _ = await asyncio.wait_for(child.communicate(), _LONGEST_SECONDS)
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    said = " ".join(output.decode(errors="replace").splitlines()[-_MOST_NAMED:])
    if child.returncode:
        raise Refusal(said.replace("cutcard: ", "") or f"it ended with status {child.returncode}")
    return said


def _why(error: Exception) -> str:
    if isinstance(error, files.Broken):
        return f"the database is damaged ({error.args[0]})"
    return str(error).rstrip(".") or repr(error)
