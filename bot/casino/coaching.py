"""Hints, reviews, and grading players' rounds when the casino is quiet or someone asks."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from bot.casino.clock import Clock, Timer
from bot.casino.request import Request
from bot.casino.table_runner import TableRunner
from bot.casino.workers import Worker
from bot.coach import grading
from bot.coach.grading import Advice, Graded, RoundGrade
from bot.engine import commands
from bot.engine.refusal import Refusal, Stale
from bot.engine.transcript import Line
from bot.store import results
from bot.store.account import week_of
from bot.store.database import Database, Transaction
from bot.store.faults import Fault
from bot.store.results import Result
from bot.store.wallets import Wallets

_QUIET_SECONDS = 120
_OVERDUE_MS = 15 * 60_000  # a large casino is never quiet, and its boards must fill all the same
_ROUNDS_AT_ONCE = 25
_BATCHES_WHEN_ASKED = 4
_BATCHES_WHEN_OVERDUE = 200

Where = tuple[int, int, int]  # a round's channel, table and number


class Coaching:
    def __init__(
        self, database: Database, tables: TableRunner, clock: Clock, is_ours: Callable[[int], bool]
    ) -> None:
        self._database = database
        self._tables = tables
        self._clock = clock
        self._is_ours = is_ours
        # Two, so that a hint never queues behind a chart or a house edge.
        self.quick = Worker(clock, most_waiting=50, niceness=5)
        self.slow = Worker(clock, most_waiting=10, niceness=15)
        self._watching: Timer | None = None
        self._steps_seen = 0
        self._behind_since: int | None = None

    async def hint(self, request: Request, number: int, round_number: int, version: int) -> Advice:
        """Advise on the player's decision, and note in the log that they asked."""
        self.quick.check_free()
        live = await self._tables.get(request.guild, request.channel, number)
        player = live.player_of(request.user)
        hint = commands.TakeHint(player, round_number, version)
        await self._tables.apply(live, hint, request.interaction)
        round_ = live.state.live
        box = round_.box(player) if round_ else None
        if not round_ or not box or box not in round_.awaited:
            raise Stale
        missed = live.state.cards_since(version)
        seen, now = grading.situation(round_, box, missed), self._clock.now()
        account = await self._database.read(lambda tx: Wallets(tx, now).peek(player))
        return await self.quick.run(grading.advise, seen, account.balance)

    async def review(self, lines: Sequence[Line], player: int, where: Where) -> list[Graded]:
        spare = await self._database.read(lambda tx: results.spare(tx, player, *where))
        return await self.quick.run(grading.review, lines, player, spare)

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
                found = await self._database.read(lambda tx: results.ungraded(tx, guild))
                if not found or found[0] != guild:
                    return
                await self._grade_some(found[1])

    def watch_for_quiet(self) -> None:
        if self._watching is None:
            self._steps_seen = self._tables.steps
            self._behind_since = self._behind_since or self._clock.now()
            self._watching = self._clock.later(_QUIET_SECONDS, self._grade_while_quiet)

    async def _grade_while_quiet(self) -> None:
        finished, after, now = False, 0, self._clock.now()
        owed = _BATCHES_WHEN_OVERDUE if now - (self._behind_since or now) > _OVERDUE_MS else 0
        try:
            while (owed > 0 or self._tables.steps == self._steps_seen) and not finished:
                found = await self._database.read(partial(results.ungraded, first_guild=after + 1))
                if not found:
                    finished, self._behind_since = True, None
                elif not self._is_ours(found[0]):
                    after = found[0]
                else:
                    await self._grade_some(found[1])
                    owed -= 1
        except (Refusal, Fault):
            pass  # the coach is busy, or there is a fault, which was logged: try again later
        finally:
            self._watching = None
        if not finished or self._tables.steps != self._steps_seen:
            self.watch_for_quiet()

    async def _grade_some(self, player: int) -> bool:
        """Grade a player's oldest ungraded rounds. Say whether there are more."""
        now = self._clock.now()
        played, rounds = await self._database.read(lambda tx: _oldest_ungraded(tx, player, now))
        grades = await self.slow.run(grading.grade, rounds, player) if played else []
        return await self._database.write(lambda tx: _save(tx, player, played, grades, now))


async def _oldest_ungraded(
    tx: Transaction, player: int, now: int
) -> tuple[list[Result], list[tuple[list[Line], int]]]:
    account = await Wallets(tx, now).peek(player)
    numbers = range(account.graded + 1, account.played + 1)[:_ROUNDS_AT_ONCE]
    found = await results.with_events(tx, account, numbers)
    return [result for result, _ in found], [(lines, result.spare) for result, lines in found]


async def _save(
    tx: Transaction, player: int, played: list[Result], grades: list[RoundGrade], now: int
) -> bool:
    wallets = Wallets(tx, now)
    await wallets.load([player])
    account = wallets.accounts[player]
    # Someone else may have graded these meanwhile, or a reset or an erasure voided them.
    if played and account.graded == played[0].n - 1:
        skill, expected = await results.skill(tx, account), []
        mistakes: Counter[str] = Counter()
        for result, grade in zip(played, grades, strict=True):
            if skill.week != week_of(result.at):
                skill.week, skill.week_decisions, skill.week_correct = week_of(result.at), 0, 0
            own = [decision for decision in grade.decisions if decision.counts]
            wrong = [decision for decision in own if decision.cost]
            mistakes.update(f"{d.move}|{d.advice.situation}|{d.advice.best}" for d in wrong)
            skill.decisions += len(own)
            skill.week_decisions += len(own)
            skill.correct += len(own) - len(wrong)
            skill.week_correct += len(own) - len(wrong)
            skill.edge_cost += grade.edge_cost
            skill.mistake_cost += sum(decision.cost for decision in grade.decisions)
            expected.append((result.n, round(-skill.edge_cost - skill.mistake_cost)))
        await results.save_grades(tx, account, skill, expected, mistakes)
        account.graded = played[-1].n
    await wallets.save()
    return bool(played) and account.graded < account.played
