"""`cutcard restore`: make a backup the casino, on an empty machine or over a stopped bot."""

import argparse
import asyncio
import os
import sys
import time
from contextlib import nullcontext
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from bot.cli._auditing import audit_with_progress, checked, failed
from bot.cli._progress import progress_bar
from bot.cli._time import now
from bot.engine import Refusal, chips
from bot.host.backups import files, restoring
from bot.host.backups.carrying_over import Carried
from bot.host.backups.restoring import Prepared
from bot.host.mounted_disk import check_disk
from bot.host.settings import load_settings
from bot.store.backups import checks, copying
from bot.store.connect import place_of

_MEND = "`cutcard audit` names them, and `cutcard release` fixes a damaged table."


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


def run(args: argparse.Namespace) -> int:
    check_disk(settings := load_settings())
    url = settings.database_url
    home = Path(os.path.realpath(files.home_of(url)))
    source = None if args.file == "-" else _find(args.file, files.home_of(url))
    if not source and sys.stdin.isatty():
        raise Refusal("Send the backup in, as in: cutcard restore - < backup.db.gz")
    name = args.file if source else "Standard input"
    unfit = f"{name} failed its check, so nothing was changed. Choose an earlier backup"

    async def restore(file: BufferedReader) -> int:
        async with restoring.taken_over(url, home) as postgres:
            files.clear_scratch(home.parent, files.RESTORING)  # a killed restore's
            with TemporaryDirectory(prefix=files.RESTORING, dir=home.parent) as scratch:
                copy, old = Path(scratch, "copy.db"), Path(scratch, "old.db") if postgres else home
                restoring.unpack(file, name, copy)
                if source:
                    restoring.bring_journal(source, copy)
                if postgres is not None and await postgres.read(checks.has_players):
                    await copying.snapshot(postgres, old)
                prepared = await restoring.prepare(copy, name, old, audit_with_progress, now())
                if (problems := prepared.report.problems) and not args.damaged:
                    return failed(problems, f"{unfit}, or add --damaged to restore it as it is.")
                if postgres:
                    with progress_bar(prepared.rows, "rows", "Restoring") as advance:
                        aside = await restoring.replace_rows(postgres, copy, old, home, advance)
                else:
                    aside = restoring.swap_in(copy, home, time.time())
        _say_restored(place_of(url), prepared, aside)
        return 0

    try:
        with source.open("rb") if source else nullcontext(sys.stdin.buffer) as file:
            return asyncio.run(restore(cast(BufferedReader, file)))
    except files.Broken as broken:
        return failed(broken.args, f"{unfit}.")
    except OSError as error:
        raise Refusal(f"The restore stopped ({error}).") from None


def _say_restored(place: str, prepared: Prepared, aside: Path | None) -> None:
    report, restarted, carried, _ = prepared
    verdict = "Every chip is in place." if report.entries else "Nobody has played in this backup."
    if report.problems:
        verdict = f"Problems that came with it: {len(report.problems):,}. {_MEND}"
    print(f"Restored to {place}. {verdict} {checked(report)}")
    print(
        f"Bets refunded: {restarted.stakes:,}, worth {chips(restarted.refunded)}. "
        f"Tables with a new secret: {restarted.tables:,}."
    )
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


def _find(typed: str, database: Path) -> Path:
    """Find the file as it was typed, or else by its name among the bot's own backups."""
    for path in (os.path.expanduser(typed), files.folder_of(database) / typed):  # noqa: PTH111
        if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 - never raise
            return Path(os.path.realpath(path))
    own = files.listed(database)
    latest = f" The bot's latest backup is {own[0].path}" if own else ""
    raise Refusal(f"There is no file {typed}.{latest}")
