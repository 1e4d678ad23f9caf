"""The trainer: judging an answer and choosing the next question. No table or chip is involved.

A question is numbered by how many the player had answered when it was asked, and only the current
number counts. So a second tap answers nothing, and nothing needs to outlive a restart but the
player's row.
"""

import zlib
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.coach.position import rules_of_odds
from bot.coach.practice.counting import CHOICES, CountQuestion, count_question
from bot.coach.practice.dice import Dice
from bot.coach.practice.drills import Drill, HandQuestion, Memories, choose_hand, hand_question
from bot.coach.practice.lessons import Course, course
from bot.engine import Move, Rules
from bot.engine.codec import write_rules
from bot.store import Account, Transaction, Wallets
from cogs.learning.queries import training
from cogs.learning.queries.training import Progress

# A button's id names a move by its place in this, and a count by its place among the choices.
ANSWERS = Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT, Move.SURRENDER, Move.INSURE, Move.DECLINE

Question = HandQuestion | CountQuestion


class Press(NamedTuple):
    """The numbers in an answer button's id.

    `number` is the question's number, and `rules` the `fingerprint` of its rules. `question` is a
    hand's code or, when counting, how many questions about this shoe came before it.
    """

    number: int
    rules: int
    drill: int
    question: int
    answer: int


class Answered(NamedTuple):
    question: Question
    answer: Move | int

    @property
    def is_right(self) -> bool:
        return self.answer in self.question.accepted


class Turn(NamedTuple):
    """What the trainer shows. `question` is None when no mistake is left to drill."""

    drill: Drill
    rules: Rules
    course: Course
    progress: Progress
    memories: Memories
    question: Question | None
    last: Answered | None = None


def fingerprint(rules: Rules) -> int:
    """Number a set of rules, so that no answer is judged by others than its screen showed."""
    # Buttons hold the number, so it is made from the stored form, which a new rule leaves alone.
    stored = ", ".join(f"{key}={value!r}" for key, value in write_rules(rules).items())
    return zlib.crc32(f"Rules({stored})".encode())


async def start(casino: Casino, request: Request, drill: Drill) -> Turn:
    """Ask a drill's first question. Nothing is stored until it is answered."""
    rules, course = await _course(casino, request)
    now = casino.clock.now()
    if drill is Drill.MISTAKES:
        found = await casino.database.read(lambda tx: _find(tx, request, now))
        if found.graded < found.played:
            await casino.grader.catch_up(found.id)

    async def work(tx: Transaction) -> tuple[Progress, Memories]:
        account = await _find(tx, request, now)
        progress = await training.progress(tx, account)
        return progress, await training.memories(tx, account, course)

    progress, memories = await casino.database.read(work)
    return _ask(request.user, Turn(drill, rules, course, progress, memories, None))


async def judge(casino: Casino, request: Request, press: Press) -> tuple[Turn, bool]:
    """Return what to show next, and whether the press counted.

    A repeat of the latest answer is shown that answer's verdict again. Any other press that is
    out of date gets a new question and no verdict.
    """
    rules, course = await _course(casino, request)
    drill, now = Drill(press.drill), casino.clock.now()
    asked = None
    if press.rules == fingerprint(rules):
        asked = _question(course, rules, request.user, drill, press.number, press.question)
    given = _answered(asked, press.answer)

    async def work(tx: Transaction) -> tuple[Progress, Memories, bool]:
        wallets = Wallets(tx, now)
        account = await wallets.find(request.guild, request.user, to_change=True)
        progress = await training.progress(tx, account)
        memories = dict(await training.memories(tx, account, course))
        if not given or press.number != progress.answered:
            return progress, memories, False
        account = account or await wallets.register(request.guild, request.user, request.name)
        account.check_welcome(now)
        progress = progress.after(press.question, press.answer, given.is_right)
        await training.save_progress(tx, account.id, progress)
        if isinstance(asked, HandQuestion):
            memory = memories[asked.spot] = memories[asked.spot].answered(given.is_right)
            await training.save_memory(tx, account.id, asked.spot, asked.best, memory)
        await wallets.save()
        return progress, memories, True

    progress, memories, counted = await casino.database.write(work)
    is_latest = (progress.answered, progress.question) == (press.number + 1, press.question)
    last = _answered(asked, progress.answer) if is_latest else None
    turn = Turn(drill, rules, course, progress, memories, None, last)
    return _ask(request.user, turn), counted


async def _course(casino: Casino, request: Request) -> tuple[Rules, Course]:
    rules = (await casino.servers.get(request.guild)).rules(request.channel, request.parent)
    return rules, await casino.slow_worker.shared(course, rules_of_odds(rules))


async def _find(tx: Transaction, request: Request, now: int) -> Account:
    account = await Wallets(tx, now).preview(request.guild, request.user, request.name)
    account.check_welcome(now)
    return account


def _ask(user: int, turn: Turn) -> Turn:
    """Give a turn its question, which is the same however often the turn is drawn."""
    number, last = turn.progress.answered, turn.last.question if turn.last else None
    code: int | None
    if turn.drill is Drill.COUNTING:
        code = last.step + 1 if isinstance(last, CountQuestion) and not last.is_last else 0
    else:
        spot = last.spot if isinstance(last, HandQuestion) else None
        code = choose_hand(turn.course, turn.drill, turn.memories, spot, Dice("ask", user, number))
    if code is None:
        return turn
    return turn._replace(
        question=_question(turn.course, turn.rules, user, turn.drill, number, code)
    )


def _question(
    course: Course, rules: Rules, user: int, drill: Drill, number: int, code: int
) -> Question | None:
    if drill is Drill.COUNTING:  # a shoe is seeded with the number of its first question
        return count_question(rules, code, user, number - code)
    return hand_question(course, rules, code, Dice("deal", user, number))


def _answered(question: Question | None, answer: int) -> Answered | None:
    if isinstance(question, CountQuestion) and answer < CHOICES:
        return Answered(question, question.choices[answer])
    if isinstance(question, HandQuestion) and answer < len(ANSWERS):
        return Answered(question, ANSWERS[answer]) if ANSWERS[answer] in question.moves else None
    return None
