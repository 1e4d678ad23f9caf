"""Grading players' rounds: in the background when the casino is quiet, or when someone asks."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.casino.clock import Clock, Timer
from bot.casino.courses import Courses
from bot.casino.grading import grades
from bot.casino.grading.regrading import Regrading
from bot.casino.tables.table_runner import TableRunner
from bot.casino.workers import Worker
from bot.coach.mistakes import Mistake
from bot.engine.refusal import Refusal
from bot.engine.transcript import Line
from bot.store import results, ungraded
from bot.store.database import Database, Transaction
from bot.store.faults import Fault
from bot.store.ledger.wallets import Wallets
from bot.store.results import Result
from bot.store.ungraded import Place

_QUIET_SECONDS = 120  # without a step at any table
# After this many waits, grading goes ahead: a large casino may never be quiet.
_MOST_WAITS = 8
_BATCHES_WHEN_ASKED = 4


class Grader:
    """`is_ours` says whether this process serves a server."""

    def __init__(
        self,
        database: Database,
        tables: TableRunner,
        worker: Worker,
        courses: Courses,
        clock: Clock,
        is_ours: Callable[[int], bool],
    ) -> None:
        self._database = database
        self._tables = tables
        self._worker = worker
        self._courses = courses
        self._clock = clock
        self._is_ours = is_ours
        self._regrading = Regrading(database, worker, clock, is_ours)
        self._watching: Timer | None = None
        self._steps_seen = 0
        self._waits = 0  # since background grading last reached the last player
        self._place = Place()  # where it has got to

    async def catch_up(self, player: int) -> None:
        """Grade a bounded number of a player's rounds now, if the coach has time."""
        with suppress(Refusal, Fault):
            for _ in range(_BATCHES_WHEN_ASKED):
                if not (await self._grade_some(player) or await self._regrading.some(player)):
                    return

    async def catch_up_server(self, guild: int) -> None:
        """Grade a bounded number of a server's rounds now, if the coach has time."""
        with suppress(Refusal, Fault):
            for _ in range(_BATCHES_WHEN_ASKED):
                found = await self._next_after(Place(guild))
                if not found or found.guild != guild:
                    return
                await self._grade_some(found.player)

    def watch_for_quiet(self) -> None:
        """Have background grading tried after a wait, unless that is arranged already."""
        if self._watching is None:
            self._steps_seen = self._tables.steps
            self._watching = self._clock.later(_QUIET_SECONDS, self._grade_in_background)

    async def _grade_in_background(self) -> None:
        self._regrading.start()
        self._waits += 1
        from_first, reached_last = self._place == Place(), False
        try:
            # If the coach is busy, or there is a fault, which was logged, try again later.
            with suppress(Refusal, Fault):
                reached_last = await self._grade_onwards()
        finally:
            self._watching = None
        if not (from_first and reached_last and self._is_quiet()):
            self.watch_for_quiet()

    async def _grade_onwards(self) -> bool:
        """Grade player after player, from where it last stopped. Say if it reached the last."""
        while self._may_grade():
            found = await self._next_after(self._place)
            if not found:
                self._place, self._waits = Place(), 0
                return True
            if not self._is_ours(found.guild):
                self._place = Place(found.guild + 1)
                continue
            self._place = found  # first, so that a player whose grading fails holds up nobody
            while await self._grade_some(found.player) and self._may_grade():
                pass
        return False

    def _is_quiet(self) -> bool:
        return self._tables.steps == self._steps_seen

    def _may_grade(self) -> bool:
        return self._is_quiet() or self._waits >= _MOST_WAITS

    async def _next_after(self, place: Place) -> Place | None:
        return await self._database.read(partial(ungraded.next_after, place=place))

    async def _grade_some(self, player: int) -> bool:
        """Grade a player's oldest ungraded rounds. Say whether there are more."""
        now = self._clock.now()
        rounds = await self._database.read(lambda tx: _oldest_ungraded(tx, player, now))
        batch = await grades.grade(self._worker, player, rounds)
        more = await self._database.write(lambda tx: _save(tx, player, batch, now))
        if decisions := [decision for _, grade in batch for decision in grade.decisions]:
            # Have the trainer's lessons for these rules made now, so that no player waits later.
            with suppress(Refusal, Fault):
                await self._courses.get(decisions[-1].advice.situation.position.rules)
        return more


async def _oldest_ungraded(
    tx: Transaction, player: int, now: int
) -> list[tuple[Result, list[Line]]]:
    account = await Wallets(tx, now).peek(player)
    numbers = range(account.graded + 1, account.played + 1)[: grades.ROUNDS_AT_ONCE]
    return await results.with_events(tx, account, numbers)


async def _save(tx: Transaction, player: int, batch: grades.Batch, now: int) -> bool:
    wallets = Wallets(tx, now)
    await wallets.load([player])
    account, numbers = wallets.accounts[player], [result.n for result, _ in batch]
    # Someone else may have graded these meanwhile, or a reset or an erasure voided them.
    if batch and account.graded == numbers[0] - 1:
        skill, mistakes = await results.skill(tx, account), Counter[Mistake]()
        expected = grades.add_up(batch, skill, mistakes)
        await results.save_grades(tx, account, skill, expected, mistakes)
        account.graded = numbers[-1]
    await wallets.save()
    return bool(batch) and account.graded < account.played
