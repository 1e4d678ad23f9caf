"""SQLite, through aiosqlite."""

import sqlite3
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar
from weakref import WeakSet

import aiosqlite

from bot.engine import Refusal
from bot.store.backends import sqlite_files
from bot.store.database import Database, Displaced, Row, Transaction, Unavailable, Work, unchanged
from bot.words import Message, msg_in

T = TypeVar("T")

HOW_TO_RESTORE = "Stop the bot, and restore a backup with: cutcard restore FILE"
_BUSY_SECONDS = 1.0
_SLOW_REWRITE_SECONDS, _REST_FACTOR = 0.25, 1000
_CHECKPOINT = "PRAGMA wal_checkpoint(TRUNCATE)"
_TROUBLES = {
    sqlite3.SQLITE_BUSY: msg_in("the database …", "is locked by another program"),
    sqlite3.SQLITE_LOCKED: msg_in("the database …", "is locked by another program"),
    sqlite3.SQLITE_FULL: msg_in("the database …", "has run out of disk space"),
    sqlite3.SQLITE_IOERR: msg_in("the database …", "cannot write to its disk, which may be full"),
    sqlite3.SQLITE_READONLY: msg_in("the database …", "is read-only"),
    sqlite3.SQLITE_CANTOPEN: msg_in("the database …", "cannot be opened for writing"),
    sqlite3.SQLITE_CORRUPT: msg_in("the database …", "is damaged"),
    sqlite3.SQLITE_NOTADB: msg_in("the database …", "is not a SQLite file"),
}


def check_library() -> str:
    """Return SQLite's version, or refuse one that is too old."""
    if sqlite3.sqlite_version_info < (3, 32):  # the first to take 32,766 parameters in a statement
        raise Refusal(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Cutcard needs 3.32.0 or later. "
            "Use a newer system or the container, or set DATABASE_URL to PostgreSQL."
        )
    return sqlite3.sqlite_version


def trouble(error: sqlite3.Error) -> Message | None:
    """Put in words an error that comes from the machine, not from a fault of ours."""
    return _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)


class _Job(Transaction, Generic[T]):
    """A whole transaction. Its methods never suspend, so its work runs to the end in one go."""

    DIALECT = "sqlite"
    # `{id}` is an INTEGER here, of 64 bits and never empty: what PostgreSQL calls BIGINT NOT NULL.
    COLUMNS = (
        "SELECT t.name, c.name, CASE WHEN c.pk AND c.type = 'INTEGER' THEN 'BIGINT' ELSE c.type"
        ' END, c."notnull" OR c.pk FROM sqlite_master t, pragma_table_info(t.name) c'
        " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid"
    )
    INDEXES = "SELECT name FROM sqlite_master WHERE type = 'index' AND name NOT LIKE 'sqlite%'"
    SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    WORDS: ClassVar[Mapping[str, str]] = {"id": "INTEGER PRIMARY KEY", "clustered": "WITHOUT ROWID"}
    FOR_UPDATE = ""
    result: T

    def __init__(self, begin: str, work: Work[T], always_stamps: bool = False) -> None:
        self._always_stamps = always_stamps
        self._begin = begin
        self._work = work
        self.abandoned = False

    def perform(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute(self._begin)
        changes = connection.total_changes
        try:
            with closing(self._work(self)) as steps:
                steps.send(None)
            raise RuntimeError("a transaction awaited something other than its database")
        except StopIteration as finished:
            self.result = finished.value
            if self._always_stamps or connection.total_changes != changes:
                sqlite_files.stamp(connection)
            connection.commit()
        finally:
            if connection.in_transaction:
                connection.rollback()

    async def run(self, sql: str, *parameters: object) -> Sequence[Row]:
        if self.abandoned:
            raise InterruptedError
        return self._connection.execute(sql, parameters).fetchall()

    async def run_many(self, sql: str, rows: Sequence[Row]) -> None:
        self._connection.executemany(sql, rows)

    async def run_script(self, script: str) -> None:
        # Not `executescript`, which would commit the transaction first.
        statement = ""
        for piece in script.split(";"):
            statement += f"{piece};"
            if sqlite3.complete_statement(statement):
                await self.run(statement)
                statement = ""
        await self.run(statement.removesuffix(";"))  # what stands before a closing comment

    async def lock_schema(self) -> list[str]:
        rows = await self.run(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        )
        return [name for (name,) in rows]


def in_memory(work: Work[T]) -> T:
    """Do the work on an empty database that is then thrown away."""
    job = _Job("BEGIN", work)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        job.perform(connection)
    return job.result


def salvage(database: Path, work: Work[T]) -> T | None:
    """Read a file that nobody is using, and that may be damaged. None: the work failed."""
    if not database.is_file() or sqlite_files.has_foreign_journal(database):
        return None
    job = _Job("BEGIN", work)
    with (
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(database, isolation_level=None, factory=_Connection)) as connection,
    ):
        connection.execute("PRAGMA writable_schema=ON")  # which also reads a file that is cut short
        job.perform(connection)
    return getattr(job, "result", None)  # after meeting damage, even a reader's COMMIT fails


async def drop_indexes(tx: Transaction, table: str) -> str:
    """Return the SQL that makes them again, which is quicker than adding many rows to them."""
    indexes = await tx.run(
        "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ? AND sql <> ''",
        table,
    )
    for name, _ in indexes:
        await tx.run(f'DROP INDEX "{name}"')
    return "".join([f"{sql};" for _, sql in indexes])


async def _rewrite_people(tx: Transaction) -> None:
    """Write the tables that hold Discord ids afresh, which zeroes every page that they had.

    `secure_delete` zeroes a deleted row, but not the copy that it left when it once changed pages.
    """
    for table, columns in (await tx.layout()).tables.items():
        if "user_id" in columns:
            indexes = await drop_indexes(tx, table)
            await tx.run_script(
                f'CREATE TABLE rewriting AS SELECT * FROM "{table}"; DELETE FROM "{table}";'
                f'INSERT INTO "{table}" SELECT * FROM rewriting; DROP TABLE rewriting; {indexes}'
            )


class _Connection(sqlite3.Connection):
    """Each aiosqlite call is a thread hop. This lets `executescript` carry a whole job over."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A damaged byte must reach the log's checksum, not fail the whole query.
        self.text_factory = partial(str, encoding="utf-8", errors="replace")
        self._waits = True

    def executescript(self, script: str | _Job[Any], /) -> sqlite3.Cursor:
        if isinstance(script, str):
            if script == _CHECKPOINT:  # waiting for a reader would keep every press waiting too
                self._wait_for_locks(False)
            try:
                return super().executescript(script)
            finally:
                self._wait_for_locks(True)
        try:
            script.perform(self)
        except sqlite3.Error as error:
            # Once one job has waited in vain, the rest of the queue must not each wait in turn.
            if trouble(error) == _TROUBLES[sqlite3.SQLITE_BUSY]:
                self._wait_for_locks(False)
            raise
        self._wait_for_locks(True)
        return self.cursor()

    def _wait_for_locks(self, waits: bool) -> None:
        if waits != self._waits:
            self._waits = waits
            self.execute(f"PRAGMA busy_timeout={waits * _BUSY_SECONDS * 1000:.0f}")


class Sqlite(Database):
    _connected: ClassVar["WeakSet[Sqlite]"] = WeakSet()  # all that are open in this process

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._connections: list[aiosqlite.Connection] = []
        self._owner: sqlite3.Connection | None = None
        self._checkpoints = False
        self._has_erased = False  # since the last rewrite
        self._next_rewrite_at = 0.0

    async def connect(self) -> None:
        """Open the file, changing nothing in it: it may turn out to be another program's."""
        check_library()
        self._refuse_foreign_journal()
        self._connected.add(self)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            sqlite_files.create_private(self.path)
            # If aiosqlite failed at this, its thread could outlive the loop and print a traceback.
            sqlite3.connect(self.path).close()
            for _ in ("writer", "reader"):
                connection = await aiosqlite.connect(
                    self.path,
                    timeout=_BUSY_SECONDS,
                    isolation_level=None,
                    factory=_Connection,
                    cached_statements=256,
                )
                self._connections.append(connection)
                # secure_delete: an erased name must not linger in a page's free space.
                # fullfsync: on macOS, a plain fsync leaves the data in the drive's cache.
                await connection.executescript(
                    "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON;"
                    "PRAGMA wal_autocheckpoint=0;"
                    "PRAGMA journal_size_limit=16777216; SELECT 1 FROM sqlite_master LIMIT 1"
                )
        except (OSError, sqlite3.Error) as error:
            raise self._cannot_open(error) from None

    def _refuse_foreign_journal(self) -> None:
        file = self.path.resolve()
        is_open = any(other.path.resolve() == file for other in list(self._connected))
        if not is_open and sqlite_files.has_foreign_journal(file):
            raise Refusal(
                f"The database {self.path} was replaced, but the old one's journal, {file}-wal, is "
                "still beside it. The two would open as a mixture, so nothing was changed. To make "
                f"this file the casino, run: cutcard restore {self.path}"
            )

    async def use_wal(self) -> None:
        """Keep a write-ahead log, and make this writer the one connection that checkpoints it.

        Before 3.51.3, SQLite can lose a commit that races another connection's checkpoint (its
        "WAL-reset bug"). So a command that runs beside the bot leaves checkpoints to the bot. If
        there is no bot, closing the file is a checkpoint.
        """
        try:
            for connection in self._connections:
                await connection.executescript("PRAGMA journal_mode=WAL")
            await self._connections[0].executescript("PRAGMA wal_autocheckpoint=1000")
            self._checkpoints = True
        except sqlite3.Error as error:
            raise self._cannot_open(error) from None

    async def _write(self, work: Work[T]) -> T:
        return await self._perform(0, _Job("BEGIN IMMEDIATE", work))

    async def _read(self, work: Work[T]) -> T:
        return await self._perform(1, _Job("BEGIN", work))

    async def own(
        self, shard_count: int, shard_ids: Collection[int], displaced: Displaced | None = None
    ) -> None:
        self._owner = sqlite_files.take_lock(self.path)
        try:
            # This proves that we can write, and tells the file from any copy made until now.
            job = _Job("BEGIN IMMEDIATE", lambda tx: tx.run("SELECT 1"), always_stamps=True)
            await self._connections[0].executescript(job)
            await self.empty_journal()
        except sqlite3.Error as error:
            raise self._cannot_open(error) from None

    async def copy_to(self, path: Path) -> None:
        """Write one moment's data to an empty file, as a database that needs no journal."""
        try:
            await self._connections[1].execute("VACUUM INTO ?", [str(path)])
        except sqlite3.Error as error:
            raise Refusal(f"{self.path} could not be copied: {error}.") from None

    async def scrub(self) -> None:
        self._has_erased = True
        await self.finish_scrubbing()

    async def finish_scrubbing(self) -> None:
        """Presses wait for a rewrite, so after a slow one the next is left to a later call."""
        if self._has_erased and (began := time.monotonic()) >= self._next_rewrite_at:
            self._has_erased = False
            try:
                await self._write(_rewrite_people)
            except Unavailable:  # the erasure itself is saved
                self._has_erased = True
            if (seconds := time.monotonic() - began) > _SLOW_REWRITE_SECONDS:
                self._next_rewrite_at = began + seconds * _REST_FACTOR
        await self.empty_journal()

    async def empty_journal(self) -> None:
        """Overwrite old pages with the journal's, and drop it, unless a report is still reading."""
        if self._checkpoints:
            with suppress(sqlite3.Error):
                await self._connections[0].executescript(_CHECKPOINT)

    async def shrink(self) -> None:
        """Give the file's free space back to the disk."""
        with suppress(sqlite3.Error):
            await self._connections[0].executescript("VACUUM")

    async def close(self) -> None:
        while self._connections:
            await self._connections.pop().close()
        if self._owner:
            self._owner.close()
        self._connected.discard(self)

    async def _perform(self, connection: int, job: _Job[T]) -> T:
        if connection >= len(self._connections):
            raise unchanged(msg_in("the database …", "is closed"), "the bot is stopping")
        try:
            await self._connections[connection].executescript(job)
        except sqlite3.Error as error:
            if why := trouble(error):
                raise unchanged(why, error) from None
            raise
        finally:
            job.abandoned = True  # if we were cancelled, a long job stops at its next statement
        return job.result

    def _cannot_open(self, error: OSError | sqlite3.Error) -> Refusal:
        why = trouble(error) if isinstance(error, sqlite3.Error) else None
        advice = "Check the file and its folder, or set DATABASE_URL to another place."
        if why == _TROUBLES[sqlite3.SQLITE_CORRUPT]:  # another place would be an empty casino
            advice = HOW_TO_RESTORE
        return Refusal(f"The database {self.path} {why or f'cannot be opened ({error})'}. {advice}")
