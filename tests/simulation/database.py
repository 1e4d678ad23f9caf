"""The real database, behind a connection that is slow and fails when the seed says so."""

import asyncio
import threading

from bot.signals import Signal
from bot.store import meta
from bot.store.database import Unavailable, unchanged
from tests.new_casino import open_casino


class RealDatabase:
    """Runs on a loop of its own while the simulation stands still, so its pace decides nothing."""

    def __init__(self, url):
        self._url = url
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self._database = self._wait(open_casino(self._url))
        self.write(lambda tx: meta.put(tx, "erasure_key", "00" * 32))
        return self

    def __exit__(self, *_):
        self._wait(self._database.close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def write(self, *work, **named):
        return self._wait(self._database.write(*work, **named))

    def read(self, *work, **named):
        return self._wait(self._database.read(*work, **named))

    def _wait(self, job):
        return asyncio.run_coroutine_threadsafe(job, self._loop).result()


class Connection:
    """One process's view. Like the real ones, it serves its writes in order, and so its reads."""

    MAY_SLEEP = False

    def __init__(self, world):
        self._world = world
        self._writer, self._reader = asyncio.Lock(), asyncio.Lock()
        self.reconnected = Signal()
        self.killed = False
        self.dropped = False

    async def write(self, work, *args, **named):
        world = self._world
        async with self._writer:
            await self._travel()
            fails = self._fails()
            if self.dropped and not fails:
                self.dropped = False
                world.trouble("reconnection")
                self.reconnected.send()
            loses_answer = not fails and world.random.random() < world.failure_rate / 2
            try:
                result = self._commit(lambda tx: work(tx, *args, **named), fails, loses_answer)
            finally:
                await self._travel()
            if loses_answer:
                self.dropped = True
                world.trouble("lost answer")
                raise Unavailable("That may or may not have counted.", "simulated")
            return result

    read_latest = write

    async def read(self, *work, **named):
        async with self._reader:
            await self._travel()
            if self._fails():
                self._world.trouble("failed read")
                raise unchanged("cannot be reached", "simulated")
            result = self._world.real.read(*work, **named)
            await self._travel()
            return result

    async def scrub(self):
        await self._travel()

    async def close(self):
        self.killed = True

    def _commit(self, work, fails, loses_answer):
        world, changes = self._world, None

        async def watched(tx):
            nonlocal changes
            result = await work(tx)
            changes = await world.books.look(tx)
            if fails:
                raise unchanged("has run out of disk space", "simulated")
            return result

        try:
            result = world.real.write(watched)
        except Unavailable:
            world.trouble("failed commit")
            raise
        else:
            world.guard(world.books.follow, changes)
            return result
        finally:
            if changes and (fails or loses_answer):
                world.books.owe_time(changes.steps)

    def _fails(self):
        world = self._world
        return world.now() < world.outage_until or world.random.random() < world.failure_rate

    async def _travel(self):
        if not self.killed:
            await asyncio.sleep(self._world.latency())
        if self.killed:
            raise asyncio.CancelledError
