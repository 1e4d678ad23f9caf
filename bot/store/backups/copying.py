"""Copying a whole casino between a SQLite file and either database, in bounded memory.

The tables are those that the migrations make, so a new one needs no code here. A PostgreSQL
transaction can wait for SQLite, but not the other way round. So each copy is one transaction in
PostgreSQL, and one for each page of rows in SQLite.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import Any

from bot.store import schema
from bot.store.backends.sqlite import Sqlite, drop_indexes
from bot.store.backends.sqlite_files import create_private
from bot.store.database import Database, Row, Transaction, Work, marks

Progress = Callable[[int], object]  # is told of each page's number of rows
_Perform = Callable[[Work[Any]], Awaitable[Any]]

_PAGE = 5_000


async def count_rows(tx: Transaction) -> int:
    tables = schema.layout(await schema.stored_version(tx)).tables
    return sum([await tx.value(f"SELECT COUNT(*) FROM {table}") for table in tables])


async def snapshot(source: Database, path: Path) -> None:
    """Write one moment's data to a new, private SQLite file with the same schema."""
    create_private(path)
    if isinstance(source, Sqlite):
        await source.copy_to(path)
        return

    async def copy(tx: Transaction) -> None:
        version = await schema.stored_version(tx)
        indexes = await file.write(partial(_make_bare_tables, version=version))
        await _copy_rows(lambda work: work(tx), file.write, version, lambda _: None)
        await file.write(lambda tx: tx.run_script(indexes))

    async with aclosing(Sqlite(path)) as file:
        await file.connect()
        await source.read(copy)


async def replace_all(target: Transaction, source: Database, progress: Progress) -> None:
    """Make PostgreSQL hold just what a SQLite casino with the latest schema does."""
    await schema.upgrade(target)
    tables = schema.layout(schema.latest()).tables
    # With RESTART IDENTITY, a rollback also undoes the `setval` below.
    await target.run(f"TRUNCATE {', '.join(tables)} RESTART IDENTITY")
    await _copy_rows(source.read, lambda work: work(target), schema.latest(), progress)
    await target.run(f"ANALYZE {', '.join(tables)}")
    for table, column in await target.run(
        "SELECT table_name, column_name FROM information_schema.columns"
        " WHERE table_schema = current_schema() AND is_identity = 'YES'"
    ):
        if table in tables:
            last = f"SELECT setval(pg_get_serial_sequence(?, ?), MAX({column})) FROM {table}"
            await target.run(last, table, column)


async def _make_bare_tables(tx: Transaction, version: int) -> str:
    """Make a schema's empty tables in SQLite. Return the SQL of their indexes."""
    await schema.apply(tx, 1, version)
    indexes = ""
    for table in schema.layout(version).tables:
        await tx.run(f"DELETE FROM {table}")
        indexes += await drop_indexes(tx, table)
    return indexes


async def _copy_rows(read: _Perform, write: _Perform, version: int, progress: Progress) -> None:
    for table, key in schema.primary_keys(version).items():
        others = [column for column in schema.layout(version).tables[table] if column not in key]
        columns = ", ".join([*key, *others])
        after: Row = ()
        while rows := await read(partial(_page, table, columns, key, after)):
            await write(partial(_insert, f"{table} ({columns})", rows))
            progress(len(rows))
            after = rows[-1][: len(key)]


async def _page(
    table: str, columns: str, key: Sequence[str], after: Row, tx: Transaction
) -> Sequence[Row]:
    order = ", ".join(key)
    where = f"WHERE ({order}) > ({marks(key)})" if after else ""
    return await tx.run(
        f"SELECT {columns} FROM {table} {where} ORDER BY {order} LIMIT {_PAGE}", *after
    )


async def _insert(into: str, rows: Sequence[Row], tx: Transaction) -> None:
    portable = [[_portable(value) for value in row] for row in rows]
    await tx.run_many(f"INSERT INTO {into} VALUES ({marks(rows[0])})", portable)


def _portable(value: object) -> object:
    """A released table keeps its damaged steps, which may hold bytes that PostgreSQL refuses."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
