"""The casino's parts, wired together."""

from bot.casino.bank import Bank
from bot.casino.clock import Clock
from bot.casino.courses import Courses
from bot.casino.grader import Grader
from bot.casino.last_restore import LastRestore
from bot.casino.resets import Resets
from bot.casino.scheduler import Scheduler
from bot.casino.servers import Servers
from bot.casino.shards import Shards
from bot.casino.signals import Signal
from bot.casino.stored_work import StoredWork
from bot.casino.tables.deadlines import Deadlines
from bot.casino.tables.games import Game
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.open_hands import OpenHands
from bot.casino.tables.shown_notes import ShownNotes
from bot.casino.tables.table_runner import TableRunner
from bot.casino.tables.time_outs import TimeOuts
from bot.casino.tables.visibility import Show, Visibility
from bot.casino.workers import Worker
from bot.engine.fairness import Chance
from bot.store.database import Database
from bot.store.places import Kind


class Casino:
    """Makes each part, and hands it the others that it uses.

    It is also the TableRunner's `Listener`, and passes each event on to the parts that need it.
    """

    def __init__(
        self, database: Database, clock: Clock, chance: Chance, shards: Shards, show: Show
    ) -> None:
        self.database = database
        self.clock = clock
        self.shards = shards
        self.scheduler = Scheduler(clock, shards.share)
        self.stored_work = StoredWork(database, self.scheduler, clock, shards)
        self.opened = Signal[[]]()  # features then pick up where the last run stopped
        self.stepped = Signal[LiveTable]()
        self.games: dict[Kind, Game] = {}  # each is added by the feature that runs it
        self.last_restore = LastRestore(database)
        self.servers = Servers(database)
        self.tables = TableRunner(database, self.servers, clock, chance, self, shards.first)
        self._shown = ShownNotes(database, clock)
        self.visibility = Visibility(self.tables, clock, shards, show, self._shown)
        self._deadlines = Deadlines(database, self.tables, self.visibility, clock, shards)
        self._open_hands = OpenHands(database, self.tables, clock)
        self.resets = Resets(database, clock)
        self.time_outs = TimeOuts()
        self.bank = Bank(database, self.tables, self.servers, clock, self._open_hands)
        # Two, so that a hint never queues behind a chart or a house edge.
        self.quick_worker = Worker(clock, most_waiting=2000, niceness=5, seconds=15)
        self.slow_worker = Worker(clock, most_waiting=10, niceness=10, seconds=30)
        self.courses = Courses(self.slow_worker)
        self.grader = Grader(
            database,
            self.tables,
            self.slow_worker,
            self.courses,
            clock,
            self.scheduler,
            shards.serves,
        )
        self._is_open = False
        database.on_reconnect = self.start_over

    def open(self) -> None:
        """Pick up where the last run stopped. Call it once presses can arrive."""
        self._is_open = True
        self.clock.start(self._deadlines.recover())
        self.opened.send()
        self.stored_work.look()
        self.grader.watch_for_quiet()

    async def close(self) -> None:
        await self.clock.stop()
        self.stop_workers()
        await self._shown.save()

    def stop_workers(self) -> None:
        self.quick_worker.stop()
        self.slow_worker.stop()

    def took_step(self, live: LiveTable) -> None:
        self._deadlines.set_timer(live)
        self.loaded(live)
        self.stepped.send(live)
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
