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
from bot.store import DAY_MS, Database, Fault, Unavailable, meta, schema
from bot.store.backups.checks import Broken, casino_tag, summary
from bot.store.connect import migrate, place_of

log = logging.getLogger(__name__)

_FIRST_LOOK_SECONDS = 60  # after a start, the unfinished tables come first
_LOOK_SECONDS = 3600
_LOOKING = ("Making the daily backup or audit",)
_LONGEST_SECONDS = 12 * 3600
_MOST_NAMED = 5


async def migrate_with_backup(database: Database, url: str, kept: int) -> None:
    """Bring the schema up to date. Log a new database, and back up an older one first."""
    version, home = await database.read(schema.version), files.home_of(url)
    if kept and 0 < version < schema.latest():
        try:
            await database.without_upgrades(partial(_back_up_for_upgrade, database, home, kept))
        except (OSError, Refusal, Fault, Broken) as error:
            raise Refusal(
                "The database needs an upgrade, but the backup before it failed: "
                f"{str(error).rstrip('.')}. Nothing was changed. Fix that, or set BACKUPS_KEPT=0 "
                "to upgrade with no backup."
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
    """Runs `cutcard backup` in a process of its own, so that its audit never slows a press.

    With backups off, it runs `cutcard audit` instead.
    """

    def __init__(self, database: Database, url: str, kept: int, now: Callable[[], int]) -> None:
        self._database = database
        self._url = url
        self._home = files.home_of(url)
        self._kept = kept
        self._now = now
        self.has_failed: dict[str, bool] = {}  # the latest "backup" and "audit", once it is known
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
        async def look() -> None:
            await (self.back_up_if_due() if self._kept else self.audit_if_due())
            scheduler.after(_LOOK_SECONDS, _LOOKING, look)

        scheduler.after(_FIRST_LOOK_SECONDS, _LOOKING, look)
        if self._kept:
            registry.register(self._latest)
            registry.register(self._failures)
            scheduler.after(0, ("Finding the latest backup",), self._find_latest)

    async def back_up_if_due(self) -> None:
        """Make a backup if somebody has played, unless there is one from the last day."""
        try:
            casino, latest = await self._database.read(summary), await self._find_latest()
            if casino.first_entry_at is not None and self._now() - latest * 1000 >= DAY_MS:
                await self._back_up(casino.tag, self._now() / 1000)
            self.has_failed["backup"] = False
        except Unavailable:
            raise  # the database is away, which has its own notice and retries
        except Exception as error:
            self._failures.inc()
            self.has_failed["backup"] = True
            log.error(
                "The daily backup failed, and will be tried again in an hour: %s",
                str(error) or repr(error),
                exc_info=not isinstance(error, OSError | Refusal | Fault),
            )

    async def audit_if_due(self) -> None:
        latest, now = int(await meta.read(self._database, meta.LAST_AUDIT) or 0), self._now()
        if abs(now - latest) < DAY_MS or not (await self._database.read(summary)).first_entry_at:
            return
        has_failed, said = await _run_command(self._url, "audit")
        # First, so that a database that has gone away is not reported as a damaged one.
        await self._database.write(meta.put, meta.LAST_AUDIT, str(now))
        self.has_failed["audit"] = has_failed
        log.log(logging.ERROR if has_failed else logging.INFO, "The daily audit: %s", said)

    async def _find_latest(self) -> float:
        """Note how the backups stand, for those who ask. Return when the latest was made."""
        casino = await self._database.read(summary)
        backups = files.of_casino(self._home, casino.tag, self._now() / 1000)
        sound_at = max([int(b.at * 1000) for b in backups if not b.is_damaged], default=0)
        await self._database.write(meta.put, meta.LAST_BACKUP, str(sound_at))
        self.stored_bytes = casino.size
        if backups and not backups[0].before_upgrade:  # one made for an upgrade has had no audit
            self.has_failed["audit"] = backups[0].is_damaged
        self._latest.set(latest := backups[0].at if backups else 0)
        return latest

    async def _back_up(self, casino: str, now: float) -> None:
        target = files.new_name(self._home, casino, now)
        files.prepare_folder(self._home)
        has_failed, said = await _run_command(self._url, "backup", str(target))
        if not has_failed:
            log.info("%s", said)
        elif (target := files.marked_damaged(target)).exists():
            self._failures.inc()
            log.error("Today's backup is marked as damaged. Run `cutcard audit`. %s", said)
        else:
            raise Refusal(said)
        await self._find_latest()
        files.prune(self._home, target, self._kept)
        try:
            await expiry.expire(self._database, self._home, self._kept, now)
        except OSError as error:
            log.warning("An old copy of the casino has expired, but cannot be deleted: %s", error)


async def _run_command(url: str, *words: str) -> tuple[bool, str]:
    """Return whether it failed, and the last lines that it printed."""
    settings = {
        "DATABASE_URL": url,
        "PYTHONPATH": os.pathsep.join(sys.path),  # the bot may not be installed
        "PYTHONIOENCODING": "utf-8",
    }
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot.cli", *words),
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
    said = said.replace("cutcard: ", "") or f"it ended with status {child.returncode}"
    return bool(child.returncode), said
