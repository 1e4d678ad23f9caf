"""Tables' timers: acting when time is up, and setting them again after a start or a fault."""

import logging
from functools import partial

from bot.casino.clock import Clock
from bot.casino.shards import Shards
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.table_runner import TableRunner
from bot.casino.tables.visibility import Visibility
from bot.engine import commands
from bot.engine.commands import Command
from bot.engine.refusal import Stale
from bot.store import tables, unshown
from bot.store.backups import restores
from bot.store.database import Database, Unavailable
from bot.store.event_log import Damaged
from bot.store.faults import FaultLog
from bot.store.places import PERSONAL, Address

log = logging.getLogger(__name__)

_RETRY_SECONDS = 10
# How fast tables are picked up after a start. An abandoned one costs four requests, two now and two
# when it times out, and Discord allows all shards together 50 a second.
_SWEEP_PER_SECOND = 12


class Deadlines:
    def __init__(
        self,
        database: Database,
        runner: TableRunner,
        visibility: Visibility,
        clock: Clock,
        shards: Shards,
    ) -> None:
        self._database = database
        self._tables = runner
        self._visibility = visibility
        self._clock = clock
        self._shards = shards
        self._faults = FaultLog()

    def set_timer(self, live: LiveTable) -> None:
        if live.timer:
            live.timer.cancel()
        live.timer = None
        if (deadline := live.state.deadline) is not None:
            seconds = (deadline - self._clock.now() + 1) / 1000
            live.timer = self._clock.later(max(seconds, 0), partial(self._expire, live))

    def pick_up_later(self, live: LiveTable) -> None:
        if live.timer:
            live.timer.cancel()
        live.timer = self._clock.later(_RETRY_SECONDS, partial(self._pick_up, live.address))

    async def recover(self) -> None:
        """Give every unfinished round a full new timer and show it, a few each second.

        Then show the finished tables whose last picture may never have arrived.
        """
        try:
            found = await self._database.read(tables.unfinished)
            found += await self._database.write(restores.take_refunded)  # to show the refunds
            found += await self._database.read(unshown.idle_tables)
            waiting = [at for at in reversed(dict.fromkeys(found)) if await self._is_ours(at)]
        except Unavailable:
            self._clock.later(_RETRY_SECONDS, self.recover)
            return
        if waiting:
            log.info("Picking up %d tables", len(waiting))
            await self._sweep(waiting)

    async def _is_ours(self, address: Address) -> bool:
        """Say whether this process runs a table's timer.

        Discord does not say which shard hears a server that lacks the bot. So a personal table
        belongs to whichever process took its last step, and a press hands it over.
        """
        if address.guild != PERSONAL or self._shards.share == 1:
            return self._shards.serves(address.guild)
        shard = await self._database.read(lambda tx: tables.last_shard(tx, address))
        return shard % self._shards.total in self._shards.ids

    async def _sweep(self, waiting: list[Address]) -> None:
        for _ in range(min(len(waiting), _SWEEP_PER_SECOND)):
            self._clock.start(self._pick_up(waiting.pop()))
        if waiting:
            self._clock.later(1 / self._shards.share, partial(self._sweep, waiting))

    async def _pick_up(self, address: Address) -> None:
        live = self._tables.room(address.guild, address.channel).table(address.number)
        try:
            if address.guild == PERSONAL and not await self._is_ours(address):
                async with live.lock:
                    live.loaded = False  # our copy will go out of date
                return
            await self._tables.get(*address)
            if live.owed_time:
                await self._tables.apply(live, commands.Resume())
        except Exception as error:
            self._try_again(live, error)
        else:
            live.may_have_strays = True
            self._tables.redraw(live)

    async def _expire(self, live: LiveTable) -> None:
        try:
            await self._act_on_deadline(live)
        except Exception as error:
            self._try_again(live, error)
        else:
            self._faults.worked(_timer_of(live))

    async def _act_on_deadline(self, live: LiveTable) -> None:
        self._tables.room(live.address.guild, live.address.channel)  # keeps it in memory
        state, message = live.state, live.message
        command: Command = commands.Expire()
        # Nobody times out on a table that they could not see, or whose buttons were dead.
        if state.live and not state.paused_until and (state.deadline or 0) <= self._clock.now():
            if not await self._visibility.can_press(live):
                if live.state is state:  # the pause was not saved, so no step has set a timer
                    self._tables.doubt(live)
                return
            # Its message was gone and has been posted anew. That earns full timers, once a round.
            if live.message != message and live.rescued_round != state.live.number:
                command, live.rescued_round = commands.Resume(), state.live.number
        # Any step that changed the deadline meanwhile has also set a new timer.
        if await self._tables.apply_if(live, lambda new: new.deadline == state.deadline, command):
            self._tables.redraw(live)
        elif live.state.deadline == state.deadline:
            self.set_timer(live)

    def _try_again(self, live: LiveTable, error: Exception) -> None:
        """Leave a table with a timer whatever went wrong, or its stakes would stay in escrow."""
        if isinstance(error, Damaged | Stale):
            return  # it is damaged, or was loaded again and has a new timer
        if not isinstance(error, Unavailable):  # which the database has logged
            self._faults.failed(_timer_of(live), error, with_trace=True)
        self._tables.doubt(live)


def _timer_of(live: LiveTable) -> str:
    return f"The timer of table {live.address.number} in channel {live.address.channel}"
