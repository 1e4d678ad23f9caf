"""`cutcard migrate`: move a SQLite casino to PostgreSQL."""

import argparse
import asyncio
import sys
from functools import partial

from bot.cli._auditing import audit_with_progress, checked
from bot.cli._progress import progress_bar
from bot.engine.refusal import Refusal
from bot.host.settings import load_settings
from bot.store.audit import Report
from bot.store.backends.postgres_url import plain_url
from bot.store.backups.moving import count_rows, move_into
from bot.store.connect import connect, existing, sqlite_path
from bot.store.database import Database, Transaction


class _Unsound(Exception):
    """Undoes a move whose result fails its audit. Its arguments are the problems."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to", required=True, metavar="URL", help="postgresql://user@host/database, an empty one"
    )
    parser.epilog = (
        "Stop the bot first. Everything moves or nothing does, and the SQLite file keeps its data. "
        "A password in PGPASSWORD stays out of your shell's history."
    )


def run(args: argparse.Namespace) -> int:
    source = load_settings().database_url
    if not sqlite_path(source):
        raise Refusal("DATABASE_URL must name the SQLite casino to move, but names PostgreSQL.")
    if not (target := plain_url(args.to)):
        raise Refusal("--to takes a URL of the form postgresql://user:password@host/database.")
    try:
        report = asyncio.run(_migrate(source, target))
    except _Unsound as unsound:
        verdict = "cutcard: The casino fails its audit, so nothing was moved."
        print(*unsound.args, verdict, sep="\n", file=sys.stderr)
        return 1
    print(f"Moved, and every chip is in place. {checked(report)}")
    print("Set DATABASE_URL to the PostgreSQL URL and start the bot.")
    return 0


async def _migrate(source_url: str, target_url: str) -> Report:
    async with existing(source_url) as source:
        # Claim the database as an unsharded bot would, so that no bot can use it meanwhile.
        await source.own(1, [0])
        target = await connect(target_url, setting="--to")
        try:
            try:
                await target.own(1, [0])
            except Refusal as refusal:
                raise Refusal(f"The PostgreSQL database is not free. {refusal}") from None
            return await target.write(partial(_move, source=source))
        finally:
            await target.close()


async def _move(tx: Transaction, source: Database) -> Report:
    with progress_bar(await source.read(count_rows), "rows", "Copying") as advance:
        await move_into(tx, source, advance)
    report = await audit_with_progress(tx)
    if report.problems:
        raise _Unsound(*report.problems)
    return report
