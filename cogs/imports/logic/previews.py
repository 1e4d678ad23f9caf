"""Reading an upload, and keeping it while its manager chooses how it is to be read.

The file and its balances are kept in the database. So a preview outlasts a restart, and an erasure
reaches them from any process.
"""

import asyncio
import json
import zlib
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import count

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.casino.workers import Worker
from bot.engine import Refusal
from bot.store import Fault, Transaction, servers
from bot.store.database import Work
from bot.words import msg
from cogs.imports.logic.importing import Imports, still_offered
from cogs.imports.logic.reading.balances import Choices, Reading, read_balances, unpack
from cogs.imports.logic.steps import GRACE_MS
from cogs.imports.queries import imports
from cogs.imports.queries.imports import Import, State

_MOST_PREVIEWS = 3  # in one server
_PART_BYTES = 2**18


class Previews:
    """A preview's import has the id of the interaction that showed it.

    So Import sets the balances that were on screen with it, whatever was chosen since.
    """

    def __init__(self, casino: Casino, importing: Imports) -> None:
        self._database = casino.database
        # Its own, as the coach's gives way to every other program, and may have a queue.
        self.worker = Worker(casino.clock, most_waiting=10, niceness=0, seconds=30)
        self._clock = casino.clock
        self._stored_work = casino.stored_work
        self._write = importing.write

    async def open(self, request: Request, data: bytes, until: int) -> Reading:
        """Read a file by the best guess, and keep it until the time `until`."""
        data = await asyncio.to_thread(zlib.compress, data, 1)
        reading = await self._read(data, request.guild, Choices())
        parts = [
            partial(_add_part, upload=request.interaction, part=part, data=data)
            for part in range(-(-len(data) // _PART_BYTES))
        ]
        await self._offer(request, reading, Choices(), until, None, [*parts])
        return reading

    async def choose(
        self, request: Request, import_id: int, change: Callable[[Choices], Choices]
    ) -> Reading:
        """Read a preview's file again with one more choice, and close that preview."""
        old = await self._database.read_latest(partial(_with_file, import_id=import_id))
        choices, data = change(Choices(**json.loads(old.choices))), bytearray()
        for part in count():
            read = partial(_read_part, import_id=import_id, part=part)
            if not (more := await self._write(read)):
                break
            data += more
        reading = await self._read(data, request.guild, choices)
        await self._offer(request, reading, choices, old.until, import_id, [])
        return reading

    async def cancel(self, guild: int, import_id: int) -> None:
        now = self._clock.now()

        async def work(tx: Transaction) -> None:
            found = await imports.find(tx, import_id)
            if found and found.state != State.DROPPED:
                await _close(tx, still_offered(found), now)

        await self._write(work)
        self._stored_work.look(guild)

    async def _read(self, data: bytes | bytearray, guild: int, choices: Choices) -> Reading:
        try:
            return await self.worker.run(read_balances, data, guild, choices)
        except Fault as fault:
            raise Fault(
                msg(
                    "I could not finish reading that file, so nothing was imported. Upload it "
                    "again, or split it up if that happens twice."
                ),
                fault.cause,
            ) from None

    async def _offer(
        self,
        request: Request,
        reading: Reading,
        choices: Choices,
        until: int,
        replaces: int | None,
        parts: list[Work[None]],
    ) -> None:
        import_id, guild, now = request.interaction, request.guild, self._clock.now()

        async def create(tx: Transaction) -> None:
            upload = import_id
            if replaces:
                old = await _with_file(tx, replaces)
                upload = old.upload
                await imports.change(tx, old.id, upload=0)  # the file passes to the new preview
                await _close(tx, old, now)
            here = [i for i in await imports.of_server(tx, guild) if i.state == State.OFFERED]
            for oldest in here[_MOST_PREVIEWS - 1 :]:
                await _close(tx, oldest, now)
            new = Import(
                import_id,
                guild,
                State.OFFERED.value,
                (await servers.load(tx, guild)).season,
                until,
                reading.members,
                str(reading.total),
                upload,
                json.dumps(asdict(choices)),
                int(reading.counts_stakes),
            )
            await imports.create(tx, new)
            await imports.look_at(tx, new, until + GRACE_MS)

        try:
            await self._write(create)
            for part in parts:
                await self._write(part)
            for batch in reading.batches:
                await self._write(partial(_add_rows, import_id=import_id, batch=batch))
        except Refusal:
            await self.cancel(guild, import_id)
            raise
        finally:
            self._stored_work.look(guild)


async def _with_file(tx: Transaction, import_id: int) -> Import:
    """Return an open preview. Each write asks, so that none adds to what has just been erased."""
    found = still_offered(await imports.find(tx, import_id))
    if not found.upload:
        raise Refusal(
            msg("A member has erased their data, so I deleted that file. Upload it again.")
        )
    return found


async def _add_part(tx: Transaction, upload: int, part: int, data: bytes) -> None:
    await _with_file(tx, upload)
    await imports.add_part(tx, upload, part, data[part * _PART_BYTES : (part + 1) * _PART_BYTES])


async def _read_part(tx: Transaction, import_id: int, part: int) -> bytes:
    return await imports.read_part(tx, (await _with_file(tx, import_id)).upload, part)


async def _add_rows(tx: Transaction, import_id: int, batch: bytes) -> None:
    await _with_file(tx, import_id)
    await imports.add_rows(tx, import_id, unpack(batch))


async def _close(tx: Transaction, preview: Import, now: int) -> None:
    await imports.change(tx, preview.id, state=State.DROPPED.value)
    await imports.look_at(tx, preview, now)
