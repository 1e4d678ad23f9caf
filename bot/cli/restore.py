"""`cutcard restore`: make a backup the casino, on an empty machine or over a stopped bot.

The backup is made ready as a SQLite copy, which then replaces either kind of database.
"""

import argparse
import gzip
import os
import shutil
import sys
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing, suppress
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, cast

from bot.cli._auditing import audit_with_progress, checked, failed, fill_postgres
from bot.cli._time import now
from bot.engine import Chance, Refusal, chips
from bot.host.backups import files
from bot.host.backups.carrying_over import Carried, carry_over
from bot.host.lost_casino import check_disk
from bot.host.settings import load_settings
from bot.store import Database, Fault, meta, schema
from bot.store.audit import Report
from bot.store.backends import sqlite_files
from bot.store.backups import checks, copying, people
from bot.store.backups.restores import undo_unfinished_play
from bot.store.connect import connect, existing, migrate, place_of, sqlite_path

_CHUNK = 2**20


class _Prepared(NamedTuple):
    report: Report
    refunds: list[int]
    new_secrets: int
    carried: Carried | None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a backup from any release, compressed or not; - reads standard input",
    )
    parser.add_argument(
        "--damaged", action="store_true", help="restore it even though it fails its audit"
    )
    parser.epilog = (
        "Stop the bot first. The backup is checked before anything changes. The database that it "
        "replaces is kept for a while, and its breaks, bans and erasures stay in force. Hands that "
        "were in play are refunded. Exits 1 if the backup fails its check."
    )


async def run(args: argparse.Namespace) -> int:
    check_disk(settings := load_settings())
    url = settings.database_url
    home = Path(os.path.realpath(files.home_of(url)))
    source = _find(args.file, files.home_of(url))
    name = args.file if source else "Standard input"
    unfit = f"{name} failed its check, so nothing was changed. Choose an earlier backup"
    try:
        async with _taken_over(url, home) as postgres:
            files.clear_scratch(home.parent, files.RESTORING)  # a killed restore's
            with TemporaryDirectory(prefix=files.RESTORING, dir=home.parent) as scratch:
                copy, old = Path(scratch, "copy.db"), Path(scratch, "old.db") if postgres else home
                _unpack(source, name, copy)
                if postgres is not None and await postgres.read(checks.has_players):
                    await copying.snapshot(postgres, old)
                prepared = await _prepare(copy, name, old)
                if (problems := prepared.report.problems) and not args.damaged:
                    return failed(problems, f"{unfit}, or add --damaged to restore it as it is.")
                aside = files.name_to_set_aside(home, time.time())
                if postgres:
                    await _replace_rows(postgres, copy, old, aside)
                else:
                    swap_in(copy, home, aside)
    except checks.Broken as broken:
        return failed(broken.args, f"{unfit}.")
    except OSError as error:
        raise Refusal(f"The restore stopped ({error}).") from None
    _say_restored(place_of(url), prepared, aside if aside.exists() else None)
    return 0


def _find(typed: str, database: Path) -> Path | None:
    """Find the file as it was typed, or else among the bot's own backups. None: standard input."""
    if typed == "-":
        if sys.stdin.isatty():
            raise Refusal("Send the backup in, as in: cutcard restore - < backup.db.gz")
        return None
    for path in (os.path.expanduser(typed), files.folder_of(database) / typed):  # noqa: PTH111
        if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 - never raise
            return Path(os.path.realpath(path))
    own = files.listed(database)
    latest = f" The bot's latest backup is {own[0].path}" if own else ""
    raise Refusal(f"There is no file {typed}.{latest}")


@asynccontextmanager
async def _taken_over(url: str, home: Path) -> AsyncIterator[Database | None]:
    """Keep any bot off the database that is to be replaced. Yield it, unless it is a file."""
    home.parent.mkdir(parents=True, exist_ok=True)
    if sqlite_path(url):
        with closing(sqlite_files.take_lock(home)):
            _give_to_owner(Path(f"{home}.lock"), home)
            yield None
        return
    async with aclosing(await connect(url)) as database:
        try:
            await database.own(1, [0])
        except Refusal:
            raise Refusal("Cutcard is running on that database. Stop it first.") from None
        if await database.read(schema.version):
            await database.read(schema.refuse_drift)
        yield database


def _unpack(source: Path | None, name: str, copy: Path) -> None:
    """Write out a backup, compressed or not, whatever it is called."""
    copy.touch(0o600)
    with source.open("rb") if source else cast(BufferedReader, sys.stdin.buffer) as file:
        data = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(files.GZIP_HEAD) else file
        try:
            if not (chunk := data.read(_CHUNK)).startswith(files.SQLITE_HEAD):
                raise Refusal(
                    f"{name} is not a backup, which is a .db or .db.gz file from `cutcard backup` "
                    "or from backups/ beside the database. Unpack any archive first."
                )
            with copy.open("wb") as plain:
                while chunk:
                    files.check_free_space(copy.parent, len(chunk) + files.SPARE_BYTES)
                    plain.write(chunk)
                    chunk = data.read(_CHUNK)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            advice = "Copy it again, or use another."
            raise Refusal(f"{name} is damaged or cut short. {advice}") from None
    # If the source is a killed bot's own file, its latest commits are in its journal.
    if source and Path(f"{source}-wal").is_file() and not sqlite_files.has_foreign_journal(source):
        shutil.copyfile(f"{source}-wal", f"{copy}-wal")


async def _prepare(copy: Path, name: str, old: Path) -> _Prepared:
    """Check an unpacked backup, bring it up to date, make it safe to play in, and audit it."""
    try:
        async with existing(f"sqlite:///{copy}", or_older=True, or_moved=True) as database:
            await database.read(checks.refuse_damage)
            await migrate(database)
            await database.write(meta.drop, meta.MOVED_TO, meta.MOVED_AT)
            backup = await database.read(people.read)
            undone = await database.write(undo_unfinished_play, now(), Chance())
            carried = await carry_over(database, backup, old, now())
            return _Prepared(await database.read(audit_with_progress), *undone, carried)
    except (Refusal, Fault) as error:
        # Only the first sentence: the rest is advice about a live database.
        why = str(error.cause if isinstance(error, Fault) else error).replace(f" {copy}", "")
        raise Refusal(
            f"{name} cannot be restored: {why.partition('. ')[0]}. Nothing was changed."
        ) from None


async def _replace_rows(postgres: Database, copy: Path, old: Path, aside: Path) -> None:
    if old.exists():
        _give_to_owner(old, aside)
        files.replace_durably(old, aside)
    async with existing(f"sqlite:///{copy}") as source:
        await postgres.write(fill_postgres, source)


def swap_in(copy: Path, database: Path, aside: Path) -> None:
    """Make the copy the SQLite database, and keep any old one as `aside`."""
    if database.exists():
        sqlite_files.make_private(*sqlite_files.files_of(database))
        sqlite_files.fold_journal_in(database)
        # Renaming it would leave a moment with no database.
        try:
            aside.hardlink_to(database)
        except OSError:  # not every file system has links
            files.replace_durably(Path(shutil.copy(database, copy.with_name("old.db"))), aside)
    # A journal is left only if its database is missing, unreadable or overwritten. SQLite would
    # apply it to the new one.
    for ending in sqlite_files.JOURNALS:
        with suppress(FileNotFoundError):
            Path(f"{database}{ending}").rename(f"{aside}{ending}")
    files.sync_folder(database.parent)
    _give_to_owner(copy, database)
    files.replace_durably(copy, database)


def _give_to_owner(file: Path, database: Path) -> None:
    """After `sudo cutcard restore`, the bot's own user must still be able to open its files."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = (database if database.exists() else database.parent).stat()
        with suppress(OSError):  # not every file system has owners
            os.chown(file, owner.st_uid, owner.st_gid)


def _say_restored(place: str, prepared: _Prepared, aside: Path | None) -> None:
    report, refunds, new_secrets, carried = prepared
    verdict = "Every chip is in place." if report.entries else "Nobody has played in this backup."
    if report.problems:
        advice = "`cutcard audit` names them, and `cutcard release` fixes a damaged table."
        verdict = f"Problems that came with it: {len(report.problems):,}. {advice}"
    print(f"Restored to {place}. {verdict} {checked(report)}")
    print(f"Bets refunded: {len(refunds):,}, worth {chips(sum(refunds))}.", end=" ")
    print(f"Tables with a new secret: {new_secrets:,}.")
    print(_what_was_carried(carried, had_database=aside is not None))
    if aside:
        is_ours = carried and carried.is_same_casino
        fate = "It expires like a daily backup." if is_ours else "Delete it when you are sure."
        print(f"The old database is now {aside}. {fate}")
    print("Start the bot.")


def _what_was_carried(carried: Carried | None, had_database: bool) -> str:
    lost = "breaks, bans and erasures since the backup"
    if not carried:
        why = "The old database has no players that can be read"
        why = why if had_database else "There was no database here"
        return f"{why}, so {lost} could not be carried over. Repeat any that you know of."
    said = (
        f"Carried over from the old database: breaks {carried.breaks:,}, "
        f"bans and unbans {carried.bans:,}, erasures {carried.erasures:,}."
    )
    if not carried.is_whole:
        return f"{said} It is damaged, so some {lost} may be missing. Repeat any that you know of."
    if not carried.is_same_casino:
        return f"{said} It was another casino, so the restored one's own {lost} are not known."
    return said
