"""Run the simulation for as long as you like: python -m tests.simulation --steps 1000000."""

import argparse
import asyncio
import multiprocessing
import os
import secrets
import tempfile
import time
import traceback
from collections import Counter
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from tests.postgres import Postgres, binaries
from tests.simulation.failure import Failure
from tests.simulation.matches import MatchWorld
from tests.simulation.tournaments import TournamentWorld
from tests.simulation.world import simulate

STEPS_PER_SEED = 5000


def main(arguments=None):
    options = _options(arguments)
    first = secrets.randbelow(10**9) if options.seed is None else options.seed
    starts = range(0, options.steps, STEPS_PER_SEED)
    runs = [(first + n, min(STEPS_PER_SEED, options.steps - at)) for n, at in enumerate(starts)]
    counts, failures, began = Counter(), 0, time.monotonic()
    with ExitStack() as stack:
        url = options.postgres
        if url == "":
            url = stack.enter_context(Postgres(binaries())).new_database()
        pool = multiprocessing.get_context("spawn").Pool(min(options.jobs, len(runs)))
        for report, outcome in stack.enter_context(pool).imap(
            partial(_run, url, options.kind), runs
        ):
            print(report, flush=True)
            failures += not outcome
            counts += outcome.counts if outcome else Counter()
    for kind, count in sorted(counts.items()):
        print(f"{count:>12,}  {kind}")
    seconds = time.monotonic() - began
    print(f"{options.steps:,} steps in {seconds:,.0f} s. {failures} of {len(runs)} seeds failed.")
    return 1 if failures else 0


def _options(arguments):
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    add = parser.add_argument
    add("--steps", type=int, default=STEPS_PER_SEED, help=f"in all; {STEPS_PER_SEED} to a seed")
    add("--seed", type=int, help="the first seed (default: a random one)")
    add("--jobs", type=int, default=os.cpu_count() or 1, help="processes (default: one a core)")
    add(
        "--tournaments",
        dest="kind",
        action="store_const",
        const=TournamentWorld,
        help="simulate tournaments instead of ordinary tables",
    )
    add("--matches", dest="kind", action="store_const", const=MatchWorld, help="or matches")
    add(
        "--postgres",
        nargs="?",
        const="",
        metavar="URL",
        help="use PostgreSQL, with a temporary schema for each seed (no URL: a throwaway server)",
    )
    options = parser.parse_args(arguments)
    if options.steps < 1 or options.jobs < 1:
        parser.error("--steps and --jobs must be at least 1")
    return options


def _run(postgres_url, kind, run):
    seed, steps = run
    with _schema(postgres_url) if postgres_url else _file() as url:
        try:
            outcome = simulate(seed, steps, url, kind=kind)
        except Failure as failure:
            return "".join(traceback.format_exception(failure)), None
    return f"Seed {seed}: {steps:,} steps, digest {outcome.digest[:16]}", outcome


@contextmanager
def _file():
    # In memory where possible: a simulated kill never reaches the disk, so syncing it only waits.
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None) as at:
        yield f"sqlite:///{at}/cutcard.db"


@contextmanager
def _schema(url):
    import asyncpg

    async def execute(statement):
        connection = await asyncpg.connect(url)
        await connection.execute(statement)
        await connection.close()

    name = f"simulation_{secrets.token_hex(8)}"
    asyncio.run(execute(f"CREATE SCHEMA {name}"))
    try:
        yield f"{url}{'&' if '?' in url else '?'}search_path={name}"
    finally:
        asyncio.run(execute(f"DROP SCHEMA {name} CASCADE"))
