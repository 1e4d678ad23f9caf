"""`cutcard restore`: make a backup the casino, on an empty machine or over a stopped bot."""

import argparse
import asyncio
import os
import sys
from contextlib import nullcontext
from io import BufferedReader
from pathlib import Path
from typing import cast

from bot.cli._auditing import audit_with_progress, checked
from bot.cli._progress import progress_bar
from bot.cli._time import now
from bot.engine import Refusal, chips
from bot.host.backups import files, replacing
from bot.host.backups.carrying_over import Carried
from bot.host.backups.restoring import Prepared, prepare, taken_over
from bot.host.mounted_disk import check_disk
from bot.host.settings import load_settings
from bot.store.connect import place_of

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
        "Stop the bot first. The backup is checked before anything changes. The database that it "
        "replaces is kept for a while, and its breaks, bans and erasures stay in force. Hands that "
        "were in play are refunded. Exits 1 if the backup fails its check."
    )


def run(args: argparse.Namespace) -> int:
    check_disk(settings := load_settings())
    url = settings.database_url
    source = None if args.file == "-" else _find(args.file, files.home_of(url))
    name = args.file if source else "Standard input"
    try:
        with source.open("rb") if source else nullcontext(_standard_input()) as file:
            return asyncio.run(_restore(url, file, source, name, args.damaged))
    except files.Broken as broken:
        return _failed(name, list(broken.args), _IF_BROKEN)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise Refusal(f"The restore stopped ({where}{error.strerror or error}).") from None


async def _restore(
    url: str, file: BufferedReader, source: Path | None, name: str, even_damaged: bool
) -> int:
    async with taken_over(url) as target:
        with replacing.scratch_beside(target.home) as copy:
            replacing.unpack(file, name, copy)
            if source:
                replacing.bring_journal(source, copy)
            prepared = await prepare(copy, name, target, audit_with_progress, now())
            if (problems := prepared.report.problems) and not even_damaged:
                return _failed(name, problems, _IF_AUDIT_FAILS)
            with progress_bar(prepared.rows, "rows", "Restoring") as advance:
                aside = await target.replace_with(copy, advance)
    for problem in problems[:_MOST_NAMED]:
        print(problem, file=sys.stderr)
    _say_restored(place_of(url), prepared, aside)
    return 0


def _failed(name: str, problems: list[str], advice: str) -> int:
    verdict = f"cutcard: {name} failed its check, so nothing was changed. {advice}"
    print(*problems[:_MOST_NAMED], verdict, sep="\n", file=sys.stderr)
    return 1


def _say_restored(place: str, prepared: Prepared, aside: Path | None) -> None:
    report, restarted, carried, _ = prepared
    verdict = "Every chip is in place." if report.entries else "Nobody has played in this backup."
    if report.problems:
        verdict = f"Problems that came with it: {len(report.problems):,}. {_MEND}"
    print(f"Restored to {place}. {verdict} {checked(report)}")
    print(
        f"Stakes refunded: {restarted.stakes:,}, worth {chips(restarted.refunded)}. "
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


def _standard_input() -> BufferedReader:
    if sys.stdin.isatty():
        raise Refusal("Send the backup in, as in: cutcard restore - < backup.db.gz")
    return cast(BufferedReader, sys.stdin.buffer)
