"""Keeping the bot's old copies private, and letting them expire, as they hold erased people.

A database that a restore replaced, or that has moved to PostgreSQL, lasts as long as a daily backup
of its age would: until there are `kept` newer sound backups of the same casino. So a casino's only
good copy never expires.
"""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path

from bot.engine import Refusal
from bot.host.backups import files
from bot.store import Database, Fault, Transaction, meta
from bot.store.backends.sqlite import Sqlite, salvage
from bot.store.backends.sqlite_files import files_of, make_private
from bot.store.backups import copying
from bot.store.backups.checks import casino_tag, has_players
from bot.store.connect import existing

log = logging.getLogger(__name__)


def make_copies_private(home: Path) -> None:
    """Earlier releases let every user of the machine read them."""
    make_private(files.folder_of(home), *[backup.path for backup in files.listed(home)])
    make_private(*[file for copy in (home, *files.set_aside(home)) for file in files_of(copy)])


async def expire(database: Database, home: Path, kept: int, now: float) -> None:
    """Delete the copies that have had their time. `now` is in Unix seconds."""
    casino = await database.read(casino_tag)
    sound = [backup.at for backup in files.of_casino(home, casino, now) if not backup.is_damaged]
    if len(sound) < kept:
        return
    made_before = sound[kept - 1]
    await asyncio.to_thread(_delete_set_aside, home, casino, made_before)
    if not isinstance(database, Sqlite) and (path := await meta.read(database, meta.MOVED_FROM)):
        await asyncio.to_thread(_delete_set_aside, old := Path(path), casino, made_before)
        for backup in files.of_casino(old, casino, made_before - 1):  # nothing else prunes these
            backup.path.unlink()
        await _empty_moved(old, casino, made_before)


def _delete_set_aside(home: Path, casino: str, made_before: float) -> None:
    async def is_another_casino(tx: Transaction) -> bool:
        return await casino_tag(tx) != casino and await has_players(tx)

    files.clear_scratch(home.resolve().parent, files.RESTORING)  # a killed restore's
    for aside, at in files.set_aside(home).items():
        with suppress(Refusal):  # it is a newer release's, or another program's
            if at < made_before and not salvage(aside, is_another_casino):
                for file in files_of(aside):
                    file.unlink(missing_ok=True)


async def _empty_moved(file: Path, casino: str, made_before: float) -> None:
    """The file itself stays, to tell a bot that starts on it where the casino went."""
    with suppress(Refusal, Fault):  # it is gone, or is no casino any more
        async with existing(f"sqlite:///{file}", or_older=True, or_moved=True) as old:
            assert isinstance(old, Sqlite)
            moved_at = int(await meta.read(old, meta.MOVED_AT) or 0)
            is_due = 0 < moved_at < made_before * 1000 and await old.read(casino_tag) == casino
            if is_due and await old.read(has_players):
                await old.write(copying.empty)
                await old.shrink()
                log.info("Emptied %s, from which the casino moved to PostgreSQL", file)
