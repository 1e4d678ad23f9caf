"""Grading players' rounds: in the background when the casino is quiet, or when someone asks."""

from collections.abc import Callable
from contextlib import suppress

from bot.casino.clock import Clock
from bot.casino.scheduler import Scheduler
from bot.casino.tables.table_runner import TableRunner
from bot.casino.workers import Worker
from bot.coach.grading import Mistake, grade
from bot.engine import Refusal
from bot.engine.transcript import Line
from bot.store import Database, Fault, Transaction, Wallets, grading, results
from bot.store.account import week_of
from bot.store.grading import Cursor, Progress
from bot.store.results import Result
from bot.store.shares import GradedRounds, shares

_ROUNDS_AT_ONCE = 25
_QUIET_SECONDS = 120  # without a step at any table
# After this many waits, grading goes ahead: a large casino may never be quiet.
_MOST_WAITS = 8
_BATCHES_WHEN_ASKED = 4
_GRADING = ("Grading rounds",)


class Grader:
    """`is_ours` says whether this process serves a server."""

    def __init__(
        self,
        database: Database,
        tables: TableRunner,
        worker: Worker,
        clock: Clock,
        scheduler: Scheduler,
        is_ours: Callable[[int], bool],
    ) -> None:
        self._database = database
        self._tables = tables
        self._worker = worker
        self._clock = clock
        self._is_ours = is_ours
        self._scheduler = scheduler
        self._steps_seen = 0
        self._waits = 0  # since background grading last reached the last player
        self._cursor = Cursor()  # where background grading has got to

    async def catch_up(self, player: int) -> None:
        """Grade a bounded number of a player's rounds now, if the coach has time."""
        with suppress(Refusal, Fault):
            for _ in range(_BATCHES_WHEN_ASKED):
                if not await self._grade_some(player):
                    return

    async def catch_up_server(self, guild: int) -> None:
        """Grade a bounded number of a server's rounds now, if the coach has time."""
        with suppress(Refusal, Fault):
            for _ in range(_BATCHES_WHEN_ASKED):
                found = await self._database.read(grading.next_after, Cursor(guild))
                if not found or found.guild != guild:
                    return
                await self._grade_some(found.player)

    def watch_for_quiet(self) -> None:
        """Have background grading tried after a wait, unless that is arranged already."""
        if _GRADING not in self._scheduler:
            self._wait()

    def _wait(self) -> None:
        self._steps_seen = self._tables.steps
        self._scheduler.after(_QUIET_SECONDS, _GRADING, self._grade_in_background)

    async def _grade_in_background(self) -> None:
        self._waits += 1
        from_first = self._cursor == Cursor()
        # If the coach is busy, or there is a fault, which was logged, wait and go on.
        with suppress(Refusal, Fault):
            if await self._grade_onwards() and from_first and self._is_quiet():
                return
        self._wait()

    async def _grade_onwards(self) -> bool:
        """Grade player after player, from where it last stopped. Say if it reached the last."""
        while self._may_grade():
            found = await self._database.read(grading.next_after, self._cursor)
            if not found:
                self._cursor, self._waits = Cursor(), 0
                return True
            if not self._is_ours(found.guild):
                self._cursor = Cursor(found.guild + 1)
                continue
            self._cursor = found  # first, so that a player whose grading fails holds up nobody
            while await self._grade_some(found.player) and self._may_grade():
                pass
        return False

    def _is_quiet(self) -> bool:
        return self._tables.steps == self._steps_seen

    def _may_grade(self) -> bool:
        return self._is_quiet() or self._waits >= _MOST_WAITS

    async def _grade_some(self, player: int) -> bool:
        """Grade the next batch of a player's rounds. Say whether there are more."""
        now = self._clock.now()

        async def read(tx: Transaction) -> tuple[range, list[tuple[Result, list[Line]]]]:
            account = await Wallets(tx, now).peek(player)
            progress = await grading.load(tx, account)
            last = account.graded if progress.is_regrade else account.played
            numbers = range(progress.graded + 1, last + 1)[:_ROUNDS_AT_ONCE]
            return numbers, await results.with_events(tx, account, numbers)

        numbers, rounds = await self._database.read(read)
        played = [(lines, result.spare) for result, lines in rounds]
        grades = await self._worker.run(grade, played, player) if played else []
        graded = [(result, one) for (result, _), one in zip(rounds, grades, strict=True)]

        async def save(tx: Transaction) -> bool:
            wallets = Wallets(tx, now)
            await wallets.load([player])  # which locks out other grading of this player
            account = wallets.accounts[player]
            progress = await grading.load(tx, account)
            # Someone else may have graded these meanwhile, or a reset or an erasure voided them.
            if progress.graded == numbers.start - 1 and (numbers or account.user_id):
                await results.save_expected(tx, player, _add_up(graded, progress))
                progress = progress._replace(graded=progress.graded + len(numbers))
                await grading.save(tx, account, progress)
                for share in shares():
                    if share.graded:
                        await share.graded(tx, account, graded, now)
            await wallets.save()
            return progress.graded < account.played

        return await self._database.write(save)


def _add_up(rounds: GradedRounds, progress: Progress) -> list[tuple[int, int]]:
    """Add grades to the totals. Return the season's expected result after each round n."""
    skill, mistakes, expected = progress.skill, progress.mistakes, []
    for result, (decisions, edge_cost, _) in rounds:
        if skill.week != week_of(result.at):
            skill.begin_week(week_of(result.at))
        own = [decision for decision in decisions if decision.counts]
        wrong = [decision for decision in own if decision.cost]
        mistakes.update(Mistake.made(d.move, d.advice.situation, d.advice.chart) for d in wrong)
        skill.decisions += len(own)
        skill.week_decisions += len(own)
        skill.correct += len(own) - len(wrong)
        skill.week_correct += len(own) - len(wrong)
        skill.edge_cost += edge_cost
        skill.mistake_cost += sum(decision.cost for decision in decisions)
        skill.forced_cost += sum(decision.lost for decision in decisions if decision.forced)
        costs = skill.edge_cost + skill.mistake_cost + skill.forced_cost
        expected.append((result.n, round(-costs)))
    return expected
