"""`cutcard migrate`: move a SQLite casino to PostgreSQL."""

import argparse
from contextlib import aclosing
from pathlib import Path

from bot.cli._auditing import audit_with_progress, checked, failed, fill_postgres
from bot.cli._time import now
from bot.engine import Refusal
from bot.host.settings import load_settings
from bot.store import Database, Transaction, meta, schema
from bot.store.audit import Report
from bot.store.backends.postgres_url import plain_url
from bot.store.backups.checks import Broken, has_players
from bot.store.connect import connect, existing, sqlite_path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to", required=True, metavar="URL", help="postgresql://user@host/database, an empty one"
    )
    parser.epilog = (
        "Stop the bot first. Everything moves or nothing does, and then the bot refuses the "
        "SQLite file. A password in PGPASSWORD stays out of your shell's history."
    )


async def run(args: argparse.Namespace) -> int:
    source = load_settings().database_url
    if not (file := sqlite_path(source)):
        raise Refusal("DATABASE_URL must name the SQLite casino to move, but names PostgreSQL.")
    if not (target := plain_url(args.to)):
        raise Refusal("--to takes a URL of the form postgresql://user:password@host/database.")
    try:
        report = await _migrate(file.resolve(), target)
    except Broken as broken:
        return failed(broken.args, "The casino fails its audit, so nothing was moved.")
    print(f"Moved, and every chip is in place. {checked(report)}")
    print("Set DATABASE_URL to the PostgreSQL URL and start the bot.")
    return 0


async def _migrate(file: Path, target_url: str) -> Report:
    to = target_url.partition("//")[2].partition("?")[0].rpartition("@")[2]  # with no password
    async with existing(f"sqlite:///{file}", or_moved=True) as source:
        # The same move may be tried again, as it can have been killed at its very end.
        earlier = await meta.read(source, meta.MOVED_TO)
        if earlier and (earlier != to or not await source.read(has_players)):
            raise Refusal(
                f"This casino has moved already, to {earlier}. To move it on from there, use "
                "`cutcard backup` and `cutcard restore`."
            )
        await source.read(schema.refuse_drift)
        # Claim the database as an unsharded bot would, so that no bot can use it meanwhile.
        await source.own(1, [0])
        async with aclosing(await connect(target_url, setting="--to")) as target:
            await target.own(1, [0])
            return await target.write(_move, source, file, to)


async def _move(tx: Transaction, source: Database, file: Path, to: str) -> Report:
    async def note_departure(old: Transaction) -> None:
        await meta.put(old, meta.MOVED_TO, to)
        await meta.put(old, meta.MOVED_AT, str(now()))

    if await has_players(tx):
        raise Refusal("That PostgreSQL database already holds a casino. Use an empty one.")
    await fill_postgres(tx, source)
    await meta.drop(tx, meta.MOVED_TO, meta.MOVED_AT)  # of an earlier try
    await meta.put(tx, meta.MOVED_FROM, str(file))
    report = await audit_with_progress(tx)
    if report.problems:
        raise Broken(*report.problems)  # which undoes the move
    # Before PostgreSQL commits, so that no kill leaves two casinos that both run.
    await source.write(note_departure)
    return report
