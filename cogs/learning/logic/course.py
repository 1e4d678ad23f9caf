"""A learner's place in the course: their rules, the stages passed, and the bets to evaluate."""

import re
import zlib
from contextlib import suppress
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.parsing.amounts import parse_fixed_amount
from bot.casino.request import Request
from bot.coach.practice import lessons
from bot.coach.practice.drills import Drill, Memory, Subject
from bot.engine import CHIP, Move, Refusal, Rules
from bot.engine.codec import write_rules
from bot.store import Account, Transaction, Wallets
from bot.words import msg
from cogs.learning import queries
from cogs.learning.queries import Learner, Marks, Progress, Sitting, Stage

TEST_QUESTIONS = 10
# Each stage's drill, whose questions its test asks too. The whole shoe is a drill of its own.
DRILLS = {
    Stage.CHART: Drill.CHART,
    Stage.RUNNING_COUNT: Drill.RUNNING_COUNT,
    Stage.TRUE_COUNT: Drill.TRUE_COUNT,
    Stage.INDEX_PLAYS: Drill.INDEX_PLAYS,
    Stage.BETTING: Drill.BETTING,
}
STAGES = {drill: stage for stage, drill in DRILLS.items()}


class Student(NamedTuple):
    """A player's training, as one press found it."""

    casino: Casino
    request: Request
    channel_rules: Rules
    account: Account
    has_begun: bool  # the course
    learner: Learner
    progress: Progress
    passed: dict[Stage, int]

    @property
    def rules(self) -> Rules:
        return self.learner.rules or self.channel_rules

    @property
    def rules_of_play(self) -> Rules:
        """Leave out limits and clocks, so that all who play alike share one course."""
        return Rules(**self.rules.of_play())

    @property
    def fingerprint(self) -> int:
        """Number the rules, so that no answer is judged by others than its screen showed."""
        # Buttons hold the number, so it comes from the stored form, which a new rule leaves alone.
        stored = ", ".join(f"{key}={value!r}" for key, value in write_rules(self.rules).items())
        return zlib.crc32(f"Rules({stored})".encode())

    @property
    def shoe(self) -> Sitting | None:
        """Return their latest whole shoe, unless their rules have changed since."""
        sitting = self.learner.shoe
        return sitting if sitting and sitting.rules == self.fingerprint else None

    async def course(self) -> lessons.Course:
        return await self.casino.slow_worker.shared(lessons.course, self.rules_of_play)

    async def save(
        self,
        learner: Learner | None = None,
        progress: Progress | None = None,
        passed: Stage | None = None,
        memory: tuple[Subject, Move, Memory] | None = None,
    ) -> "Student":
        """Store what is given, unless another press has stored something since the look-up.

        Return them as they then stand. An account that is made for them here has no wallet.
        """
        now, request = self.casino.clock.now(), self.request

        async def work(tx: Transaction) -> Student:
            wallets = Wallets(tx, now)
            account = await wallets.register(request.guild, request.user, request.name)
            await wallets.save()
            found = await _load(tx, self.casino, request, self.channel_rules, account, now)
            if (found.learner, found.progress) != (self.learner, self.progress):
                return found
            if learner:
                await queries.save_learner(tx, account.id, learner)
            if progress:
                await queries.save_progress(tx, account.id, progress)
            if passed:
                await queries.pass_stage(tx, account.id, passed, now)
            if memory:
                await queries.save_memory(tx, account.id, *memory)
            return await _load(tx, self.casino, request, self.channel_rules, account, now)

        return await self.casino.database.write(work)


async def look_up(casino: Casino, request: Request) -> Student:
    """Return the asker, and store nothing."""
    rules = (await casino.servers.get(request.guild)).rules(request.channel, request.parent)
    now = casino.clock.now()

    async def work(tx: Transaction) -> Student:
        account = await Wallets(tx, now).preview(request.guild, request.user, request.name)
        return await _load(tx, casino, request, rules, account, now)

    return await casino.database.read(work)


async def _load(
    tx: Transaction, casino: Casino, request: Request, rules: Rules, account: Account, now: int
) -> Student:
    account.check_welcome(now)
    learner = await queries.learner(tx, account.id)
    progress = await queries.progress(tx, account.id)
    passed = await queries.stages_passed(tx, account.id) if learner else {}
    return Student(
        casino, request, rules, account, bool(learner), learner or Learner(), progress, passed
    )


def mistakes_allowed(answers: int) -> int:
    return round(answers / 10)


def passes(marks: Marks) -> bool:
    return marks.count(False) <= mistakes_allowed(len(marks))


def read_bets(text: str, usual: tuple[int, ...]) -> tuple[int, ...]:
    """Read a bet for each true count, or `1-8`: bets that double from where the `usual` rise."""
    bets: tuple[int, ...] = ()
    if re.fullmatch(r"\d{1,3}([ ,;/–-]+\d{1,3}){0,15}", text := text.strip()):
        bets = tuple(map(int, re.findall(r"\d+", text)))
    if len(bets) == 2 and re.search("[–-]", text) and 0 < bets[0] < bets[1]:
        least, most = bets
        doubled = [least * 2**n for n in range(1, 10) if least * 2**n < most]
        return (*[least] * usual.count(1), *doubled, most)
    if not any(bets):
        raise Refusal(
            msg(
                "Enter the bets as whole numbers below 1,000, like `1 2 4 8 12`, or just the "
                "smallest and largest, like `1-8`. Nothing was saved."
            )
        )
    return bets


def read_bankroll(text: str) -> int:
    with suppress(Refusal):
        units, fraction = divmod(parse_fixed_amount(text, "units"), CHIP)
        if 0 < units <= 1_000_000 and not fraction:
            return units
    raise Refusal(
        msg("The bankroll must be a whole number from 1 to 1,000,000. Nothing was saved.")
    )
