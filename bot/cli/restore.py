"""`cutcard restore`: make a backup the casino, on an empty machine or over a stopped bot."""

import argparse
import asyncio
import os
import shutil
import sys
import time
from contextlib import nullcontext
from io import BufferedReader
from pathlib import Path
from typing import cast

from bot.cli._auditing import audit_with_progress, checked
from bot.cli._time import now
from bot.engine.chips import chips
from bot.engine.fairness import Chance
from bot.engine.refusal import Refusal
from bot.host.settings import load_settings
from bot.store.audit import Report
from bot.store.backups import backup_files, replacing
from bot.store.backups.checks import damage
from bot.store.backups.restores import Restarted, restart_tables
from bot.store.connect import existing, migrate, sqlite_path
from bot.store.faults import Fault

_POSTGRESQL = (
    "DATABASE_URL names PostgreSQL, and `restore` writes only SQLite, so nothing was changed. "
    "Restore a pg_dump with pg_restore. To bring a SQLite backup into PostgreSQL, restore it with "
    "DATABASE_URL=sqlite:///data/cutcard.db, and then use `cutcard migrate --to URL`."
)
_IF_BROKEN = "Choose another backup."
_IF_AUDIT_FAILS = "Choose an earlier backup, or add --damaged to restore this one as it is."
_MEND = "`cutcard audit` names them, and `cutcard release` mends a damaged table."
_MOST_NAMED = 20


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
        "Stop the bot first. The backup is checked before anything changes, and the database that "
        "it replaces is kept beside it. Hands that were in play are refunded, and every table gets "
        "a new secret. Exits 1 if the backup fails its check. SQLite only."
    )


def run(args: argparse.Namespace) -> int:
    if not (path := sqlite_path(load_settings().database_url)):
        raise Refusal(_POSTGRESQL)
    database, piped = Path(os.path.realpath(path)), args.file == "-"
    name = "Standard input" if piped else args.file
    source = None if piped else _find(args.file, path)
    try:
        with (
            source.open("rb") if source else nullcontext(_standard_input()) as file,
            replacing.scratch_beside(database) as copy,
        ):
            replacing.unpack(file, name, copy)
            if source and Path(f"{source}-wal").is_file():
                # It is a killed bot's own file, whose latest commits are in its journal.
                shutil.copyfile(f"{source}-wal", f"{copy}-wal")
            report, restarted = asyncio.run(_prepare(copy, name))
            for problem in report.problems[:_MOST_NAMED]:
                print(problem, file=sys.stderr)
            if not restarted or (report.problems and not args.damaged):
                verdict = f"cutcard: {name} failed its check, so nothing was changed."
                print(verdict, _IF_AUDIT_FAILS if restarted else _IF_BROKEN, file=sys.stderr)
                return 1
            aside = replacing.swap_in(copy, database, time.time())
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise Refusal(f"The restore stopped ({where}{error.strerror or error}).") from None
    _say_restored(database, report, restarted, aside)
    return 0


def _say_restored(database: Path, report: Report, restarted: Restarted, aside: Path | None) -> None:
    verdict = "Every chip is in place." if report.entries else "Nobody has played in this backup."
    if report.problems:
        verdict = f"Problems that came with it: {len(report.problems):,}. {_MEND}"
    print(f"Restored to {database}. {verdict} {checked(report)}")
    print(
        f"Stakes refunded: {restarted.stakes:,}, worth {chips(restarted.refunded)}. "
        f"Tables with a new secret: {restarted.tables:,}."
    )
    if aside:
        print(f"The old database is now {aside}. Delete it when you no longer need it.")
    print("Start the bot.")


def _find(typed: str, database: Path) -> Path:
    """Find the file as it was typed, or else by its name among the bot's own backups."""
    for path in (os.path.expanduser(typed), backup_files.folder_of(database) / typed):  # noqa: PTH111
        if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 - never raise
            return Path(os.path.realpath(path))
    own = backup_files.listed(database)
    latest = f" The bot's latest backup is {own[0].path}" if own else ""
    raise Refusal(f"There is no file {typed}.{latest}")


def _standard_input() -> BufferedReader:
    if sys.stdin.isatty():
        raise Refusal("Send the backup in, as in: cutcard restore - < backup.db.gz")
    return cast(BufferedReader, sys.stdin.buffer)


async def _prepare(copy: Path, name: str) -> tuple[Report, Restarted | None]:
    """Check the copy, bring it up to date, restart its tables and audit the result.

    Nothing is restarted if the file itself is broken.
    """
    try:
        async with existing(f"sqlite:///{copy}", or_older=True) as database:
            if faults := await database.read(damage):
                return Report(faults), None
            await migrate(database)
            restarted = await database.write(lambda tx: restart_tables(tx, now(), Chance()))
            report = await database.read(audit_with_progress)
    except (Refusal, Fault) as error:
        # Only the first sentence: the rest is advice about a live database.
        why = str(error.cause if isinstance(error, Fault) else error).replace(f" {copy}", "")
        raise Refusal(
            f"{name} cannot be restored: {why.partition('. ')[0]}. Nothing was changed."
        ) from None
    return report, restarted
