"""Running tables: loading them, and taking each step durably."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from bot.casino.clock import Clock
from bot.casino.scheduler import Scheduler
from bot.casino.servers import Servers
from bot.casino.tables.live_table import InMemory, LiveTable
from bot.engine import Chance, Refusal, Stale, Table, commands
from bot.engine.commands import Command
from bot.engine.decide import Decision, decide, reseal, turn_away
from bot.engine.seals import coming_seal
from bot.signals import Signal
from bot.store import (
    Account,
    Address,
    Database,
    FaultLog,
    Kind,
    Place,
    Transaction,
    Unavailable,
    seeds,
    tables,
)
from bot.store.commits import Check, Committer, Step
from bot.store.event_log import Damaged
from bot.store.servers import Server
from bot.store.tables import Player, Stored

_WHILE_PAUSED = (
    commands.Expire | commands.Pause | commands.Leave | commands.Close | commands.CloseAfterRound
)


class TableRunner:
    """`shard` is any one of this process's."""

    def __init__(
        self,
        database: Database,
        servers: Servers,
        scheduler: Scheduler,
        clock: Clock,
        chance: Chance,
        shard: int,
    ) -> None:
        self._shard = shard
        self._database = database
        self._servers = servers
        self._clock = clock
        self._chance = chance
        self._committer = Committer(database, clock.now)
        self.steps_waiting = self._committer.steps_waiting
        self._faults = FaultLog()
        # Made by this process, and yet to deal a round: one for each table played since the start.
        self._new_secrets: set[bytes] = set()
        self.memory = InMemory(database, scheduler, clock)
        self.steps = 0
        # A feature may add one, to have `LiveTable.game` read whenever such a table is loaded.
        self.game_readers: dict[Kind, Callable[[Transaction, Address, int], Awaitable[object]]] = {}
        self.loaded = Signal[LiveTable, Stored]()
        self.stepped = Signal[LiveTable, Table]()  # with its state before the step
        self.balance_changed = Signal[int, int]()  # a player's number, and their new balance
        self.lost_timer = Signal[LiveTable]()  # it must soon be loaded, given a timer and shown
        self.changed = Signal[LiveTable]()  # and no press on it is waiting for the new picture
        self.outdated = Signal[LiveTable]()  # its picture is, but no player is waiting for it

    async def get(self, guild: int, channel: int, number: int) -> LiveTable:
        live = self.memory.at(Place(guild, channel, Kind.of(number))).table(number)
        if not live.loaded:
            async with live.lock:
                await self._load(live)
        return live

    async def undamaged(self, place: Place) -> list[LiveTable]:
        """Return a place's tables in order, without any that are damaged."""
        here = self.memory.at(place)
        if not here.is_complete:
            for number in await self._database.read_latest(tables.numbers, place):
                here.table(number)
            here.is_complete = True
        for number in sorted(here.tables):
            with suppress(Damaged):
                await self.get(*place.table(number))
        return [live for _, live in sorted(here.tables.items()) if live.loaded]

    def in_memory(self, guild: int) -> list[LiveTable]:
        """Return a server's tables at which wallets are staked."""
        places = [t for at, t in self.memory.places.items() if at.guild == guild and at.is_ordinary]
        return [live for here in places for live in here.tables.values()]

    async def in_use(self, guild: int) -> list[LiveTable]:
        """Return every table of a server that may have a seat taken, or a bet on its way."""
        for address in await self._database.read(tables.unfinished, guild):
            with suppress(Damaged):
                await self.get(*address)
        return self.in_memory(guild)

    async def load_stakes(self, account: Account) -> None:
        """Bring the tables that hold a player's chips into memory."""
        for address in await self._database.read(tables.staked_at, account):
            with suppress(Damaged):
                await self.get(*address)

    async def apply(
        self,
        live: LiveTable,
        command: Command,
        interaction: int | None = None,
        *,
        only_if: Callable[[Table], bool] | None = None,
        check: Check | None = None,
    ) -> bool:
        """Judge a command, commit it, and only then advance the table. Say if anything changed.

        `only_if` is asked once the steps queued ahead are done, and `check` in the transaction.
        """
        async with live.lock:
            await self._load(live)
            if only_if and not only_if(live.state):
                return False
            return await self.step(live, command, interaction, check)

    @asynccontextmanager
    async def holding(self, live: LiveTable) -> AsyncIterator[None]:
        """Have a table loaded, and keep everyone else from changing it."""
        async with live.lock:
            await self._load(live)
            yield

    async def step(
        self,
        live: LiveTable,
        command: Command,
        interaction: int | None = None,
        check: Check | None = None,
    ) -> bool:
        """Like `apply`, for a caller that is `holding` the table."""
        decision = self.decide(live, command)
        if decision.events:
            await self._commit(live, decision, interaction, check=check)
        return bool(decision.events)

    async def save_beside(self, live: LiveTable, work: Check, interaction: int) -> None:
        """Save what a held table's game keeps beside the log, in a commit that steps can share."""
        state, guild = live.state, live.address.guild
        await self._committer.save(Step(guild, state, state, (), interaction, self._shard, work))

    async def seat(
        self, live: LiveTable, account: Account, command: Command, interaction: int
    ) -> None:
        """Like `step`, for someone who may be new to the table."""
        command = await self._mark_used_seed(live, command)
        newcomer = account.id, Player.of(account, self._clock.now())
        await self._commit(live, self.decide(live, command), interaction, newcomer)

    async def reseal_if_old(self, live: LiveTable) -> None:
        """Call it before showing a table's next seal, so that a bet will not replace that seal."""
        async with self.holding(live):
            if self.has_old_secret(live) and (decision := reseal(live.state, self._chance)).events:
                await self._commit(live, decision)

    def redraw(self, live: LiveTable) -> None:
        """Have a table shown after a change that no press on it made."""
        self.changed.send(live)

    async def follow_server(self, guild: int) -> None:
        """Give the tables in memory a manager's new rules and settings, and show any change."""
        server = await self._servers.get(guild)
        for live in self.in_memory(guild):
            if self._follow(live, server):
                self.outdated.send(live)

    async def reload(self, guild: int) -> None:
        """Have a server's tables read again and shown. None may have chips at stake."""
        for live in self.in_memory(guild):
            async with live.lock:
                live.loaded = False
            self.outdated.send(live)

    def distrust(self, live: LiveTable) -> None:
        """Have a table that the database may know better read again, soon or at its next press."""
        live.loaded = False
        self.lost_timer.send(live)

    async def _mark_used_seed(self, live: LiveTable, command: Command) -> Command:
        """Mark a seed that the host knew before this seal, so that no check will count it."""
        if not (isinstance(command, commands.PlaceBet | commands.ChangeBet) and command.bet.seed):
            return command
        seal = coming_seal(live.state, command.rules)
        is_used = partial(
            seeds.is_used, seed=command.bet.seed, seal=seal.commitment if seal else ""
        )
        known = await self._database.read_latest(is_used)
        return replace(command, bet=replace(command.bet, unannounced=known))

    def _follow(self, live: LiveTable, server: Server) -> bool:
        """Give a table its server's settings and rules. Say whether the rules have changed."""
        guild, channel, _ = live.address
        old, live.settings = live.offered, server.settings
        if live.place.is_ordinary:
            live.offered = server.rules(channel, self._servers.parent_of(guild, channel))
        return live.offered != old

    def has_old_secret(self, live: LiveTable) -> bool:
        """Say whether the next round's secret was not made by this process, and must not deal.

        The database may have come back from a copy, and the secret have been published since.
        """
        secret = live.state.next_seal.secret
        return bool(secret) and secret not in self._new_secrets

    def decide(self, live: LiveTable, command: Command) -> Decision:
        """Decide a command, after restarting clocks that are owed time. Nothing is saved."""
        state, now, old_secret = live.state, self._clock.now(), self.has_old_secret(live)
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
        step = Step(live.address.guild, before, after, events, interaction, self._shard, check)
        try:
            players = await self._committer.save(step)
        except BaseException as error:
            if not isinstance(error, Refusal):  # the commit may have happened all the same
                self.distrust(live)
            raise
        if after.next_seal.secret != before.next_seal.secret:
            self._new_secrets.discard(before.next_seal.secret)
            self._new_secrets.add(after.next_seal.secret)
        live.owed_time = False
        live.advance(after, dict([newcomer]) | players if newcomer else players, events)
        self.steps += 1
        self.stepped.send(live, before)
        for number, player in players.items():
            self.balance_changed.send(number, player.balance)
        if after.ended_version > before.version:
            await self._free_unusable_seats(live)

    async def _free_unusable_seats(self, live: LiveTable) -> None:
        """At a round's end, unseat those who cannot bet again, so that nobody waits for them."""
        for seat in live.state.seats:
            if not live.state.live and not seat.bet and live.cannot_bet(seat.player):
                with suppress(Refusal, Unavailable):  # the seat lapses by itself in a minute
                    await self._commit(live, self.decide(live, commands.Leave(seat.player)))
                    del live.withdrawn[seat.player]  # they did not choose to go

    async def _load(self, live: LiveTable) -> None:
        if live.loaded:
            return
        guild, channel, number = live.address
        # A caller may still hold a table that left memory. Two live copies must never exist.
        if self.memory.at(live.place).tables.setdefault(number, live) is not live:
            raise Stale
        now, loading = self._clock.now(), f"Loading table {number} of channel {channel}"
        read_game = self.game_readers.get(live.place.kind)

        async def read(tx: Transaction) -> tuple[Stored, object]:
            game = await read_game(tx, live.address, now) if read_game else None
            return await tables.load(tx, live.address, now), game

        try:
            stored, game = await self._database.read_latest(read)
        except Damaged as damage:
            advice = "See `cutcard release --help`."
            self._faults.failed(loading, f"a log is damaged: {damage.cause}. {advice}")
            raise
        self._faults.worked(loading)
        self._follow(live, await self._servers.get(guild))
        live.state, live.players, live.seeds = stored.state, stored.players, dict(stored.seeds)
        live.game = game
        live.withdrawn = {}
        live.loaded, live.owed_time = True, stored.state.deadline is not None
        self.loaded.send(live, stored)
        if live.owed_time:
            self.lost_timer.send(live)
        await self._turn_away_barred(live)

    async def _turn_away_barred(self, live: LiveTable) -> None:
        """Unseat those who are banned or on a break, unless they only have a hand to finish.

        A kill or a failed commit can come between saving a ban and freeing the seat.
        """
        now, state = self._clock.now(), live.state
        seats = [
            s for s in state.seated(now) if s.bet or not (state.live and state.live.box(s.player))
        ]
        if barred := sorted(seat.player for seat in seats if live.players[seat.player].is_barred):
            left = turn_away(state, barred, now, self._chance, self.has_old_secret(live))
            if left.events:
                await self._commit(live, left)
                self.redraw(live)
