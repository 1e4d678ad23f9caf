"""Copying a whole casino between a SQLite file and either database, in bounded memory.

The tables are those that the migrations make, so a new one needs no code here. A PostgreSQL
transaction can wait for SQLite, but not the other way round. So each copy is one transaction in
PostgreSQL, and one for each page of rows in SQLite.
"""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from pathlib import Path
from typing import NamedTuple

from bot.store import schema
from bot.store.backends.sqlite import Sqlite, drop_indexes
from bot.store.backends.sqlite_files import create_private
from bot.store.database import Database, Row, Transaction, marks

Progress = Callable[[int], object]  # is told of each page's number of rows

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
        indexes = await file.write(_make_bare_tables, version)
        for table in await file.read(_tables, version):
            rows: Sequence[Row] = ()
            while rows := await table.page_after(tx, rows):
                await file.write(table.insert, rows=rows)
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
    for copied in await source.read(_tables, schema.latest()):
        rows: Sequence[Row] = ()
        while rows := await source.read(copied.page_after, previous=rows):
            await copied.insert(target, rows)
            progress(len(rows))
    await target.run(f"ANALYZE {', '.join(tables)}")
    for table, column in await target.run(
        "SELECT table_name, column_name FROM information_schema.columns"
        " WHERE table_schema = current_schema() AND is_identity = 'YES'"
    ):
        if table in tables:
            last = f"SELECT setval(pg_get_serial_sequence(?, ?), MAX({column})) FROM {table}"
            await target.run(last, table, column)


async def empty(tx: Transaction) -> None:
    """Delete all that a moved file holds, but for `meta`, which says where its casino went."""
    for table in set(await tx.lock_schema()) - {"meta"}:
        await tx.run(f'DELETE FROM "{table}"')


async def _make_bare_tables(tx: Transaction, version: int) -> str:
    """Make a schema's empty tables in SQLite. Return the SQL of their indexes."""
    await schema.apply(tx, 1, version)
    indexes = ""
    for table in schema.layout(version).tables:
        await tx.run(f"DELETE FROM {table}")
        indexes += await drop_indexes(tx, table)
    return indexes


class _Table(NamedTuple):
    name: str
    key: list[str]  # the columns of its primary key
    columns: str  # all of them, starting with the key

    async def page_after(self, tx: Transaction, previous: Sequence[Row]) -> Sequence[Row]:
        order, last = ", ".join(self.key), previous[-1][: len(self.key)] if previous else ()
        where = f"WHERE ({order}) > ({marks(last)})" if last else ""
        select = f"SELECT {self.columns} FROM {self.name} {where} ORDER BY {order} LIMIT {_PAGE}"
        return await tx.run(select, *last)

    async def insert(self, tx: Transaction, rows: Sequence[Row]) -> None:
        insert = f"INSERT INTO {self.name} ({self.columns}) VALUES ({marks(rows[0])})"
        await tx.run_many(insert, [[_portable(value) for value in row] for row in rows])


async def _tables(sqlite: Transaction, version: int) -> list[_Table]:
    found = []
    for name, columns in schema.layout(version).tables.items():
        rows = await sqlite.run("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", name)
        key = [column for (column,) in rows]
        found.append(_Table(name, key, ", ".join(dict.fromkeys([*key, *columns]))))
    return found


def _portable(value: object) -> object:
    """A released table keeps its damaged steps, which may hold bytes that PostgreSQL refuses."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
