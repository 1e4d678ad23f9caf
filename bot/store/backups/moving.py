"""Moving a SQLite casino into PostgreSQL."""

from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial

from bot.engine.refusal import Refusal
from bot.store.database import Database, Row, Transaction, marks
from bot.store.schema import refuse_drift, upgrade

_PAGE = 5_000
# A bot that has started, but that nobody has played with, leaves rows only in these.
_FILLED_AT_START = ("meta", "memberships")


async def count_rows(tx: Transaction) -> int:
    return sum([await tx.value(f"SELECT COUNT(*) FROM {name}") for name in await tx.lock_schema()])


async def move_into(
    target: Transaction, source: Database, progress: Callable[[int], object]
) -> None:
    """Give an empty PostgreSQL database the schema and every row of a SQLite casino."""
    await source.read(refuse_drift)
    await upgrade(target)
    names = await target.lock_schema()
    for name in names:
        if name not in _FILLED_AT_START and await target.one(f"SELECT 1 FROM {name} LIMIT 1"):
            raise Refusal("That PostgreSQL database already holds a casino. Use an empty one.")
    for name in _FILLED_AT_START:
        await target.run(f"DELETE FROM {name}")
    for name in names:
        columns = await source.read(partial(_columns, table=name))
        async for rows in _pages(source, name, columns):
            into = f"{name} ({', '.join([column for column, _ in columns])})"
            await target.insert(into, [[_portable(value) for value in row] for row in rows])
            progress(len(rows))
        await target.run(f"ANALYZE {name}")
    for name, column in await target.run(
        "SELECT table_name, column_name FROM information_schema.columns"
        " WHERE table_schema = current_schema() AND is_identity = 'YES'"
    ):
        await target.run(
            f"SELECT setval(pg_get_serial_sequence(?, ?), MAX({column})) FROM {name}", name, column
        )


async def _columns(tx: Transaction, table: str) -> Sequence[Row]:
    """Return each column's name and place in the primary key, the key's columns first."""
    return await tx.run("SELECT name, pk FROM pragma_table_info(?) ORDER BY pk = 0, pk", table)


async def _pages(
    source: Database, table: str, columns: Sequence[Row]
) -> AsyncIterator[Sequence[Row]]:
    key = [column for column, place in columns if place]
    select = f"SELECT {', '.join([column for column, _ in columns])} FROM {table}"

    async def page(tx: Transaction, after: Row) -> Sequence[Row]:
        where = f"WHERE ({', '.join(key)}) > ({marks(key)})" if after else ""
        return await tx.run(f"{select} {where} ORDER BY {', '.join(key)} LIMIT {_PAGE}", *after)

    after: Row = ()
    while rows := await source.read(partial(page, after=after)):
        yield rows
        after = rows[-1][: len(key)]


def _portable(value: object) -> object:
    """A released table keeps its damaged steps, which may hold bytes that PostgreSQL refuses."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
