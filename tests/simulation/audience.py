"""Stands where Discord would: keeps each table's pictures, and sometimes cannot show them."""

import asyncio
from collections import defaultdict, deque
from contextlib import suppress
from functools import partial

from bot.engine import commands
from bot.engine.refusal import Refusal
from tests.simulation.failure import require


class Screens:
    """What outlasts a restart, by each table's address."""

    def __init__(self):
        self.pictures = defaultdict(partial(deque, maxlen=4))
        self.hidden = set()
        self.deleted = set()
        self.messages = 0


class Audience:
    def __init__(self, world, casino, connection):
        self._world, self._screens = world, world.screens
        self._casino, self._connection = casino, connection

    def redraw(self, live):
        self._casino.clock.start(self.show(live))

    async def show(self, live):
        if self._connection.killed:
            return
        self._check(live)
        if not await self._post(live):
            await self._apply(live, commands.Pause())

    async def restore(self, address):
        """Show a table again after an outage."""
        with suppress(Refusal):
            live = await self._casino.tables.get(*address)
            if await self._post(live) and live.state.paused_until:
                await self._apply(live, commands.Resume())

    async def can_see(self, live):
        version = live.state.version
        seen = await self._post(live)
        table = self._world.books.tables[live.address[1:]]
        table.unseen = (None, 0) if seen else (version, self._world.now())
        self._world.counts["timer found table not on show"] += not seen
        return seen

    async def _post(self, live):
        world, screens, state = self._world, self._screens, live.state
        await asyncio.sleep(world.random.choice((0, 0.02, 0.2, 2)))
        if live.address in screens.hidden:
            world.counts["table not shown"] += 1
            return False
        if state.version:
            screens.pictures[live.address].append(state)
        live.shown_round = max(live.shown_round, state.next_seal.round)
        if not live.message or live.address in screens.deleted:
            world.counts["repost"] += live.address in screens.deleted
            screens.deleted.discard(live.address)
            live.message = screens.messages = screens.messages + 1
            await self._casino.tables.save_messages(live)
        return True

    async def _apply(self, live, command):
        with suppress(Refusal):
            await self._casino.tables.apply(live, command)

    def _check(self, live):
        table = self._world.books.tables.get(live.address[1:])
        saved = table.version if table else 0
        require(live.state.version <= saved, "what is shown is saved", live.address)
        unnamed = live.state.players - live.players.keys()
        require(not unnamed, "a table knows its players", live.address, unnamed)
