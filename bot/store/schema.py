"""Bringing a database's schema up to date, and checking that it is what its version says.

CONTRIBUTING.md says how to write a migration.
"""

import re
import runpy
import secrets
from functools import cache
from pathlib import Path

from bot.engine import Refusal
from bot.store import meta
from bot.store.backends.sqlite import in_memory
from bot.store.database import Layout, Transaction

MIGRATIONS = Path(__file__).with_name("migrations")
# Literals and comments are matched too, so that a `{word}` inside one is left alone.
_WORD = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|(\$\w*\$).*?\1|\{(\w+)\}""", re.DOTALL)


def latest() -> int:
    """Return the number of the last migration."""
    return max(int(file.name[:4]) for file in MIGRATIONS.glob("[0-9][0-9][0-9][0-9]_*"))


async def version(tx: Transaction) -> int:
    """Return how many migrations a database has had. Refuse one that this release cannot use."""
    tables = await tx.lock_schema()
    if tables and not {"meta", "ledger", "log", "players"} <= set(tables):
        raise Refusal("That database holds another program's tables. Give Cutcard its own.")
    found = await stored_version(tx) if tables else 0
    if found > latest():
        raise Refusal(
            f"The database is from a newer Cutcard (schema {found}; this one knows "
            f"{latest()}). Upgrade Cutcard, or restore an older backup{_where_to_restore(tx)}."
        )
    return found


async def stored_version(tx: Transaction) -> int:
    """Return the version of a database that is known to be a casino. It waits for no lock."""
    return int(await meta.get(tx, "schema") or 0)


async def upgrade(tx: Transaction) -> None:
    """Apply every migration that the database lacks."""
    if found := await version(tx):
        await refuse_drift(tx)
    await apply(tx, found + 1, latest())
    if not found:
        await meta.put(tx, "erasure_key", secrets.token_hex(32))


async def refuse_drift(tx: Transaction) -> None:
    if problems := await drift(tx):
        raise Refusal(
            f"The database is not what its version says: {'; '.join(problems)}. "
            "Nothing was changed. Undo any change made by hand, or restore a backup"
            f"{_where_to_restore(tx)}."
        )


def _where_to_restore(tx: Transaction) -> str:
    """A restore replaces any SQLite file, but only PostgreSQL tables that this release knows."""
    return " with `cutcard restore`" if tx.DIALECT == "sqlite" else " into an empty database"


async def drift(tx: Transaction) -> list[str]:
    """Name each way in which the schema differs from what its version's migrations make.

    A host may add tables and indexes of their own.
    """
    number = await stored_version(tx)
    due, found = layout(number), await tx.layout()
    problems = []
    for table, columns in due.tables.items():
        if (present := found.tables.get(table)) is None:
            problems.append(f"the table {table} is missing")
            continue
        for name in sorted(columns.keys() | present.keys()):
            if name not in present:
                problems.append(f"the column {table}.{name} is missing")
            elif name not in columns:
                problems.append(f"the column {table}.{name} does not belong")
            elif present[name] != columns[name]:
                problems.append(
                    f"the column {table}.{name} is {present[name]}, not {columns[name]}"
                )
    problems += [f"the index {name} is missing" for name in sorted(due.indexes - found.indexes)]
    return [f"in schema {number}, {problem}" for problem in problems]


@cache
def layout(number: int) -> Layout:
    """Return what the migrations up to `number` make of an empty database."""

    async def work(tx: Transaction) -> Layout:
        await apply(tx, 1, number)
        return await tx.layout()

    return in_memory(work)


async def apply(tx: Transaction, first: int, last: int) -> None:
    """Run the migrations from `first` to `last`."""
    for number in range(first, last + 1):
        (name,) = {file.name.partition(".")[0] for file in MIGRATIONS.glob(f"{number:04}_*")}
        for script in (MIGRATIONS / f"{name}.sql", MIGRATIONS / f"{name}.{tx.DIALECT}.sql"):
            if script.exists():
                sql = script.read_text(encoding="utf-8")
                await tx.run_script(_WORD.sub(lambda m: tx.WORDS[m[2]] if m[2] else m[0], sql))
        if (step := MIGRATIONS / f"{name}.py").exists():
            await runpy.run_path(str(step))["upgrade"](tx)
        await meta.put(tx, "schema", str(number))
