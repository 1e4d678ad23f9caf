"""What SQLite and PostgreSQL have in common. Everything else in the store is written once."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Coroutine, Mapping, Sequence
from typing import Any, ClassVar, Concatenate, NamedTuple, ParamSpec, TypeVar

from bot.engine import Refusal
from bot.signals import Signal
from bot.store.faults import Fault, FaultLog
from bot.words import Text, msg

P = ParamSpec("P")
T = TypeVar("T")
Row = Sequence[Any]

_MOST_PARAMETERS = 30_000  # both databases stop near 32,767


class Unavailable(Fault):
    """The database cannot be used just now."""


class Unchanged(Unavailable):
    """A transaction is known to have changed nothing, and the message says so."""


class Unreachable(Refusal):
    """The bot cannot start, as a service gives no answer. That may pass with no help."""


def unchanged(why: Text, cause: object) -> Unchanged:
    """Return the fault of a failed transaction. `why` completes "The casino's database …"."""
    return Unchanged(
        msg("The casino's database {why}, so nothing was changed. Try again in a moment.", why=why),
        cause,
    )


class Layout(NamedTuple):
    """Each table's columns with their types, as `BIGINT NOT NULL`, and the indexes' names."""

    tables: Mapping[str, Mapping[str, str]]
    indexes: frozenset[str]


class Insert(NamedTuple):
    """The arguments of `Transaction.insert`."""

    into: str
    rows: Sequence[Row]
    then: str = ""


class Transaction(ABC):
    """SQL with `?` for parameters."""

    DIALECT: ClassVar[str]  # as in the name of a migration for this database alone
    WORDS: ClassVar[Mapping[str, str]]  # what a migration's `{id}` and `{clustered}` stand for
    COLUMNS: ClassVar[str]  # selects each column's table, name and type, and whether it is required
    INDEXES: ClassVar[str]  # selects each index's name
    SIZE: ClassVar[str]  # selects about how many bytes the data takes as a SQLite file
    FOR_UPDATE: str  # ends a SELECT whose rows the transaction may go on to change

    @abstractmethod
    async def run(self, sql: str, *parameters: object) -> Sequence[Row]:
        """Run one statement and return its rows."""

    @abstractmethod
    async def run_many(self, sql: str, rows: Sequence[Row]) -> None: ...

    @abstractmethod
    async def run_script(self, script: str) -> None:
        """Run any number of statements that have no parameters."""

    @abstractmethod
    async def lock_schema(self) -> list[str]:
        """Keep other processes from migrating, and return the names of the tables."""

    async def one(self, sql: str, *parameters: object) -> Row | None:
        rows = await self.run(sql, *parameters)
        return rows[0] if rows else None

    async def value(self, sql: str, *parameters: object) -> Any:
        row = await self.one(sql, *parameters)
        return row[0] if row else None

    async def layout(self) -> Layout:
        tables: dict[str, dict[str, str]] = {}
        for table, column, kind, required in await self.run(self.COLUMNS):
            tables.setdefault(table, {})[column] = kind.upper() + (" NOT NULL" if required else "")
        return Layout(tables, frozenset(name for (name,) in await self.run(self.INDEXES)))

    async def insert(self, into: str, rows: Sequence[Row], then: str = "") -> None:
        """Insert rows into `table (column, ...)`."""
        assert into.endswith(")"), f"name the columns of {into}, so that it can gain more"
        if rows:
            await self._insert(into, rows, then)

    async def insert_all(self, *inserts: Insert) -> None:
        """Insert into several tables, in any order, and in one round trip where that can be."""
        for insert in inserts:
            await self.insert(*insert)

    async def _insert(self, into: str, rows: Sequence[Row], then: str) -> None:
        # Few statements, as each costs a round trip or a GIL handover.
        values, most = f"({marks(rows[0])})", _MOST_PARAMETERS // len(rows[0])
        for start in range(0, len(rows), most):
            some = rows[start : start + most]
            sql = f"INSERT INTO {into} VALUES {','.join([values] * len(some))} {then}"
            await self.run(sql, *[value for row in some for value in row])


# A transaction's work. It may await nothing but its transaction and must touch nothing that the
# event loop owns, because SQLite runs all of it on another thread in one hop.
Work = Callable[[Transaction], Coroutine[Any, Any, T]]
Query = Callable[Concatenate[Transaction, P], Coroutine[Any, Any, T]]  # work with more arguments
# Called, with the reason to stop, if another process takes over this one's shards.
Displaced = Callable[[Refusal], None]


class Database(ABC):
    """One connection that writes, and one for reports so that they never hold up a press."""

    MAY_SLEEP = False  # a provider may suspend it when idle, and bill for the time that it is awake

    def __init__(self) -> None:
        self._faults = FaultLog()
        self.transactions = 0  # that have worked
        self.failed = Signal[Fault]()  # a transaction did, as for a full disk or a damaged log
        self.reconnected = Signal[[]]()  # another process may have changed this one's tables

    async def write(self, work: Query[P, T], /, *args: P.args, **named: P.kwargs) -> T:
        """Do `work(tx, *args)` in one durable transaction, which any exception undoes."""
        writing = self._write(lambda tx: work(tx, *args, **named))
        return await self._logged("Writing to the database", writing)

    async def read(self, work: Query[P, T], /, *args: P.args, **named: P.kwargs) -> T:
        """Do the work on one consistent view of the data. It may queue behind a long report."""
        reading = self._read(lambda tx: work(tx, *args, **named))
        return await self._logged("Reading the database", reading)

    async def read_latest(self, work: Query[P, T], /, *args: P.args, **named: P.kwargs) -> T:
        """Read what a press needs, on the connection that writes.

        There it sees every write that was asked for earlier, and never queues behind a report.
        """
        return await self.write(work, *args, **named)

    async def _logged(self, what: str, transaction: Awaitable[T]) -> T:
        try:
            result = await transaction
        except Fault as fault:
            if isinstance(fault, Unavailable):
                self._faults.failed(what, fault.cause)
            self.failed.send(fault)
            raise
        self.transactions += 1
        self._faults.worked(what)
        return result

    @abstractmethod
    async def connect(self) -> None: ...

    @abstractmethod
    async def _write(self, work: Work[T]) -> T: ...

    @abstractmethod
    async def _read(self, work: Work[T]) -> T: ...

    @abstractmethod
    async def own(
        self, shard_count: int, shard_ids: Collection[int], displaced: Displaced | None = None
    ) -> None:
        """Become the only process that runs these shards' tables, or refuse."""

    async def without_upgrades(self, job: Callable[[], Awaitable[T]]) -> T:
        """Do a job that only reads, while no other process changes the schema."""
        return await job()

    async def scrub(self) -> None:  # noqa: B027 - PostgreSQL's files are out of a client's reach
        """Overwrite what was just erased wherever the database still has an old copy."""

    async def finish_scrubbing(self) -> None:  # noqa: B027
        """Do what `scrub`, here or in another process, had to leave for later."""

    @abstractmethod
    async def close(self) -> None: ...

    async def aclose(self) -> None:
        """Let `contextlib.aclosing` close it."""
        await self.close()


def marks(values: Collection[object]) -> str:
    return ",".join("?" * len(values))
