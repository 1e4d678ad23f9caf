"""The casino's parts, wired together."""

from bot.casino.bank import Bank
from bot.casino.clock import Clock
from bot.casino.grader import Grader
from bot.casino.outside import Outside
from bot.casino.request import Request
from bot.casino.scheduler import Scheduler, Work
from bot.casino.servers import Servers
from bot.casino.shards import Shards
from bot.casino.stored_work import StoredWork
from bot.casino.tables.deadlines import Deadlines
from bot.casino.tables.dropped_seeds import DroppedSeeds
from bot.casino.tables.games import Game
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.open_hands import OpenHands
from bot.casino.tables.table_runner import TableRunner
from bot.casino.tables.time_outs import TimeOuts
from bot.casino.tables.visibility import Visibility
from bot.casino.workers import Worker
from bot.coach.grading import fresh_edge
from bot.coach.position import rules_of_odds
from bot.engine import Chance, Rules
from bot.store import Database, Kind


class Casino:
    """Makes each part of the core, and hands it the others that it uses."""

    def __init__(
        self, database: Database, clock: Clock, chance: Chance, shards: Shards, outside: Outside
    ) -> None:
        self.database = database
        self.clock = clock
        self.shards = shards
        self.scheduler = scheduler = Scheduler(clock, shards.share)
        self.stored_work = StoredWork(database, scheduler, clock, shards)
        self.games: dict[Kind, Game] = {}  # each is added by the feature that runs it
        # When it last came back from a backup. Rounds after that backup are numbered again, so a
        # button on an older message may name a new round.
        self.restored_at = 0
        self.servers = Servers(database, outside)
        self.tables = tables = TableRunner(
            database, self.servers, scheduler, clock, chance, shards.first
        )
        self.visibility = Visibility(database, tables, scheduler, clock, shards, outside)
        self.deadlines = Deadlines(database, tables, self.visibility, scheduler, clock, shards)
        self.dropped_seeds = DroppedSeeds(database, tables)
        self.time_outs = TimeOuts(tables)
        self.bank = Bank(database, tables, self.servers, clock, OpenHands(database, tables, clock))
        # Two, so that a hint never queues behind a chart or a house edge.
        self.quick_worker = Worker(clock, most_waiting=2000, niceness=5, seconds=15)
        self.slow_worker = slow = Worker(
            clock, most_waiting=2000, niceness=10, seconds=30, patience=600
        )
        self.grader = Grader(database, tables, slow, clock, scheduler, shards.serves)
        self._is_open = False
        self._on_open: dict[str, Work] = {"Picking up the tables": self.deadlines.recover}
        tables.stepped.listen(lambda *_: self.grader.watch_for_quiet())
        database.reconnected.listen(self.start_over)

    async def house_edge(self, rules: Rules) -> float:
        return await self.slow_worker.shared(fresh_edge, rules_of_odds(rules))

    async def game_of(self, request: Request) -> LiveTable | None:
        """Return the table of a game, such as a match, that the asker is in where they ask."""
        for game in self.games.values():
            if live := await game.current(request):
                return live
        return None

    async def call_off_games(self, guild: int, channel: int | None = None) -> int:
        return sum([await game.call_off(guild, channel) for game in self.games.values()])

    def on_open(self, what: str, work: Work) -> None:
        """Have a feature pick up where the last run stopped. `what` names that work in the log."""
        self._on_open[what] = work

    def open(self) -> None:
        """Pick up where the last run stopped. Call it once presses can arrive."""
        self._is_open = True
        for what, work in self._on_open.items():
            self.scheduler.after(0, (what,), work)
        self.stored_work.look()
        self.grader.watch_for_quiet()

    async def close(self) -> None:
        await self.clock.stop()
        self.stop_workers()
        await self.visibility.save()

    def stop_workers(self) -> None:
        self.quick_worker.stop()
        self.slow_worker.stop()

    def start_over(self) -> None:
        """Forget what is in memory, and pick up as after a start.

        It is needed when the clock was wrong, or another process may have run these servers.
        """
        self.servers.forget()
        self.deadlines.stop_all()
        if self._is_open:
            self.open()
