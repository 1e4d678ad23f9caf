"""Auditing and copying a casino, as the commands show it: with progress, and then a verdict."""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli._progress import progress_bar
from bot.store import Database, Transaction, schema
from bot.store.audit import Report, audit, count_events
from bot.store.backups import copying
from bot.store.connect import existing, place_of


async def audit_url(url: str) -> Report:
    """Check the schema and then the chips, changing nothing, even if the schema is older."""
    async with existing(url, or_older=True) as database:
        if problems := await database.read(schema.drift):
            return Report(problems)
        if await database.read(schema.version) == schema.latest():
            return await database.read(audit_with_progress)
        # Upgrade a copy, as the database may be read-only, or in use by the older bot.
        with TemporaryDirectory(prefix="cutcard-") as folder:
            await copying.snapshot(database, Path(folder, "copy.db"))
            async with existing(f"sqlite:///{folder}/copy.db", or_older=True) as copy:
                await copy.write(schema.upgrade)
                return await copy.read(audit_with_progress)


async def audit_with_progress(tx: Transaction) -> Report:
    with progress_bar(await count_events(tx), "events", "Auditing") as advance:
        return await audit(tx, advance)


async def fill_postgres(tx: Transaction, source: Database) -> None:
    with progress_bar(await source.read(copying.count_rows), "rows", "Copying") as advance:
        await copying.replace_all(tx, source, advance)


def checked(report: Report) -> str:
    return (
        f"Checked: tables {report.tables:,}, events {report.events:,}, "
        f"ledger entries {report.entries:,}."
    )


def failed(problems: Sequence[str], verdict: str) -> int:
    """Print the first problems and what follows from them. Return the exit status."""
    print(*problems[:20], f"cutcard: {verdict}", sep="\n", file=sys.stderr)
    return 1


def nobody_has_played(url: str) -> str:
    return (
        f"Nobody has played in {place_of(url)}. If you expected your casino here, check "
        "the working folder and DATABASE_URL, or restore a backup."
    )
