"""Setting many balances from a file: a preview, a confirmation, then small batches."""

import asyncio
from functools import partial
from typing import TypeVar

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.engine import Refusal
from bot.store import Account, Transaction, Unavailable, Wallets, servers
from bot.store.database import Work
from bot.words import msg
from cogs.imports import queries as imports
from cogs.imports.logic.balances import Reading, unpack
from cogs.imports.queries import Import, State

T = TypeVar("T")

_MOST_PREVIEWS = 3  # in one server
_RETRY_SECONDS = 30
_GRACE_SECONDS = 2  # for a press that was made just before the preview lapsed


class Imports:
    def __init__(self, casino: Casino) -> None:
        self._database = casino.database
        self._bank = casino.bank
        self._servers = casino.servers
        self._clock = casino.clock
        self._shards = casino.shards
        self._turn = asyncio.Lock()
        casino.on_open("Finishing the imports", self.resume)

    async def offer(self, request: Request, reading: Reading, until: int) -> int:
        """Keep a file's balances until the time `until`, so that its preview outlasts a restart."""
        season = (await self._servers.get(request.guild)).season
        new = Import(
            request.interaction,
            request.guild,
            State.OFFERED.value,
            season,
            until,
            reading.members,
            str(reading.total),
        )
        self._look_at_lapse(new)
        await self._write(partial(imports.offer, new=new))
        for batch in reading.batches:
            await self._write(partial(imports.add, import_id=new.id, balances=unpack(batch)))
        here = [i for i in await self._database.read(imports.kept) if i.guild == request.guild]
        for old in [i for i in here if i.state == State.OFFERED][_MOST_PREVIEWS:]:
            await self.cancel(old.id)
        return new.id

    async def confirm(self, request: Request, import_id: int) -> None:
        """Commit to an import. From here on it is finished whatever happens, and only once."""

        async def work(tx: Transaction, _: Wallets, manager: Account) -> None:
            here = {i.id: i for i in await imports.kept(tx) if i.guild == request.guild}
            found = here.get(import_id)
            if not found or found.state == State.DROPPED:
                raise Refusal(msg("That preview is closed. Upload the file again."))
            if found.state != State.OFFERED:
                raise Refusal(msg("That file is being imported, or has been. It counts only once."))
            if any(other.state == State.RUNNING for other in here.values()):
                raise Refusal(msg("Another import is under way. Press Import when it has ended."))
            if found.season != (await servers.load(tx, request.guild)).season:
                raise Refusal(msg("The economy has been reset since then. Upload the file again."))
            await imports.start(tx, import_id, manager.id)
            facts = {"members": found.members, "amount": int(found.total)}
            await servers.record_action(tx, request.guild, now, manager.id, "import", None, facts)

        now = self._clock.now()
        try:
            await self._bank.transact(request, work)
        except Unavailable:  # the commit may have been made all the same
            self._look_again(_RETRY_SECONDS, import_id)
            raise

    async def finish(self, import_id: int) -> Import | None:
        """Set the rest of a confirmed import's balances, and return how it ended."""
        try:
            return await self._run(import_id)
        except Unavailable as fault:
            self._look_again(_RETRY_SECONDS, import_id)
            raise Unavailable(
                msg(
                    "The casino's database failed part way. The import goes on by itself when "
                    "the database is back: do not upload the file again."
                ),
                fault.cause,
            ) from None

    async def cancel(self, import_id: int) -> bool:
        """Drop a preview and its rows. False: it had been confirmed."""
        await self._write(partial(imports.withdraw, import_id=import_id))
        found = await self._write(partial(imports.find, import_id=import_id))
        if found and found.state != State.DROPPED:
            return False
        while await self._write(partial(imports.drop_rows, import_id=import_id)):
            pass
        return True

    async def resume(self) -> None:
        """After a start, finish the imports that were interrupted and tidy up the others."""
        try:
            found = await self._database.read(imports.kept)
        except Unavailable:
            self._clock.later(_RETRY_SECONDS, self.resume)
            return
        for one in found:
            if self._shards.serves(one.guild):
                self._clock.start(self._finish_or_drop(one.id))

    async def _finish_or_drop(self, import_id: int) -> None:
        """Finish an import if it was confirmed, and forget it once its preview has lapsed."""
        try:
            found = await self._run(import_id)
            if found and found.until >= self._clock.now():
                self._look_at_lapse(found)
            elif found:
                if not await self.cancel(import_id):  # confirmed, perhaps at the last moment
                    await self._run(import_id)
                    await self.cancel(import_id)  # a reset may have left rows behind
                await self._write(partial(imports.forget, import_id=import_id))
        except Unavailable:
            self._look_again(_RETRY_SECONDS, import_id)

    def _look_at_lapse(self, preview: Import) -> None:
        self._look_again((preview.until - self._clock.now()) / 1000 + _GRACE_SECONDS, preview.id)

    def _look_again(self, seconds: float, import_id: int) -> None:
        self._clock.later(seconds, partial(self._finish_or_drop, import_id))

    async def _run(self, import_id: int) -> Import | None:
        step = partial(imports.step, import_id=import_id)
        while True:
            async with self._turn:
                found = await self._bank.with_wallets(self._clock.now(), step)
            if not found or found.state != State.RUNNING:
                return found

    async def _write(self, work: Work[T]) -> T:
        """Take turns, so that a press waits for one batch however many servers are importing."""
        async with self._turn:
            return await self._database.write(work)
