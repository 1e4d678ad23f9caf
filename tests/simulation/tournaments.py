"""A world of tournaments: the same kills, outages and stalls, with entrants for a crowd."""

import asyncio
from itertools import count

from bot.casino.request import Person, Request
from bot.casino.unseen_changes import UnseenChanges
from bot.engine.commands import Play
from bot.engine.money import CHIP
from bot.engine.refusal import Refusal
from bot.engine.round import legal_moves
from bot.store import jobs
from bot.store.database import Unavailable
from cogs.admin import logic as actions
from cogs.privacy.logic import erase
from cogs.tournaments.logic import organiser
from cogs.tournaments.logic.director import Director
from cogs.tournaments.logic.entrants import Entrants
from cogs.tournaments.queries import schedule
from cogs.wallet.logic import take_break
from tests.simulation.failure import require
from tests.simulation.referee import Referee
from tests.simulation.world import World

GUILD, CHANNEL, USERS = 10**18, 10**18 + 1, range(1, 9)
_ACTS = {"play": 86, "start": 6, "stop": 1.5, "ban": 3, "break": 1, "erase": 1.5, "reset": 1}


class TournamentWorld(World):
    option = " --tournaments"
    acts = _ACTS

    def __init__(self, seed, real, now):
        super().__init__(seed, real, now)
        self.books = Referee(self)
        self._interactions = count(1)

    def _start(self):
        super()._start()
        self._audience._check = lambda _: None  # it needs the model of ordinary tables

    def _add_features(self):
        director = Director(self.casino, self.books)
        self.casino.entrants = Entrants(self.casino, director)
        self.casino.director = director

    def _press(self):
        (act,) = self.random.choices(list(self.acts), list(self.acts.values()))
        user = self.random.choice(USERS)
        for _ in range(2 if self.random.random() < 0.1 else 1):  # a double click
            request = Request(GUILD, CHANNEL, None, user, f"P{user}", next(self._interactions))
            task = asyncio.create_task(self._act(act, request))
            self._deliveries[task] = None
            task.add_done_callback(self._deliveries.pop)

    async def _act(self, act, request):
        try:
            await getattr(self, f"_do_{act}")(self.casino, request)
            self.counts[f"accepted {act}"] += 1
        except (Refusal, Unavailable) as refusal:
            self.counts[f"refused {type(refusal).__name__}"] += 1
            if isinstance(refusal, UnseenChanges):
                await refusal.note_told(self.casino.database, self.now())
        except Exception as error:
            self.fail(error)

    async def _do_play(self, casino, request):
        seat = await casino.entrants.enter(request)
        for _ in range(self.random.randint(1, 4)):
            request = request._replace(interaction=next(self._interactions))
            seat = await casino.entrants.seat(request, seat.tournament.id)
            table = seat.live.state
            if table.live:
                move = self.random.choice(sorted(legal_moves(table.live, table.live.boxes[0])))
                play = Play(seat.stack, move, table.live.number, table.version)
                await casino.tables.apply(seat.live, play, request.interaction)
            else:
                stake = self.random.choice((10, 10, 10, 500)) * CHIP
                await casino.entrants.deal(seat, table.seal.round, stake)
            casino.entrants.place(seat)

    async def _do_start(self, casino, request):
        choose = self.random.choice
        terms = organiser.Terms(
            choose(("1 minute", "5 minutes", "1h")),
            choose((1, 1, 3)),
            choose(("", "", "", "1 minute")),
            weekly=self.random.random() < 0.2,
            prizes=("100", "51", "20"),
            role=7,
        )
        casino.director.attend(await organiser.start(casino, request, terms))

    async def _do_stop(self, casino, request):
        if current := await casino.database.read(lambda tx: schedule.current(tx, GUILD)):
            cancel = self.random.random() < 0.3 or not current.is_running(self.now())
            casino.director.attend(await organiser.stop(casino, request, current.id, cancel))

    async def _do_ban(self, casino, request):
        who = Person(request.user, request.name)
        account = await casino.bank.look_up(GUILD, who.user)
        banned = self.random.random() < 0.3 and not (account and account.banned)
        await actions.set_banned(casino, request, who, banned)

    async def _do_break(self, casino, request):
        await take_break(casino, request, casino.clock.now() + 60_000)

    async def _do_erase(self, casino, request):
        if account := await casino.bank.look_up(GUILD, request.user):
            await erase(casino, request, account.id)

    async def _do_reset(self, casino, request):
        server = await casino.servers.get(GUILD)
        await actions.reset(casino, request, server.season, server.settings.starting_chips)

    async def _pause(self):
        await asyncio.sleep(self.random.choice((0, 0, 0.002, 0.02, 0.3, 3, 20)))

    def _check(self):
        if self._failure:
            raise self._failure

    async def _wind_down(self):
        """Leave it in peace for long enough that everything due has been done."""
        self.failure_rate = self.outage_until = self._stalls = 0
        self._connection.dropped = True
        await asyncio.sleep(6000)
        self._check()
        for tournament in self.real.read(schedule.unfinished):
            is_due = tournament.state != "open" or tournament.ends_at < self.now() - 1_000_000
            require(not is_due, "every tournament is brought to its end", tournament)
        left = self.real.read(jobs.waiting)
        require(not left, "every job is done", left)
        require(self.books.podiums.keys() == self.books.winners.keys(), "every podium is told")
        self._audit()
