"""`cutcard audit`: replay every log against the ledger."""

import argparse
import asyncio
from datetime import UTC, datetime

from tqdm import tqdm

from bot.cli._settings import load_settings
from bot.engine.chips import chips
from bot.engine.refusal import Refusal
from bot.store import schema
from bot.store.audit import Report, audit, count_events
from bot.store.connect import existing, read_upgraded, sqlite_path
from bot.store.database import Database, Transaction


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It changes nothing and works while the bot runs. Any problem exits 1, and a casino in "
        "which nobody has played exits 2."
    )


def run(args: argparse.Namespace) -> int:
    url = load_settings().database_url
    report = asyncio.run(audit_url(url))
    if not (report.problems or report.entries):
        raise Refusal(f"There is nothing to audit. {nobody_has_played(url)}")
    for problem in report.problems:
        print(problem)
    for at, refunded in report.restores:
        when = f"{datetime.fromtimestamp(at / 1000, UTC):%Y-%m-%d %H:%M} UTC"
        print(f"Restored from a backup at {when}: secrets replaced, {chips(refunded)} refunded.")
    found = len(report.problems)
    verdict = f"Problems found: {found:,}." if found else "Every chip is in place."
    print(f"{verdict} {checked(report)}")
    return 1 if found else 0


async def audit_database(database: Database) -> Report:
    """Check the schema and then the chips, changing nothing, even if the schema is older."""
    if problems := await database.read(schema.drift):
        return Report(problems, 0, 0, 0)
    return await read_upgraded(database, watched_audit)


async def watched_audit(tx: Transaction) -> Report:
    """Audit, with a progress bar if there is a terminal to show it."""
    total = await count_events(tx)
    with tqdm(
        desc="Auditing", total=total, unit=" events", unit_scale=True, leave=False, disable=None
    ) as bar:
        return await audit(tx, bar.update)


def nobody_has_played(url: str) -> str:
    return (
        f"Nobody has ever held a chip in {place_of(url)}. If you expected your casino here, check "
        "the working folder and DATABASE_URL, or restore a backup."
    )


def place_of(url: str) -> str:
    """Name a database without its password."""
    path = sqlite_path(url)
    return str(path.absolute()) if path else "the PostgreSQL database that DATABASE_URL names"


def checked(report: Report) -> str:
    return (
        f"Checked: tables {report.tables:,}, events {report.events:,}, "
        f"ledger entries {report.entries:,}."
    )


async def audit_url(url: str) -> Report:
    async with existing(url, or_older=True) as database:
        return await audit_database(database)
