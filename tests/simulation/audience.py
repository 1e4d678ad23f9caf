"""Stands where Discord would: keeps each table's pictures, and sometimes cannot show them."""

import asyncio
from collections import defaultdict, deque
from functools import partial

from tests.simulation.failure import require
from tests.unwatched import NoDiscord

_TOKEN_MS = 900_000


class Screens:
    """What outlasts a restart, by each table's address."""

    def __init__(self):
        self.pictures = defaultdict(partial(deque, maxlen=4))
        self.hidden = set()
        self.deleted = set()


class Audience(NoDiscord):
    def __init__(self, world, connection):
        self._world, self._screens, self._connection = world, world.screens, connection
        self._tokens = {}  # when each table's lapses. A restart loses them

    async def answer(self, live):
        self._tokens[live.address] = self._world.now() + _TOKEN_MS
        await self.show(live)

    async def show(self, live):
        if self._connection.killed:
            return False
        self._check(live)
        casino, version = self._world.casino, live.state.version
        has_token = self._tokens.get(live.address, 0) > self._world.now()
        if live.place.is_personal and not has_token:
            return await self._play_on_unseen(casino, live)
        seen = await self._post(casino, live)
        if table := self._world.books.tables.get(live.address[1:]):
            table.unseen = (None, 0) if seen else (version, self._world.now())
            if seen:
                table.seen = version, self._world.now()
        await (casino.visibility.shown(live, version) if seen else casino.visibility.failed(live))
        return seen

    async def _play_on_unseen(self, casino, live):
        """As the presenter does: a hand may time out unseen, but a countdown to a deal pauses."""
        self._world.counts["personal table out of reach"] += 1
        if live.state.bets and not live.state.live:
            await casino.visibility.failed(live)
            return False
        if table := self._world.books.tables.get(live.address[1:]):
            table.unseen = None, 0
        casino.visibility.out_of_reach(live)
        return True

    async def _post(self, casino, live):
        world, screens, state = self._world, self._screens, live.state
        await asyncio.sleep(world.random.choice((0, 0.02, 0.2, 2)))
        if live.address in screens.hidden:
            world.counts["table not shown"] += 1
            return False
        if state.version:
            screens.pictures[live.address].append(state)
        if live.address in screens.deleted:
            world.counts["repost"] += 1
            screens.deleted.discard(live.address)
            casino.visibility.message_was_lost(live)
        return True

    def _check(self, live):
        table = self._world.books.tables.get(live.address[1:])
        saved = table.version if table else 0
        require(live.state.version <= saved, "what is shown is saved", live.address)
        unnamed = live.state.players - live.players.keys()
        require(not unnamed, "a table knows its players", live.address, unnamed)
