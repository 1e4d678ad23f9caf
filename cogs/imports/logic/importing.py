"""Offering an import, confirming it, undoing it, and seeing either through to its end.

An import has the id of the interaction that showed its preview. So Import sets the balances that
were on screen with it, whatever was chosen since, and even after a restart.
"""

import asyncio
import marshal
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.engine import Refusal
from bot.store import DAY_MS, Account, Transaction, Unavailable, Wallets, servers
from bot.store.database import Work
from bot.store.jobs import Job
from bot.words import msg
from cogs.imports import queries
from cogs.imports.logic import steps
from cogs.imports.logic.balances import Reading
from cogs.imports.logic.columns import AT_STAKE, is_among
from cogs.imports.queries import Import, State

T = TypeVar("T")

UNDO_MS = 7 * DAY_MS
CLOSED = msg("That preview is closed. Upload the file again.")
_MOST_PREVIEWS = 3  # in one server


class Imports:
    def __init__(self, casino: Casino) -> None:
        self._database = casino.database
        self._bank = casino.bank
        self._clock = casino.clock
        self._stored_work = casino.stored_work
        self._turn = asyncio.Lock()
        casino.stored_work.handle(queries.JOB, self._carry_on)

    async def offer(
        self, request: Request, reading: Reading, until: int, replaces: int = 0
    ) -> None:
        """Store a preview's balances until the time `until`, and close the one that it replaces."""
        import_id, guild, now = request.interaction, request.guild, self._clock.now()
        stakes = int(any(is_among(column.heading, [AT_STAKE]) for column in reading.amounts))

        async def create(tx: Transaction) -> None:
            if replaces:
                await _close(tx, _still_offered(await queries.find(tx, replaces)), now)
            here = [one for one in await queries.of_server(tx, guild) if one.state == State.OFFERED]
            for oldest in here[_MOST_PREVIEWS - 1 :]:
                await _close(tx, oldest, now)
            season, total = (await servers.load(tx, guild)).season, str(reading.total)
            state = State.OFFERED.value
            new = Import(import_id, guild, state, season, until, reading.members, total, stakes)
            await queries.create(tx, new)
            await queries.look_at(tx, new, until + steps.GRACE_MS)

        async def add(tx: Transaction, batch: bytes) -> None:
            _still_offered(await queries.find(tx, import_id))  # its server may have been erased
            await queries.add_rows(tx, import_id, marshal.loads(batch))

        try:
            await self._write(create)
            for batch in reading.batches:
                await self._write(partial(add, batch=batch))
        finally:
            self._stored_work.look(guild)

    async def cancel(self, guild: int, import_id: int) -> None:
        now = self._clock.now()

        async def work(tx: Transaction) -> None:
            found = await queries.find(tx, import_id)
            if found and found.state != State.DROPPED:
                await _close(tx, _still_offered(found), now)

        await self._write(work)
        self._stored_work.look(guild)

    async def confirm(self, request: Request, import_id: int) -> None:
        """Commit to an import. From here on it is finished whatever happens, and only once."""
        now = self._clock.now()

        async def work(tx: Transaction, _: Wallets, manager: Account) -> None:
            here = await queries.of_server(tx, request.guild)
            found = _still_offered(next((one for one in here if one.id == import_id), None))
            if any(other.is_under_way for other in here):
                raise Refusal(msg("Another import is running. Try again when it finishes."))
            if found.season != (await servers.load(tx, request.guild)).season:
                raise Refusal(
                    msg(
                        "A manager has reset all balances since this preview. Upload the file "
                        "again."
                    )
                )
            until = max(now + UNDO_MS, here[0].undo_until + 1)  # it also puts imports in order
            await queries.change(tx, import_id, undo_until=until)
            await _start(tx, found, State.RUNNING, manager, now)

        await self._commit(request, work)

    async def check_undo(self, guild: int, import_id: int) -> Import:
        """Return an import, unless it cannot be undone."""
        now = self._clock.now()
        return await self._database.read_latest(_to_undo, guild, import_id, now)

    async def undo(self, request: Request, import_id: int) -> None:
        """Commit to undoing an import. That too is finished whatever happens, and only once."""
        now = self._clock.now()

        async def work(tx: Transaction, _: Wallets, manager: Account) -> None:
            found = await _to_undo(tx, request.guild, import_id, now)
            await _start(tx, found, State.UNDOING, manager, now)

        await self._commit(request, work)

    async def finish(self, import_id: int) -> Import | None:
        """Set or undo the rest of an import's balances, and return how it ended."""
        step = partial(steps.move_chips, import_id=import_id)
        while True:
            try:
                async with self._turn:
                    found = await self._bank.with_wallets(self._clock.now(), step)
            except Unavailable as fault:
                raise Unavailable(
                    msg(
                        "The casino's database failed part way. I will continue when the database "
                        "is back, so don't start again."
                    ),
                    fault.cause,
                ) from None
            if not found or not found.is_under_way:
                return found

    async def _write(self, work: Work[T]) -> T:
        """Take turns, so that a press waits for one batch however many servers are importing."""
        async with self._turn:
            return await self._database.write(work)

    async def _commit(
        self, request: Request, work: Callable[[Transaction, Wallets, Account], Awaitable[None]]
    ) -> None:
        try:
            await self._bank.transact(request, work)
        finally:  # a commit that seems to have failed may have been made all the same
            self._stored_work.look(request.guild)

    async def _carry_on(self, job: Job) -> None:
        await self.finish(job.subject)
        while await self._write(partial(steps.tidy, import_id=job.subject, now=self._clock.now())):
            pass


def _still_offered(found: Import | None) -> Import:
    if not found or found.state == State.DROPPED:
        raise Refusal(CLOSED)
    if found.state != State.OFFERED:
        raise Refusal(msg("That file is already imported, or being imported. It counts only once."))
    return found


async def _close(tx: Transaction, preview: Import, now: int) -> None:
    await queries.change(tx, preview.id, state=State.DROPPED.value)
    await queries.look_at(tx, preview, now)


async def _to_undo(tx: Transaction, guild: int, import_id: int, now: int) -> Import:
    here = await queries.of_server(tx, guild)
    found = next((one for one in here if one.id == import_id), None)
    if found and found.state in (State.UNDOING, State.UNDONE):
        raise Refusal(msg("That import is already undone, or being undone. It counts only once."))
    if any(other.is_under_way for other in here):
        raise Refusal(msg("Another import is running. Try again when it finishes."))
    if not found or not (latest := await queries.undoable(tx, guild, now)):
        raise Refusal(msg("An import can be undone only for a week, and not after a reset."))
    if latest != found:
        raise Refusal(msg("Undo the newer import first, in `/blackjack-admin status`."))
    return found


async def _start(tx: Transaction, one: Import, state: State, manager: Account, now: int) -> None:
    await queries.change(tx, one.id, state=state.value, manager=manager.id)
    await queries.look_at(tx, one, now)
    action = "import" if state is State.RUNNING else "import-undo"
    facts = {"members": one.members, "amount": int(one.total)}
    await servers.record_action(tx, one.guild, now, manager.id, action, None, facts)
