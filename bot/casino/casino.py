"""The casino's parts, wired together."""

from bot.casino.admin import Admin
from bot.casino.bank import Bank
from bot.casino.clock import Clock
from bot.casino.imports import Imports
from bot.casino.learning.coaching import Coaching
from bot.casino.learning.courses import Courses
from bot.casino.learning.daily_puzzle import DailyPuzzle
from bot.casino.learning.grader import Grader
from bot.casino.learning.trainer import Trainer
from bot.casino.reports import Reports
from bot.casino.resets import Resets
from bot.casino.servers import Servers
from bot.casino.shards import Shards
from bot.casino.status import Status
from bot.casino.tables.deadlines import Deadlines
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.open_hands import OpenHands
from bot.casino.tables.seating import Seating
from bot.casino.tables.seeds import Seeds
from bot.casino.tables.shown_notes import ShownNotes
from bot.casino.tables.table_runner import TableRunner
from bot.casino.tables.time_outs import TimeOuts
from bot.casino.tables.visibility import Show, Visibility
from bot.casino.tournaments.director import Director
from bot.casino.tournaments.entrants import Entrants
from bot.casino.tournaments.organiser import Organiser
from bot.casino.tournaments.seeds import TournamentSeeds
from bot.casino.workers import Worker
from bot.engine.fairness import Chance
from bot.store.database import Database


class Casino:
    """Makes each part, and hands it the others that it uses.

    It is also the TableRunner's `Listener`, and passes each event on to the parts that need it.
    """

    def __init__(
        self, database: Database, clock: Clock, chance: Chance, shards: Shards, show: Show
    ) -> None:
        self.clock = clock
        self.servers = Servers(database)
        self.tables = TableRunner(database, self.servers, clock, chance, self, shards.first)
        self._shown = ShownNotes(database, clock)
        self.visibility = Visibility(self.tables, clock, shards, show, self._shown)
        self._deadlines = Deadlines(database, self.tables, self.visibility, clock, shards)
        self._open_hands = OpenHands(database, self.tables, clock)
        self.resets = Resets(database, clock)
        self.time_outs = TimeOuts()
        self.bank = Bank(database, self.tables, self.servers, clock, self._open_hands)
        self.seating = Seating(database, self.tables, self.servers, self.bank, clock)
        self.seeds = Seeds(database, self.tables, self.servers, self.bank)
        self.director = Director(database, self.tables, self.bank, clock, shards)
        self.admin = Admin(self.bank, self.tables, self.servers, self.resets, self.director, clock)
        # Two, so that a hint never queues behind a chart or a house edge.
        self.quick_worker = Worker(clock, most_waiting=2000, niceness=5, seconds=15)
        self.slow_worker = Worker(clock, most_waiting=10, niceness=10, seconds=30)
        self.courses = Courses(self.slow_worker)
        self.coaching = Coaching(database, self.tables, self.quick_worker, clock)
        self.grader = Grader(
            database, self.tables, self.slow_worker, self.courses, clock, shards.serves
        )
        self.reports = Reports(database, self.servers, self.grader, clock)
        self.trainer = Trainer(database, self.servers, self.grader, self.courses, clock)
        self.puzzle = DailyPuzzle(database, self.slow_worker, clock)
        self.imports = Imports(database, self.bank, self.servers, clock, shards)
        self.status = Status(database, self.tables, clock)
        self.organiser = Organiser(self.bank, self.servers, self.director, clock)
        self.entrants = Entrants(database, self.tables, self.bank, self.director, clock)
        self.tournament_seeds = TournamentSeeds(
            database, self.tables, self.servers, self.bank, self.entrants
        )
        self._is_open = False
        database.on_reconnect = self.start_over

    def open(self) -> None:
        """Pick up where the last run stopped. Call it once presses can arrive."""
        self._is_open = True
        self.clock.start(self._deadlines.recover())
        self.clock.start(self.imports.resume())
        self.clock.start(self.director.recover())
        self.grader.watch_for_quiet()

    async def close(self) -> None:
        await self.clock.stop()
        self.stop_workers()
        await self._shown.save()

    def stop_workers(self) -> None:
        self.quick_worker.stop()
        self.slow_worker.stop()

    def stepped(self, live: LiveTable) -> None:
        self._deadlines.set_timer(live)
        self.loaded(live)
        if live.address.in_tournament:
            self.entrants.follow(live)
        self.grader.watch_for_quiet()

    def loaded(self, live: LiveTable) -> None:
        self._open_hands.follow(live)
        self.time_outs.follow(live)

    def balance_changed(self, player: int, balance: int) -> None:
        self._open_hands.balance_changed(player, balance)

    def needs_pick_up(self, live: LiveTable) -> None:
        self._deadlines.pick_up_later(live)

    def needs_redraw(self, live: LiveTable) -> None:
        self.clock.start(self.visibility.can_see(live))

    def start_over(self) -> None:
        """Forget what is in memory, and pick up as after a start.

        It is needed when the clock was wrong, or another process may have run these servers.
        """
        self.servers.forget()
        self.tables.doubt_all()
        if self._is_open:
            self.open()
