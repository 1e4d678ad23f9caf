"""Pausing a table that its players cannot see, and resuming it once they can."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.casino.clock import Clock
from bot.casino.shards import Shards
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.shown_notes import ShownNotes
from bot.casino.tables.table_runner import TableRunner
from bot.engine import commands
from bot.engine.refusal import Refusal
from bot.store.faults import Fault

# Puts a table's newest state on screen, calls `shown` or `failed`, and says whether it worked.
Show = Callable[[LiveTable], Awaitable[bool]]

_RETRY_SECONDS = (2, 10, 60, 240, 480)
_RETRIES_WITHOUT_ACCESS = 2  # the last, slowest ones: refused requests count towards an IP ban
_BRIEF_OUTAGE_SECONDS = 3  # an ordinary reconnection, after which Discord replays the presses
_REDRAWS_PER_SECOND = 20  # of Discord's 50 requests


class Visibility:
    def __init__(
        self, tables: TableRunner, clock: Clock, shards: Shards, show: Show, notes: ShownNotes
    ) -> None:
        self._notes = notes
        self._tables = tables
        self._clock = clock
        self._shards = shards
        self._show = show
        self._offline: dict[int, int] = {}  # since when each shard has been down
        # Says whether a shard that seems connected really is. Only a real gateway needs one.
        self.check_shard: Callable[[int], Awaitable[bool]] | None = None

    async def can_press(self, live: LiveTable) -> bool:
        """Like `can_see`, but first make sure that presses would arrive. Ask before a timeout."""
        shard = self._shards.hearing(live.address.guild)
        if self.check_shard and shard not in self._offline and not await self.check_shard(shard):
            await self.failed(live)
            return False
        return await self.can_see(live)

    async def can_see(self, live: LiveTable) -> bool:
        """Show a table's newest state, and say whether its players can now see it."""
        if not live.state.version:
            return True
        if self._shards.hearing(live.address.guild) in self._offline:
            await self.failed(live)
            return False
        return await self._show(live)

    async def shown(self, live: LiveTable) -> None:
        """Note that a table is on screen. If it was paused, play resumes."""
        live.failed_shows = 0
        if not live.state.deadline:  # a start redraws the others in any case
            self._notes.add(live.address, live.shown_version)
        if live.next_show:
            live.next_show.cancel()
            live.next_show = None
        if live.state.paused_until:
            with suppress(Refusal, Fault):  # after a fault, it is picked up again
                await self._tables.apply(live, commands.Resume())
                self._tables.redraw(live)

    async def will_repost(self, live: LiveTable) -> None:
        """Mark a table that is about to be posted again, so a start looks for both messages."""
        if live.message and not live.state.deadline:  # a start looks at the others in any case
            await self._notes.withdraw(live.address)

    def out_of_reach(self, live: LiveTable) -> None:
        """Note that only a press can show a table. Its clocks run on, and no start redraws it."""
        if not live.state.deadline:
            self._notes.add(live.address, live.state.version)

    async def failed(self, live: LiveTable, no_access: bool = False) -> None:
        """Note that a table could not be shown. It pauses, and is tried again ever more slowly."""
        if no_access:
            # Counted as shown, or every start would try the closed channel again.
            self._notes.add(live.address, live.state.version)
            slowest = len(_RETRY_SECONDS) - _RETRIES_WITHOUT_ACCESS
            live.failed_shows = max(live.failed_shows, slowest)
        if live.next_show:
            live.next_show.cancel()
        if live.failed_shows < len(_RETRY_SECONDS):
            seconds = _RETRY_SECONDS[live.failed_shows]
            live.next_show = self._clock.later(seconds, partial(self.retry, live))
        live.failed_shows += 1
        with suppress(Refusal, Fault):  # after a fault, it is picked up again
            await self._tables.apply(live, commands.Pause())

    async def retry(self, live: LiveTable) -> None:
        """Show a table again, unless it has left memory: a newer copy may be on screen by now."""
        if self._tables.is_current(live):
            await self.can_see(live)

    def set_online(self, shard: int, online: bool) -> None:
        """While a shard is down its presses cannot arrive, so its tables count as unseen."""
        now = self._clock.elapsed()
        if not online:
            self._offline.setdefault(shard, now)
        elif (since := self._offline.pop(shard, None)) is not None:
            rooms = [
                r for r in self._tables.rooms.values() if self._shards.hearing(r.guild) == shard
            ]
            paused = 0
            for live in [live for room in rooms for live in room.tables.values()]:
                if live.state.paused_until:
                    self._clock.later(paused / _REDRAWS_PER_SECOND, partial(self.retry, live))
                    paused += 1
                elif live.state.deadline and now - since > _BRIEF_OUTAGE_SECONDS * 1000:
                    live.owed_time = True
