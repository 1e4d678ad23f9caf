"""What players do in a tournament: enter it, find their table, and bet."""

from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.casino.tables.games import Game, NextRound
from bot.casino.tables.live_table import LiveTable
from bot.engine import Bet, Refusal, Stale, Table, commands
from bot.store import Account, Transaction, Wallets, tables
from bot.store.tables import Player
from bot.words import msg
from bot.words.times import countdown
from cogs.tournaments.logic.director import Director
from cogs.tournaments.queries import entries, schedule
from cogs.tournaments.queries.entries import ALL_PLAYED, OVER, Entry
from cogs.tournaments.queries.schedule import Tournament


class Seat(NamedTuple):
    """An entrant at their own table. `stack` is the number under which they play."""

    tournament: Tournament
    live: LiveTable
    stack: int

    @property
    def player(self) -> Player:
        return self.live.players[self.stack]


class Entrants(Game):
    def __init__(self, casino: Casino, director: Director) -> None:
        self._database = casino.database
        self._tables = casino.tables
        self._bank = casino.bank
        self._director = director
        self._clock = casino.clock
        # Entrants' tables by server, tournament and user, for as long as they are in memory.
        self._known: WeakValueDictionary[tuple[int, ...], LiveTable] = WeakValueDictionary()

    async def enter(self, request: Request) -> Seat:
        """Return the asker's table in the server's tournament, entering them if need be."""
        now = self._clock.now()

        async def work(
            tx: Transaction, wallets: Wallets, me: Account
        ) -> tuple[Tournament, Entry, int]:
            tournament = await schedule.current(tx, request.guild)
            if not tournament:
                raise Refusal(OVER)
            if entry := await entries.find(tx, tournament, request.user):
                return tournament, entry, me.banned
            if now < tournament.starts_at:
                when = countdown(tournament.starts_at)
                raise Refusal(msg("The tournament starts {when}. Press **Play** then.", when=when))
            if not tournament.is_running(now):
                raise Refusal(OVER)
            me.check_welcome(now)
            return tournament, await entries.enter(tx, wallets, tournament, me), me.banned

        tournament, entry, banned = await self._bank.transact(request, work)
        self._director.changed(request.guild, tournament.id)
        seat = await self._sit(request, tournament, entry)
        if not banned and (ranking := self._director.rankings.get(tournament.id)):
            ranking.put(seat.stack, seat.player.balance, seat.player.played)
        return seat

    async def seat(self, request: Request, number: int) -> Seat:
        """Return the asker's table in a tournament that they have entered."""
        live = self._known.get((request.guild, number, request.user))
        if live and live.loaded and live.players and number in self._director.rankings:
            self._tables.memory.at(live.place)  # keeps it in memory
            return self.seat_at(live)

        async def work(tx: Transaction) -> tuple[Tournament, Entry]:
            tournament = await schedule.get(tx, request.guild, number)
            if tournament and (entry := await entries.find(tx, tournament, request.user)):
                return tournament, entry
            raise Refusal(
                msg("You are not in that tournament. `/blackjack tournament` shows what is on.")
            )

        return await self._sit(request, *await self._database.read_latest(work))

    async def next_round(self, request: Request, table: int) -> NextRound:
        """Return the asker's table in the tournament that is on, or refuse if it deals no more."""
        current = await self._database.read(schedule.current, request.guild)
        if not (current and current.is_running(self._clock.now())):
            raise Refusal(OVER)
        seat = await self.seat(request, current.id)
        if seat.player.played >= current.hands:
            raise Refusal(ALL_PLAYED)
        return NextRound(seat.live, current.rules, seat.stack)

    def seat_at(self, live: LiveTable) -> Seat:
        """Return who plays at a table that has been in use."""
        return Seat(self._director.known[live.address.channel], live, *live.players)

    async def deal(self, seat: Seat, after: int, main: int) -> None:
        """Bet on the round after round `after`. The cards come at once."""
        bet, seed = Bet(seat.stack, main), seat.live.seeds.get(seat.stack)
        place = commands.PlaceBet(bet, seat.tournament.rules, alone=True, waiting=seed)
        check = partial(entries.check_bet, tournament=seat.tournament.id, stack=seat.stack)

        def is_next(table: Table) -> bool:
            return not table.live and table.seal.round == after

        if not await self._tables.apply(seat.live, place, only_if=is_next, check=check):
            raise Stale

    def place(self, seat: Seat) -> tuple[int, int] | None:
        """Return an entrant's place and how many there are, or None if it is over or on a ban."""
        ranking = self._director.rankings.get(seat.tournament.id)
        if not ranking or seat.stack not in ranking.by_stack:
            return None
        chips = seat.player.balance + seat.live.state.stakes.get(seat.stack, 0)
        return ranking.put(seat.stack, chips, seat.player.played)

    async def _sit(self, request: Request, tournament: Tournament, entry: Entry) -> Seat:
        live = await self._tables.get(request.guild, tournament.id, entry.table)
        if not live.players:  # no hand is on the table, so loading it found nobody
            now = self._clock.now()
            stored = await self._database.read_latest(tables.players, [entry.stack], now)
            live.players = stored | live.players
        self._known[request.guild, tournament.id, request.user] = live
        self._director.known[tournament.id] = tournament
        return Seat(tournament, live, entry.stack)
