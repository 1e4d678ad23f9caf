"""Running tables: loading them, taking each step durably, and acting on their deadlines."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.casino.barred import load, turn_away
from bot.casino.clock import Clock, Timer
from bot.casino.live_table import Audience, ChannelTables, LiveTable
from bot.casino.servers import Servers
from bot.engine import commands
from bot.engine.commands import Command
from bot.engine.decide import Decision, decide
from bot.engine.fairness import Chance
from bot.engine.refusal import Refusal, Stale
from bot.store import interactions, tables
from bot.store.commits import Committer, Step
from bot.store.database import Database, Unavailable
from bot.store.event_log import Damaged, step_row
from bot.store.movements import movements_of
from bot.store.tables import Address, Player

log = logging.getLogger(__name__)

_IDLE_SECONDS = 300
_RETRY_SECONDS = 10
# After a start. An abandoned table costs three requests, one now and two when it times out, and
# all shards together have 50 a second.
_SWEEP_PER_SECOND = 12
_WHILE_PAUSED = commands.Expire | commands.Pause | commands.Leave | commands.Close


class TableRunner:
    audience: Audience

    def __init__(self, database: Database, servers: Servers, clock: Clock, chance: Chance) -> None:
        self._database = database
        self._servers = servers
        self._clock = clock
        self._chance = chance
        self._committer = Committer(database, clock.now)
        self._tidying: Timer | None = None
        self._reported: set[Address] = set()
        self.rooms: dict[int, ChannelTables] = {}
        self.steps = 0
        self.on_step: Callable[[], None] = lambda: None

    def room(self, guild: int, channel: int) -> ChannelTables:
        room = self.rooms.get(channel)
        if room is None:
            room = self.rooms[channel] = ChannelTables(guild, channel)
            self._tidying = self._tidying or self._clock.later(_IDLE_SECONDS, self._tidy)
        elif room.guild != guild:
            raise Refusal("That table belongs to another server.")
        room.used = self._clock.now()
        return room

    async def get(self, guild: int, channel: int, number: int) -> LiveTable:
        live = self.room(guild, channel).table(number)
        if not live.loaded:
            async with live.lock:
                await self._load(live)
        return live

    async def working(self, room: ChannelTables) -> list[LiveTable]:
        """Return a channel's tables in order, without any that are damaged."""
        if not room.listed:
            for number in await self._database.write(lambda tx: tables.numbers(tx, room.channel)):
                room.table(number)
            room.listed = True
        for number in sorted(room.tables):
            with suppress(Damaged):
                await self.get(room.guild, room.channel, number)
        return [live for _, live in sorted(room.tables.items()) if live.loaded]

    def in_memory(self, guild: int) -> list[LiveTable]:
        rooms = [room for room in self.rooms.values() if room.guild == guild]
        return [live for room in rooms for live in room.tables.values()]

    async def in_use(self, guild: int) -> list[LiveTable]:
        """Return every table of a server that may have a seat taken, or a bet on its way."""
        for address in await self._database.read(lambda tx: tables.unfinished(tx, guild)):
            with suppress(Damaged):
                await self.get(*address)
        return self.in_memory(guild)

    async def apply(
        self,
        live: LiveTable,
        command: Command,
        interaction: int | None = None,
        newcomer: tuple[int, Player] | None = None,
    ) -> bool:
        """Judge a command, commit it, and only then advance the table. Say if anything changed."""
        async with live.lock:
            if not live.loaded:
                await self._load(live)
            decision = self._decide(live, command)
            if decision.events:
                await self._commit(live, decision, interaction, newcomer)
        return bool(decision.events)

    async def free_seat(self, live: LiveTable, player: int) -> None:
        """Give up a seat unless chips are on it, which a bet ahead in the queue may see to."""
        async with live.lock:
            await self._load(live)
            if player not in live.state.stakes:
                await self._commit(live, self._decide(live, commands.Leave(player)))

    async def save_messages(self, live: LiveTable) -> None:
        """Remember where a table is shown. If that fails, its next press says where."""
        shown = live.address, live.shown_round, live.message, live.ping
        with suppress(Unavailable):
            await self._database.write(lambda tx: tables.save_messages(tx, *shown))

    async def recover(self, is_ours: Callable[[int], bool], share: float) -> None:
        """Give every unfinished round a full new timer and show it, a few each second.

        `share` is this process's part of the shards, and so of Discord's rate limit.
        """
        try:
            found = await self._database.read(tables.unfinished)
        except Unavailable:
            self._clock.later(_RETRY_SECONDS, partial(self.recover, is_ours, share))
            return
        waiting = [address for address in reversed(found) if is_ours(address.guild)]
        if waiting:
            log.info("Picking up %d unfinished tables", len(waiting))
            await self._sweep(waiting, 1 / share)

    def doubt_all(self) -> None:
        """Reload every table before its next step, as another process may have had them.

        Their clocks stop until `recover` reaches them.
        """
        for room in self.rooms.values():
            room.listed = False
            for live in room.tables.values():
                live.loaded = False
                if live.timer:
                    live.timer.cancel()

    def _decide(self, live: LiveTable, command: Command) -> Decision:
        """Decide a command, first starting the clocks again if the table is owed that."""
        state, now = live.state, self._clock.now()
        wakes = state.paused_until and not isinstance(command, _WHILE_PAUSED)
        if not (live.owed_time or wakes) or isinstance(command, commands.Resume):
            return decide(state, command, now, self._chance)
        resumed = decide(state, commands.Resume(), now, self._chance)
        events, after = decide(resumed.table, command, now, self._chance)
        return Decision(resumed.events + events, after)

    async def _commit(
        self,
        live: LiveTable,
        decision: Decision,
        interaction: int | None = None,
        newcomer: tuple[int, Player] | None = None,
    ) -> None:
        before, (events, after) = live.state, decision
        row, moved = step_row(after, events), movements_of(before, events)
        step = Step(
            live.address.guild,
            before,
            after,
            row,
            moved,
            interaction,
            live.shown_round,
            live.settings,
        )
        try:
            players = await self._committer.save(step)
        except BaseException as error:
            if isinstance(error, Unavailable) or not isinstance(error, Refusal):
                self._doubt(live)
            raise
        live.state, live.owed_time = after, False
        if newcomer:
            live.players[newcomer[0]] = newcomer[1]
        live.players |= players
        if len(live.players) > len(after.seats):
            named = after.players
            live.players = {n: player for n, player in live.players.items() if n in named}
        self._set_timer(live)
        self.steps += 1
        self.on_step()

    async def _sweep(self, waiting: list[Address], seconds: float) -> None:
        for _ in range(min(len(waiting), _SWEEP_PER_SECOND)):
            self._clock.start(self._pick_up(waiting.pop()))
        if waiting:
            self._clock.later(seconds, partial(self._sweep, waiting, seconds))

    async def _pick_up(self, address: Address) -> None:
        live = self.room(address.guild, address.channel).table(address.number)
        try:
            await self.get(*address)
            if live.owed_time:
                await self.apply(live, commands.Resume())
        except Unavailable:
            self._doubt(live)
        except Damaged:
            pass
        else:
            self.audience.redraw(live)

    async def _load(self, live: LiveTable) -> None:
        if live.loaded:
            return
        guild, channel, number = live.address
        # Someone may have held on to this table while it left memory. There must never be two.
        if self.room(guild, channel).tables.setdefault(number, live) is not live:
            raise Stale
        now = self._clock.now()
        try:
            stored, barred = await self._database.write(lambda tx: load(tx, live.address, now))
        except Damaged as damage:
            if live.address not in self._reported:
                self._reported.add(live.address)
                log.error("A log is damaged: %s. See `cutcard release --help`.", damage.cause)
            raise
        live.settings = (await self._servers.get(guild)).settings
        live.state, live.players = stored.state, stored.players
        live.shown_round = max(live.shown_round, stored.shown_round)
        live.message, live.ping = live.message or stored.message, live.ping or stored.ping
        live.loaded, live.owed_time = True, stored.state.deadline is not None
        if live.owed_time:
            self._pick_up_later(live)
        if barred:
            await self._commit(live, turn_away(live.state, barred, self._clock.now(), self._chance))
            self.audience.redraw(live)

    def _doubt(self, live: LiveTable) -> None:
        """Have a table reloaded and shown, soon or at its next press."""
        live.loaded = False
        self._pick_up_later(live)

    def _pick_up_later(self, live: LiveTable) -> None:
        if live.timer:
            live.timer.cancel()
        live.timer = self._clock.later(_RETRY_SECONDS, partial(self._pick_up, live.address))

    def _set_timer(self, live: LiveTable) -> None:
        if live.timer:
            live.timer.cancel()
        live.timer = None
        if (deadline := live.state.deadline) is not None:
            seconds = (deadline - self._clock.now() + 1) / 1000
            live.timer = self._clock.later(max(seconds, 0), partial(self._expire, live))

    async def _expire(self, live: LiveTable) -> None:
        self.room(live.address.guild, live.address.channel)
        state, message = live.state, live.message
        command: Command = commands.Expire()
        # Nobody times out on a table that they could not see.
        if state.live and not state.paused_until and (state.deadline or 0) <= self._clock.now():
            if not await self.audience.can_see(live):
                command = commands.Pause()
            elif live.message != message and live.rescued_round != state.live.number:
                command, live.rescued_round = commands.Resume(), state.live.number
        if live.state is not state and isinstance(command, commands.Pause):
            return  # someone has acted meanwhile, and so set a timer that will ask again
        try:
            async with live.lock:
                await self._load(live)
                if live.state.deadline != state.deadline:
                    return  # likewise, while we waited for the lock
                decision = self._decide(live, command)
                if not decision.events:
                    self._set_timer(live)
                    return
                await self._commit(live, decision)
            if not isinstance(command, commands.Pause):
                self.audience.redraw(live)
        except Unavailable:
            self._doubt(live)  # it may have failed to load, which leaves it no timer
        except (Damaged, Stale):
            pass

    async def _tidy(self) -> None:
        """Let idle channels leave memory, and old interactions the database."""
        now = self._clock.now()
        for channel, room in list(self.rooms.items()):
            if now - room.used < _IDLE_SECONDS * 1000 or room.lock.locked():
                continue
            held = room.tables.values()
            if not any(t.lock.locked() or (t.loaded and t.state.deadline) for t in held):
                del self.rooms[channel]
                for live in held:
                    live.loaded = False
        self._tidying = self._clock.later(_IDLE_SECONDS, self._tidy) if self.rooms else None
        with suppress(Unavailable):
            while await self._database.write(lambda tx: interactions.forget_old(tx, now)):
                pass
