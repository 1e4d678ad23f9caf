"""Running tables: loading them, taking each step durably, and letting idle ones leave memory."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Protocol

from bot.casino.clock import Clock, Timer
from bot.casino.servers import Servers
from bot.casino.tables.barred import load
from bot.casino.tables.dropped_seeds import DroppedSeeds
from bot.casino.tables.live_table import ChannelTables, LiveTable
from bot.engine import commands
from bot.engine.commands import Command
from bot.engine.decide import Decision, decide, reseal, turn_away
from bot.engine.fairness import Chance
from bot.engine.refusal import Refusal, Stale
from bot.engine.rules import Rules
from bot.engine.table import Table
from bot.store import interactions, tables
from bot.store.account import Account
from bot.store.commits import Check, Committer, Step
from bot.store.database import Database, Unavailable
from bot.store.event_log import Damaged
from bot.store.faults import Fault, FaultLog
from bot.store.ledger.movements import movements_of
from bot.store.passed_over import passed_over
from bot.store.servers import Server
from bot.store.tables import Player
from bot.words import msg

_IDLE_SECONDS = 300
_WHILE_PAUSED = (
    commands.Expire | commands.Pause | commands.Leave | commands.Close | commands.CloseAfterRound
)
_REDRAWS_PER_SECOND = 10  # after a manager's change, of Discord's 50 requests


class Listener(Protocol):
    """What a TableRunner tells of its tables."""

    def took_step(self, live: LiveTable) -> None:
        """A step was committed, so the table's deadline may have changed."""

    def loaded(self, live: LiveTable) -> None:
        """The table was read from the database."""

    def balance_changed(self, player: int, balance: int) -> None:
        """A step moved chips of a wallet, which may have hands at other tables too."""

    def needs_pick_up(self, live: LiveTable) -> None:
        """The table has no running timer. It must soon be loaded, given one and shown."""

    def needs_redraw(self, live: LiveTable) -> None:
        """The table changed, and there is no press on it to answer with the new picture."""


class TableRunner:
    def __init__(
        self,
        database: Database,
        servers: Servers,
        clock: Clock,
        chance: Chance,
        listener: Listener,
        shard: int,
    ) -> None:
        self._shard = shard
        self._listener = listener
        self._database = database
        self._servers = servers
        self._clock = clock
        self._chance = chance
        self._committer = Committer(database, clock.now)
        self._tidying: Timer | None = None
        self._faults = FaultLog()
        # Made by this process, and yet to deal a round: one for each table played since the start.
        self._new_secrets: set[bytes] = set()
        self.rooms: dict[int, ChannelTables] = {}
        self.dropped_seeds = DroppedSeeds()
        self.steps = 0

    def room(self, guild: int, channel: int) -> ChannelTables:
        room = self.rooms.get(channel)
        if room is None:
            room = self.rooms[channel] = ChannelTables(guild, channel)
            self._tidying = self._tidying or self._clock.later(_IDLE_SECONDS, self._tidy)
        elif room.guild != guild:
            raise Refusal(msg("That table belongs to another server."))
        room.used = self._clock.elapsed()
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
            for number in await self._database.read_latest(
                lambda tx: tables.numbers(tx, room.channel)
            ):
                room.table(number)
            room.listed = True
        for number in sorted(room.tables):
            with suppress(Damaged):
                await self.get(room.guild, room.channel, number)
        return [live for _, live in sorted(room.tables.items()) if live.loaded]

    def in_memory(self, guild: int) -> list[LiveTable]:
        """Return a server's tables, but not a tournament's: no wallet has a stake at those."""
        rooms = [room for room in self.rooms.values() if room.guild == guild]
        return [t for room in rooms for t in room.tables.values() if t.place.is_ordinary]

    async def in_use(self, guild: int) -> list[LiveTable]:
        """Return every table of a server that may have a seat taken, or a bet on its way."""
        for address in await self._database.read(lambda tx: tables.unfinished(tx, guild)):
            with suppress(Damaged):
                await self.get(*address)
        return self.in_memory(guild)

    async def load_stakes(self, account: Account) -> None:
        """Bring the tables that hold a player's chips into memory."""
        for address in await self._database.read(lambda tx: tables.staked_at(tx, account)):
            with suppress(Damaged):
                await self.get(*address)

    async def apply(
        self, live: LiveTable, command: Command, interaction: int | None = None
    ) -> bool:
        """Judge a command, commit it, and only then advance the table. Say if anything changed."""
        async with live.lock:
            if not live.loaded:
                await self._load(live)
            decision = self._decide(live, command)
            if decision.events:
                await self._commit(live, decision, interaction)
        return bool(decision.events)

    async def seat(
        self,
        live: LiveTable,
        admit: Callable[[], Awaitable[tuple[Account, Command]]],
        interaction: int,
    ) -> None:
        """Apply the command of someone who may be new to a table, or to the casino.

        `admit` runs under the table's lock, so a seat that it finds free stays free.
        """
        async with live.lock:
            await self._load(live)
            account, command = await admit()
            newcomer = account.id, Player.of(account, self._clock.now())
            await self._commit(live, self._decide(live, command), interaction, newcomer)

    def check(self, live: LiveTable, command: Command) -> None:
        """Raise the refusal that a command would meet now, if any. Nothing is changed."""
        self._decide(live, command)

    async def apply_if(
        self,
        live: LiveTable,
        still: Callable[[Table], bool],
        command: Command,
        check: Check | None = None,
    ) -> bool:
        """Apply a command only if `still` holds once the steps queued ahead of it are done."""
        async with live.lock:
            await self._load(live)
            if not still(live.state):
                return False
            decision = self._decide(live, command)
            if decision.events:
                await self._commit(live, decision, check=check)
        return bool(decision.events)

    async def reseal_if_old(self, live: LiveTable) -> None:
        """Call it before showing a table's next seal, so that a bet will not replace that seal."""
        async with live.lock:
            await self._load(live)
            if self._has_old_secret(live) and (decision := reseal(live.state, self._chance)).events:
                await self._commit(live, decision)

    async def save_messages(self, live: LiveTable) -> None:
        """Remember where a table is shown. If that fails, its next press says where."""
        shown = live.address, live.message, live.ping
        with suppress(Unavailable):
            await self._database.write(lambda tx: tables.save_messages(tx, *shown))

    def redraw(self, live: LiveTable) -> None:
        """Have a table shown after a change that no press on it made."""
        self._listener.needs_redraw(live)

    async def note_shown_rules(self, live: LiveTable, rules: Rules | None) -> None:
        """Remember which rules a table's message gives for its next round."""
        known, live.shown_rules = live.shown_rules or live.state.rules, rules
        if rules and rules is not known and rules != known:
            with suppress(Unavailable):
                await self._database.write(
                    lambda tx: tables.save_shown_rules(tx, live.address, rules)
                )

    async def follow_server(self, guild: int) -> None:
        """Give the tables in memory a manager's new rules and settings, and show any change."""
        server = await self._servers.get(guild)
        self._redraw_soon([live for live in self.in_memory(guild) if self._follow(live, server)])

    async def reload(self, guild: int) -> None:
        """Have a server's tables read again and shown. None may have chips at stake."""
        for live in (found := self.in_memory(guild)):
            async with live.lock:
                live.loaded = False
        self._redraw_soon(found)

    def _follow(self, live: LiveTable, server: Server) -> bool:
        """Give a table its server's settings and rules. Say whether the rules have changed."""
        guild, channel, _ = live.address
        old, live.settings = live.offered, server.settings
        if live.place.is_ordinary:
            live.offered = server.rules(channel, self._servers.parent_of(guild, channel))
        return live.offered != old

    def _redraw_soon(self, changed: list[LiveTable]) -> None:
        """Redraw those with a recent message. An old one is mended when it is next pressed."""

        async def show(live: LiveTable) -> None:
            with suppress(Refusal, Fault):
                if self.is_current(live):
                    self.redraw(await self.get(*live.address))

        for place, live in enumerate([live for live in changed if live.was_drawn]):
            if seconds := place // _REDRAWS_PER_SECOND:
                self._clock.later(seconds, partial(show, live))
            else:
                self._clock.start(show(live))

    def is_current(self, live: LiveTable) -> bool:
        """Say whether a table is still in memory. If not, a newer copy may have taken its place."""
        room = self.rooms.get(live.address.channel)
        return room is not None and room.tables.get(live.address.number) is live

    def doubt(self, live: LiveTable) -> None:
        """Have a table reloaded and shown, soon or at its next press."""
        live.loaded = False
        self._listener.needs_pick_up(live)

    def doubt_all(self) -> None:
        """Reload every table before its next step, as another process may have had them.

        Their clocks stop until `Deadlines.recover` reaches them.
        """
        for room in self.rooms.values():
            room.listed = False
            for live in room.tables.values():
                live.loaded = False
                if live.timer:
                    live.timer.cancel()

    def _has_old_secret(self, live: LiveTable) -> bool:
        """Say whether the next round's secret was not made by this process, and must not deal.

        The database may have come back from a copy, and the secret have been published since.
        """
        secret = live.state.next_seal.secret
        return bool(secret) and secret not in self._new_secrets

    def _decide(self, live: LiveTable, command: Command) -> Decision:
        """Decide a command, first restarting the clocks if its players could not act."""
        state, now, old_secret = live.state, self._clock.now(), self._has_old_secret(live)
        ends_pause = state.paused_until and not isinstance(command, _WHILE_PAUSED)
        if not (live.owed_time or ends_pause) or isinstance(command, commands.Resume):
            return decide(state, command, now, self._chance, old_secret)
        resumed = decide(state, commands.Resume(), now, self._chance, old_secret)
        old_secret &= resumed.table.next_seal is state.next_seal
        events, after = decide(resumed.table, command, now, self._chance, old_secret)
        return Decision(resumed.events + events, after)

    async def _commit(
        self,
        live: LiveTable,
        decision: Decision,
        interaction: int | None = None,
        newcomer: tuple[int, Player] | None = None,
        check: Check | None = None,
    ) -> None:
        before, (events, after) = live.state, decision
        moved, free_move = movements_of(before, events), passed_over(before, events)
        guild = live.address.guild
        step = Step(guild, before, after, events, moved, interaction, free_move, self._shard, check)
        try:
            players = await self._committer.save(step)
        except BaseException as error:
            if not isinstance(error, Refusal):  # the commit may have happened all the same
                self.doubt(live)
            raise
        if after.next_seal.secret != before.next_seal.secret:
            if self._has_old_secret(live):
                self.dropped_seeds.add(live)
            self._new_secrets.discard(before.next_seal.secret)
            self._new_secrets.add(after.next_seal.secret)
        live.owed_time = False
        live.advance(after, dict([newcomer]) | players if newcomer else players)
        self.steps += 1
        self._listener.took_step(live)
        for number, player in players.items():
            self._listener.balance_changed(number, player.balance)
        if after.ended_version > before.version:
            await self._free_unusable_seats(live)

    async def _free_unusable_seats(self, live: LiveTable) -> None:
        """At a round's end, unseat those who cannot bet again, so that nobody waits for them."""
        for seat in live.state.seats:
            if not live.state.live and not seat.bet and live.cannot_bet(seat.player):
                with suppress(Refusal, Unavailable):  # the seat lapses by itself in a minute
                    await self._commit(live, self._decide(live, commands.Leave(seat.player)))

    async def _load(self, live: LiveTable) -> None:
        if live.loaded:
            return
        guild, channel, number = live.address
        # A caller may still hold a table that left memory. Two live copies must never exist.
        if self.room(guild, channel).tables.setdefault(number, live) is not live:
            raise Stale
        now, loading = self._clock.now(), f"Loading table {number} of channel {channel}"
        try:
            stored, barred = await self._database.read_latest(
                lambda tx: load(tx, live.address, now)
            )
        except Damaged as damage:
            advice = "See `cutcard release --help`."
            self._faults.failed(loading, f"a log is damaged: {damage.cause}. {advice}")
            raise
        self._faults.worked(loading)
        self._follow(live, await self._servers.get(guild))
        if stored.state.version:
            live.shown_rules = live.shown_rules or stored.shown_rules or stored.state.rules
        live.state, live.players, live.seeds = stored.state, stored.players, dict(stored.seeds)
        live.shown_version = live.shown_version or stored.state.version
        live.unseen = stored.state.overtaken
        live.message, live.ping = live.message or stored.message, live.ping or stored.ping
        live.loaded, live.owed_time = True, stored.state.deadline is not None
        self._listener.loaded(live)
        if live.owed_time:
            self._listener.needs_pick_up(live)
        if barred:
            now, old_secret = self._clock.now(), self._has_old_secret(live)
            left = turn_away(live.state, barred, now, self._chance, old_secret)
            if left.events:
                await self._commit(live, left)
                self.redraw(live)

    async def _tidy(self) -> None:
        """Let idle channels leave memory, and old interactions the database."""
        now, idle_since = self._clock.now(), self._clock.elapsed() - _IDLE_SECONDS * 1000
        for channel, room in list(self.rooms.items()):
            if room.used > idle_since or room.lock.locked():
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
