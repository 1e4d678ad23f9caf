"""Tables' timers: acting when time is up, and setting them again after a start or a fault."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot.casino.clock import Clock
from bot.casino.scheduler import DATABASE_RETRY_SECONDS, Key, Scheduler
from bot.casino.shards import Shards
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.table_runner import TableRunner
from bot.casino.tables.visibility import Visibility
from bot.engine import Stale, commands
from bot.store import Address, Database, table_messages, tables
from bot.store.event_log import Damaged

log = logging.getLogger(__name__)


class Deadlines:
    def __init__(
        self,
        database: Database,
        runner: TableRunner,
        visibility: Visibility,
        scheduler: Scheduler,
        clock: Clock,
        shards: Shards,
    ) -> None:
        self._database = database
        self._tables = runner
        self._visibility = visibility
        self._scheduler = scheduler
        self._clock = clock
        self._shards = shards
        runner.stepped.listen(lambda live, _: self._set_timer(live))
        runner.lost_timer.listen(self._pick_up_later)

    def stop_all(self) -> None:
        """Have every table read again before its next step. Its clock waits for `recover`."""
        for here in self._tables.memory.places.values():
            here.is_complete = False
        for live in self._tables.memory:
            live.loaded = False
            self._scheduler.cancel(timer_of(live.address))

    async def recover(self) -> None:
        """Give every unfinished round a full new timer and show it, a few each second.

        Then show the finished tables whose last picture may never have arrived.
        """
        found = await self._database.read(tables.unfinished)
        found += await self._database.read(table_messages.idle_and_unshown)
        if waiting := [at for at in dict.fromkeys(found) if await self.is_ours(at)]:
            log.info("Picking up %d tables", len(waiting))
        for address in waiting:
            self.pick_up(address)

    def pick_up(self, address: Address) -> None:
        """Have a table that the last run left unfinished loaded and shown, when its turn comes."""
        self._scheduler.in_turn(
            ("Picking up", address), partial(self._attend, self._pick_up, address)
        )

    def _set_timer(self, live: LiveTable) -> None:
        if (deadline := live.state.deadline) is None:
            self._scheduler.cancel(timer_of(live.address))
        else:
            seconds = max(deadline - self._clock.now() + 1, 1) / 1000
            expire = partial(self._attend, self._expire, live.address)
            self._scheduler.after(seconds, timer_of(live.address), expire)

    def _pick_up_later(self, live: LiveTable) -> None:
        pick_up = partial(self._attend, self._pick_up, live.address)
        self._scheduler.after(DATABASE_RETRY_SECONDS, timer_of(live.address), pick_up)

    async def _attend(self, act: Callable[[LiveTable], Awaitable[None]], address: Address) -> None:
        """Leave a table with a timer whatever goes wrong, or its stakes would stay in escrow."""
        live = self._tables.memory.at(address.place).table(address.number)
        try:
            await act(live)
        except (Damaged, Stale):
            pass  # it is stopped, or was loaded again and has a new timer
        except Exception:
            self._tables.distrust(live)
            raise

    async def is_ours(self, address: Address) -> bool:
        """Say whether this process runs a table's timer.

        Discord does not say which shard hears a server that lacks the bot. So a personal table
        belongs to whichever process took its last step, and a press hands it over.
        """
        if not address.place.is_personal or self._shards.share == 1:
            return self._shards.serves(address.guild)
        shard = await self._database.read(tables.last_shard, address)
        return shard % self._shards.total in self._shards.ids

    async def _pick_up(self, live: LiveTable) -> None:
        if not await self.is_ours(live.address):
            async with live.lock:
                live.loaded = False  # our copy will go out of date
            return
        await self._tables.get(*live.address)
        if live.owed_time:
            await self._tables.apply(live, commands.Resume())
        live.may_have_strays = True
        self._tables.redraw(live)

    async def _expire(self, live: LiveTable) -> None:
        state = live.state
        # Nobody times out on a table that they could not see, or whose buttons were dead.
        is_out = (
            state.live and not state.paused_until and (state.deadline or 0) <= self._clock.now()
        )
        if is_out and not await self._visibility.can_press(live):
            if live.state is state:  # the pause was not saved, so no step has set a timer
                self._tables.distrust(live)
            return
        # Any step that changed the deadline meanwhile has also set a new timer.
        if await self._tables.apply(
            live, commands.Expire(), only_if=lambda new: new.deadline == state.deadline
        ):
            self._tables.redraw(live)
        elif live.state.deadline == state.deadline:
            self._set_timer(live)


def timer_of(address: Address) -> Key:
    return "The timer of", address
