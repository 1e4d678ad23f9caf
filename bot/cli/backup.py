"""`cutcard backup`: a checked copy of the casino, even while the bot runs."""

import argparse
import gzip
import os
import zlib
from contextlib import suppress
from pathlib import Path

from bot.cli._auditing import audit_url, checked, failed, nobody_has_played
from bot.engine import Refusal
from bot.host.backups import files
from bot.host.backups.files import GZIP_HEAD, SQLITE_HEAD
from bot.host.settings import load_settings
from bot.store.backends.sqlite_files import JOURNALS, files_of
from bot.store.backups.checks import Broken
from bot.store.connect import existing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="the copy, compressed if its name ends in .gz; an earlier backup is replaced",
    )
    parser.epilog = (
        "`cutcard restore FILE` puts it back. FILE holds players' names and the secrets of "
        "rounds to come, so only its owner may read it. A copy that fails its audit is kept "
        "with -damaged in its name, and that exits 1."
    )


async def run(args: argparse.Namespace) -> int:
    url = load_settings().database_url
    target = Path(os.path.realpath(os.path.expanduser(args.file)))  # noqa: PTH111 - never raises
    try:
        _check_target(target, home := files.home_of(url))
        async with existing(url, or_older=True) as live, files.checked_copy(live, target) as copy:
            report = await audit_url(f"sqlite:///{copy}")
            if report.problems:
                _check_target(target := files.marked_damaged(target), home)
            files.keep(copy, target)
    except Broken as broken:
        return failed(broken.args, f"The copy failed its check, so {args.file} is left as it was.")
    except OSError as error:
        raise Refusal(f"{args.file} cannot be written ({error.strerror or error}).") from None
    if report.problems:
        return failed(report.problems, f"The copy failed its audit, and is kept as {target}.")
    print(f"Backed up to {args.file}, {target.stat().st_size:,} bytes. {checked(report)}")
    if not report.entries:
        print(nobody_has_played(url))
    return 0


def _check_target(target: Path, live: Path) -> None:
    if target in files_of(live) or (target.exists() and live.exists() and target.samefile(live)):
        raise Refusal(f"{target} belongs to the live database. Choose another name.")
    if any(Path(f"{target}{ending}").exists() for ending in JOURNALS):
        # SQLite would apply a leftover journal of that name to the new copy, and damage it.
        raise Refusal(
            f"{target} has a journal beside it, so it may be in use. Choose another name."
        )
    if not target.parent.is_dir():
        raise Refusal(f"There is no folder {target.parent}.")
    if target.is_file():
        with target.open("rb") as file:
            head = file.read(len(SQLITE_HEAD))
        if head.startswith(GZIP_HEAD):
            with suppress(EOFError, gzip.BadGzipFile, zlib.error), gzip.open(target) as packed:
                head = packed.read(len(SQLITE_HEAD))
        if head not in (b"", SQLITE_HEAD):
            raise Refusal(f"{target} exists and is not a backup. Choose another name.")
    elif target.exists():
        raise Refusal(f"{target} is not a file. Name one, as in backup.db.gz.")
