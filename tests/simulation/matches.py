"""A world of matches: the same kills, outages and stalls, and restores too."""

import asyncio
from functools import partial

from bot.casino.request import Person
from bot.engine import CHIP, Chance, Move
from bot.engine.round import legal_moves
from bot.store import Kind, Reason
from bot.store.backups.restores import undo_unfinished_play
from cogs.admin import logic as actions
from cogs.matches.logic.match import STAKES, State
from cogs.matches.logic.players import Players
from cogs.matches.logic.referee import Referee, match_at
from cogs.matches.queries import matches
from tests.simulation.failure import require
from tests.simulation.match_books import MatchBooks
from tests.simulation.tournaments import GUILD, USERS, TournamentWorld


class MatchWorld(TournamentWorld):
    """It shares bans, breaks, erasures and resets with the world of tournaments."""

    option = " --matches"
    acts = {"play": 80, "open": 3, "leave": 1.5, "rematch": 3, "grant": 2, "close": 0.3}  # noqa: RUF012
    acts |= {"ban": 2, "break": 0.5, "erase": 1, "reset": 0.2}

    def __init__(self, seed, real, now):
        super().__init__(seed, real, now)
        self.books = MatchBooks(self)

    def _add_features(self):
        async def run_here(job, *arguments):
            self.counts["coach played"] += 1
            return job(*arguments)

        self.casino.quick_worker.run = run_here
        players = Players(self.casino, Referee(self.casino))
        self.casino.players = self.casino.games[Kind.MATCH] = players

    async def _mishap(self):
        if self.random.random() > 0.004:
            await super()._mishap()
            return
        await self._kill()
        chance = Chance(new_secret=partial(self.random.randbytes, 32))

        async def restore(tx):
            await undo_unfinished_play(tx, self.now(), chance)
            return await self.books.look(tx)

        self.books.follow(self.real.write(restore))
        require(not self.real.read(matches.unfinished), "no match outlives a restore")
        self.trouble("restore")
        self._start()

    async def _table(self, casino, wanted):
        found = [address for address, state in self.books.states.items() if state in wanted]
        return found and await casino.tables.get(*self.random.choice(found[-3:]))

    async def _do_open(self, casino, request):
        choose = self.random.choice
        terms = choose((1, 2, 3, 5)), choose((0, 101, 300)) * CHIP, choose((None, *USERS))
        if not await casino.players.current(request):
            await casino.players.open(request, *terms)

    async def _do_play(self, casino, request):
        live = await self._table(casino, (State.LOBBY, State.PLAYING))
        if not live:
            await self._do_open(casino, request)
            return
        match, table, players = match_at(live), live.state, casino.players
        # The first user never presses once seated, and so is idle.
        here = [seat for seat in match.people if seat.user and seat.user != USERS[0]]
        if not here or (match.state is State.LOBBY and self.random.random() < 0.5):
            await players.join(request, live)
            return
        seat = self.random.choice(here)
        request = request._replace(user=seat.user, name=seat.name)
        if match.state is State.LOBBY:
            is_for_coach = not match.ante and self.random.random() < 0.5
            await (players.toggle_coach if is_for_coach else players.start)(request, live)
        elif not table.live:
            await players.bet(request, live, match.played, self.random.choice(STAKES))
        elif box := table.live.box(seat.stack):
            move = self.random.choice(legal_moves(table.live, box) or [Move.STAND])
            await players.move(request, live, move, table.live.number, table.version)
        casino.tables.redraw(live)

    async def _do_leave(self, casino, request):
        if live := await casino.players.current(request):
            await casino.players.leave(request, live, may_forfeit=True)

    async def _do_rematch(self, casino, request):
        if live := await self._table(casino, (State.ENDED,)):
            await casino.players.rematch(request, live)

    async def _do_grant(self, casino, request):
        await actions.adjust(
            casino, request, Person(request.user, request.name), "1k", Reason.GRANT
        )

    async def _do_close(self, casino, request):
        await actions.close(casino, request, None)

    async def _pause(self):
        pauses = {0: 30, 0.002: 15, 0.02: 15, 0.3: 20, 3: 15, 20: 4, 320: 0.5}
        await asyncio.sleep(*self.random.choices(list(pauses), list(pauses.values())))

    async def _wind_down(self):
        self.failure_rate = self.outage_until = self._stalls = 0
        await asyncio.sleep(6 * 3600)
        self._check()
        left = self.real.read(partial(matches.unfinished, guild=GUILD))
        require(not left, "every match ends by itself", left)
        require(not +self.books.staked, "nothing stays at stake", +self.books.staked)
        require(not self.casino.tables.memory.places, "idle matches leave memory")
        self._audit()
