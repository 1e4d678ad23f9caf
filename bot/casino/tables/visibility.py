"""Pausing a table that its players cannot see, and resuming it once they can."""

import asyncio
from contextlib import suppress
from functools import partial

from bot.casino.clock import Clock
from bot.casino.outside import Outside
from bot.casino.scheduler import Key, Scheduler
from bot.casino.shards import Shards
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.table_runner import TableRunner
from bot.engine import Refusal, commands
from bot.store import Address, Database, Fault, Unavailable, table_messages

_BRIEF_OUTAGE_SECONDS = 3  # an ordinary reconnection, after which Discord replays the presses
_SAVE_SECONDS = 15


class Visibility:
    def __init__(
        self,
        database: Database,
        tables: TableRunner,
        scheduler: Scheduler,
        clock: Clock,
        shards: Shards,
        outside: Outside,
    ) -> None:
        self._database = database
        self._tables = tables
        self._scheduler = scheduler
        self._clock = clock
        self._shards = shards
        self._outside = outside
        self._offline: dict[int, int] = {}  # since when each shard has been down
        # Finished tables that a start need not redraw, with their versions. They are saved many to
        # a commit, since one that is lost costs only a needless redraw.
        self._unsaved: dict[Address, int] = {}
        tables.changed.listen(lambda live: clock.start(self.can_see(live)))
        tables.outdated.listen(self._refresh)

    async def can_press(self, live: LiveTable) -> bool:
        """Like `can_see`, but first make sure that presses would arrive. Ask before a timeout.

        While the bot is behind with its presses this waits, so nobody times out for that.
        """
        shard = self._shards.hearing(live.place)
        while shard not in self._offline and await self._outside.is_alive(shard):
            if not self._outside.is_behind():
                return await self.can_see(live)
            await asyncio.sleep(1)
        await self.failed(live)
        return False

    async def can_see(self, live: LiveTable) -> bool:
        """Show a table's newest state, and say whether its players can now see it."""
        if not live.state.version:
            return True
        if self._shards.hearing(live.place) in self._offline:
            await self.failed(live)
            return False
        return await self._outside.show(live)

    async def show_again(self, live: LiveTable) -> None:
        """Show a table, unless it has left memory: a newer copy may be on screen by now."""
        if live in self._tables.memory:
            await self.can_see(live)

    async def shown(self, live: LiveTable, version: int) -> None:
        """Note that a table is on screen. If it was paused, play resumes."""
        self._scheduler.cancel(_showing(live))
        if not live.state.deadline:  # a start redraws the others in any case
            self._spare_redraw(live.address, version)
        if live.state.paused_until:
            with suppress(Refusal, Fault):  # after a fault, it is picked up again
                await self._tables.apply(live, commands.Resume())
                self._tables.redraw(live)

    def message_was_lost(self, live: LiveTable) -> None:
        """Give full time to players whose table had to be posted anew, but only once a round."""
        if (live.state.live or live.game_waits) and live.rescued_round != live.state.seal.round:
            live.owed_time, live.rescued_round = True, live.state.seal.round

    async def will_repost(self, live: LiveTable) -> None:
        """Mark a table that is about to be posted again, so a start looks for both messages."""
        if not live.state.deadline:  # a start looks at the others in any case
            self._unsaved.pop(live.address, None)
            with suppress(Unavailable):
                await self._database.write(table_messages.mark_unshown, live.address)

    def out_of_reach(self, live: LiveTable) -> None:
        """Note that only a press can show a table. Its clocks run on, and no start redraws it."""
        if not live.state.deadline:
            self._spare_redraw(live.address, live.state.version)

    async def failed(self, live: LiveTable, no_access: bool = False) -> None:
        """Note that a table could not be shown. It pauses, and is tried again ever more slowly."""
        if no_access:  # or every start would try the closed channel again
            self._spare_redraw(live.address, live.state.version)
        if not live.state.deadline:  # there is nothing to pause, but its game may have a clock
            live.owed_time = True
        self._scheduler.retry(_showing(live), partial(self.show_again, live), slowly=no_access)
        with suppress(Refusal, Fault):  # after a fault, it is picked up again
            await self._tables.apply(live, commands.Pause())

    def set_online(self, shard: int, online: bool) -> None:
        """While a shard is down its presses cannot arrive, so its tables count as unseen."""
        now = self._clock.elapsed()
        if not online:
            self._offline.setdefault(shard, now)
        elif (since := self._offline.pop(shard, None)) is not None:
            for live in self._tables.memory:
                if self._shards.hearing(live.place) != shard:
                    continue
                if live.state.paused_until:
                    self._scheduler.in_turn(_showing(live), partial(self.show_again, live))
                elif now - since > _BRIEF_OUTAGE_SECONDS * 1000:
                    live.owed_time = True

    async def save(self) -> None:
        versions, self._unsaved = self._unsaved, {}
        if versions:
            with suppress(Unavailable):
                await self._database.write(table_messages.mark_shown, versions)

    def _spare_redraw(self, address: Address, version: int) -> None:
        if not self._unsaved:
            self._scheduler.within(_SAVE_SECONDS, ("Saving which tables were shown",), self.save)
        self._unsaved[address] = version

    def _refresh(self, live: LiveTable) -> None:
        """Redraw a table that has a recent message. An old one waits until it is next pressed."""

        async def load_and_show() -> None:
            with suppress(Refusal, Fault):
                if live in self._tables.memory:
                    await self.can_see(await self._tables.get(*live.address))

        if self._outside.has_drawn(live):
            self._scheduler.in_turn(("Redrawing", live.address), load_and_show)


def _showing(live: LiveTable) -> Key:
    return "Showing", live.address
