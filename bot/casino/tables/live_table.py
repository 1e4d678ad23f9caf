"""Tables while they are in memory. A place leaves memory when it has been idle a while."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping

from bot.casino.clock import Clock
from bot.casino.scheduler import Scheduler
from bot.engine import CHIP, Rules, Table
from bot.engine.bets import WaitingSeed
from bot.engine.events import BetPlaced, BetRefunded, Event, Gathered, Left
from bot.engine.fairness import Seal
from bot.store import Address, Database, Place, interactions
from bot.store.servers import Settings
from bot.store.tables import Player

# No player has this number, so the engine treats it like anyone else who has no seat.
NOBODY = 0
_IDLE_SECONDS = 300


class LiveTable:
    """`state` is always something that was committed. It changes only under `lock`."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.place = address.place
        self.lock = asyncio.Lock()
        self.state = Table(address.channel, address.number)
        self.players: dict[int, Player] = {}
        self.seeds: dict[int, WaitingSeed] = {}  # by player
        self.game: object = None  # what the table's feature keeps beside the log, such as a match
        self.game_waits = False  # that game waits for its players, even between rounds
        # Who has left or had a bet returned since the deal, with the chips that went back.
        self.withdrawn: dict[int, int] = {}
        self.settings = Settings()
        self.offered: Rules | None = None  # the channel's rules, which the next first bet takes
        self.loaded = False  # False again whenever the database may know better
        self.owed_time = False  # its players could not act, so its clocks must start again
        self.may_have_strays = False  # messages whose ids a kill or a lost reply kept from us
        self.rescued_round = -1  # the last round that got new clocks because its message was gone
        self._last_dealt: list[int] = []  # to the round before, which a screen may still recall

    @property
    def next_rules(self) -> Rules:
        return self.state.next_rules(self.offered or self.state.rules)

    def player_of(self, user: int) -> int:
        """Return a Discord user's number as a player, or NOBODY if they are not at this table."""
        for number, player in self.players.items():
            if player.user == user:
                return number
        return NOBODY

    def advance(
        self, after: Table, players: Mapping[int, Player], happened: Iterable[Event]
    ) -> None:
        """Take on a committed state, the players whose chips it moved, and its events."""
        before, self.state = self.state, after
        if after.seal is not before.seal:
            self._last_dealt = [box.player for box in before.round.boxes] if before.round else []
            self.withdrawn = {}
        for event in happened:
            if isinstance(event, BetRefunded):
                self.withdrawn[event.player] = event.amount
            elif isinstance(event, Left):
                self.withdrawn.setdefault(event.player, 0)
            elif isinstance(event, BetPlaced):
                self.withdrawn.pop(event.bet.player, None)
            elif isinstance(event, Gathered):
                self.withdrawn = {}
        for number, player in players.items():
            known = self.players.get(number)
            self.players[number] = known.updated(player) if known else player
        if len(self.players) > len(after.seats):
            named = after.players.union(self._last_dealt, self.withdrawn)
            self.players = {n: player for n, player in self.players.items() if n in named}

    def cannot_bet(self, player: int) -> bool:
        known = self.players.get(player)
        return not known or known.is_barred or known.balance < self.state.rules.min_bet * CHIP

    def has_seed(self, player: int, seal: Seal | None) -> bool:
        """Say whether a player has set a seed for this seal."""
        waiting = self.seeds.get(player)
        return bool(waiting and seal and waiting.seal == seal.commitment)

    def has_seated(self, user: int, now: int) -> bool:
        return self.state.seat(self.player_of(user), now) is not None


class PlaceTables:
    """One place's tables. `lock` is held while one of them is being chosen for a player."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.lock = asyncio.Lock()
        self.tables: dict[int, LiveTable] = {}
        self.is_complete = False  # whether `tables` has every one that the database has
        self.used = 0  # when last, by `Clock.elapsed`

    def table(self, number: int) -> LiveTable:
        if number not in self.tables:
            self.tables[number] = LiveTable(self.place.table(number))
        return self.tables[number]

    @property
    def is_busy(self) -> bool:
        held = self.tables.values()
        return self.lock.locked() or any(
            live.lock.locked() or (live.loaded and live.state.deadline) for live in held
        )


class InMemory:
    def __init__(self, database: Database, scheduler: Scheduler, clock: Clock) -> None:
        self._database = database
        self._scheduler = scheduler
        self._clock = clock
        self.places: dict[Place, PlaceTables] = {}

    def __iter__(self) -> Iterator[LiveTable]:
        return iter([live for here in self.places.values() for live in here.tables.values()])

    def __contains__(self, live: LiveTable) -> bool:
        """Say whether a table is still in memory. If not, a newer copy may have taken its place."""
        here = self.places.get(live.place)
        return here is not None and here.tables.get(live.address.number) is live

    def at(self, place: Place) -> PlaceTables:
        """Return a place's tables, and keep them in memory for a while."""
        here = self.places.get(place)
        if here is None:
            here = self.places[place] = PlaceTables(place)
            self._tidy_later()
        here.used = self._clock.elapsed()
        return here

    def _tidy_later(self) -> None:
        self._scheduler.within(_IDLE_SECONDS, ("Tidying up",), self._tidy)

    async def _tidy(self) -> None:
        """Let idle places leave memory, and old interactions the database."""
        now, idle_since = self._clock.now(), self._clock.elapsed() - _IDLE_SECONDS * 1000
        for place, here in list(self.places.items()):
            if here.used <= idle_since and not here.is_busy:
                del self.places[place]
                for live in here.tables.values():
                    live.loaded = False
        if self.places:
            self._tidy_later()
        while await self._database.write(interactions.forget_old, now):
            pass
