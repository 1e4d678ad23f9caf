"""Restoring a backup. It is made ready as a SQLite copy, which then replaces either database."""

import os
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path
from typing import NamedTuple

from bot.engine import Chance, Refusal
from bot.host.backups import files, replacing
from bot.host.backups.carrying_over import Carried, carry_over
from bot.store import Database, Fault, schema
from bot.store.audit import Report
from bot.store.backends.sqlite import salvage
from bot.store.backends.sqlite_files import keep_bots_out
from bot.store.backups import checks, copying, moves, people
from bot.store.backups.copying import Progress
from bot.store.backups.restores import Restarted, undo_unfinished_play
from bot.store.connect import connect, existing, migrate, sqlite_path
from bot.store.database import Work

_USE_AN_EMPTY_ONE = "Nothing was changed. Point DATABASE_URL at an empty database, and try again."


class Prepared(NamedTuple):
    report: Report
    restarted: Restarted
    carried: Carried | None  # None: there was nobody to read about in the replaced database
    rows: int


class _SqliteTarget:
    def __init__(self, home: Path) -> None:
        self.home = home

    async def old_casino(self) -> Path | None:
        """Return a SQLite file of what is about to be replaced."""
        return self.home

    async def replace_with(self, copy: Path, _: Progress) -> Path | None:
        """Make the copy the casino. Return the name under which an old one was kept."""
        return replacing.swap_in(copy, self.home, time.time())


class _PostgresTarget:
    def __init__(self, home: Path, database: Database, cleanup: AsyncExitStack) -> None:
        self.home = home
        self._database = database
        self._cleanup = cleanup
        self._old: Path | None = None

    async def old_casino(self) -> Path | None:
        if await self._database.read(checks.has_players):
            files.prepare_folder(self.home)
            replacing.give_to_owner(folder := files.folder_of(self.home), self.home)
            copy = files.checked_copy(self._database, folder / self.home.name)
            self._old = await self._cleanup.enter_async_context(copy)
        return self._old

    async def replace_with(self, copy: Path, progress: Progress) -> Path | None:
        aside = None
        if self._old:
            replacing.give_to_owner(self._old, self.home)
            files.keep(self._old, aside := files.name_to_set_aside(self.home, time.time()))
        async with existing(f"sqlite:///{copy}") as source:
            await self._database.write(lambda tx: copying.replace_all(tx, source, progress))
        return aside


Target = _SqliteTarget | _PostgresTarget


@asynccontextmanager
async def taken_over(url: str) -> AsyncIterator[Target]:
    """Keep any bot from starting on the database that a restore is to replace."""
    home = Path(os.path.realpath(files.home_of(url)))  # noqa: ASYNC240 - nothing else is running
    if sqlite_path(url):
        home.parent.mkdir(parents=True, exist_ok=True)
        with closing(keep_bots_out(home)):
            replacing.give_to_owner(Path(f"{home}.lock"), home)
            yield _SqliteTarget(home)
        return
    async with AsyncExitStack() as cleanup:
        try:
            database = await connect(url)
        except schema.TooNew as refusal:
            raise Refusal(f"{str(refusal).partition('. ')[0]}. {_USE_AN_EMPTY_ONE}") from None
        cleanup.push_async_callback(database.close)
        try:
            await database.own(1, [0])
        except Refusal:
            raise Refusal(
                "Cutcard is running on that database. Stop it first. Nothing was changed."
            ) from None
        if await database.read(schema.version) and (altered := await database.read(schema.drift)):
            raise Refusal(f"The database has been altered: {altered[0]}. {_USE_AN_EMPTY_ONE}")
        yield _PostgresTarget(home, database, cleanup)


async def prepare(copy: Path, name: str, target: Target, audit: Work[Report], now: int) -> Prepared:
    """Check an unpacked backup, bring it up to date, make it safe to play in, and audit it."""
    old = await target.old_casino()
    replaced = salvage(old, people.read) if old else None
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
            report, rows = await database.read(audit), await database.read(copying.count_rows)
    except (Refusal, Fault) as error:
        # Only the first sentence: the rest is advice about a live database.
        why = str(error.cause if isinstance(error, Fault) else error).replace(f" {copy}", "")
        raise Refusal(
            f"{name} cannot be restored: {why.partition('. ')[0]}. Nothing was changed."
        ) from None
    return Prepared(report, restarted, carried, rows)
