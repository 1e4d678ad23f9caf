"""A learner's place in the course: their rules, the stages passed, and the bets to evaluate."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.parsing.amounts import parse_fixed_amount
from bot.casino.request import Request
from bot.coach.practice.drills import Drill
from bot.coach.practice.lessons import Course, course
from bot.engine import CHIP, Refusal, Rules
from bot.engine.codec import write_rules
from bot.store import Account, Transaction, Wallets
from bot.words import msg
from cogs.learning.queries import course as queries
from cogs.learning.queries import training
from cogs.learning.queries.course import Learner, Stage
from cogs.learning.queries.training import Progress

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


class Standing(NamedTuple):
    user: int
    account: Account
    channel_rules: Rules
    has_begun: bool
    learner: Learner
    progress: Progress
    passed: dict[Stage, int]

    @property
    def rules(self) -> Rules:
        return self.learner.rules or self.channel_rules

    @property
    def next_stage(self) -> Stage | None:
        return next((stage for stage in Stage if stage not in self.passed), None)

    @property
    def fingerprint(self) -> int:
        """Number the rules, so that no answer is judged by others than its screen showed."""
        # Buttons hold the number, so it comes from the stored form, which a new rule leaves alone.
        stored = ", ".join(f"{key}={value!r}" for key, value in write_rules(self.rules).items())
        return zlib.crc32(f"Rules({stored})".encode())


def mistakes_allowed(answers: int) -> int:
    return round(answers / 10)


def passes(marks: tuple[bool, ...]) -> bool:
    return marks.count(False) <= mistakes_allowed(len(marks))


def of_play(rules: Rules) -> Rules:
    """Leave out limits and clocks, so that all who play alike share one course."""
    return Rules(**rules.of_play())


async def course_for(casino: Casino, rules: Rules) -> Course:
    return await casino.slow_worker.shared(course, of_play(rules))


async def standing(casino: Casino, request: Request) -> Standing:
    """Look a player up, and store nothing."""
    rules = (await casino.servers.get(request.guild)).rules(request.channel, request.parent)
    now = casino.clock.now()

    async def work(tx: Transaction) -> Standing:
        account = await Wallets(tx, now).preview(request.guild, request.user, request.name)
        account.check_welcome(now)
        learner = await queries.learner(tx, account.id)
        progress = await training.progress(tx, account.id)
        passed = await queries.stages_passed(tx, account.id) if learner else {}
        return Standing(
            request.user, account, rules, bool(learner), learner or Learner(), progress, passed
        )

    return await casino.database.read(work)


async def enrolled(tx: Transaction, request: Request, now: int) -> int:
    """Return a player's number, and lock their account. One made for them here has no wallet."""
    wallets = Wallets(tx, now)
    account = await wallets.register(request.guild, request.user, request.name)
    account.check_welcome(now)
    await wallets.save()
    return account.id


async def change(casino: Casino, request: Request, edit: Callable[[Learner], Learner]) -> Standing:
    now = casino.clock.now()

    async def work(tx: Transaction) -> None:
        player = await enrolled(tx, request, now)
        await queries.save_learner(tx, player, edit(await queries.learner(tx, player) or Learner()))

    await casino.database.write(work)
    return await standing(casino, request)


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
