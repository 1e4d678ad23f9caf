"""The drills and their tests: judging an answer and choosing the next question.

A question is numbered by how many the player had answered when it was asked, and only the current
number counts. So a second tap answers nothing, and nothing needs to outlive a restart but the
player's rows.
"""

from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.coach.position import open_moves
from bot.coach.practice import counting, drills
from bot.coach.practice.counting import CountQuestion, ShoeQuestion
from bot.coach.practice.dice import Dice
from bot.coach.practice.drills import Drill, HandQuestion, Memories, Memory, MissedHand
from bot.coach.practice.lessons import Course, fresh_hand
from bot.engine import Move
from bot.store import Transaction
from cogs.learning.logic import course
from cogs.learning.logic.course import STAGES, TEST_QUESTIONS, Standing
from cogs.learning.queries import course as learners
from cogs.learning.queries import training
from cogs.learning.queries.course import Learner

# A button's id names a move by its place in this, and a number by its place among the choices.
ANSWERS = Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT, Move.SURRENDER, Move.INSURE, Move.DECLINE

Question = HandQuestion | CountQuestion | ShoeQuestion


class Press(NamedTuple):
    """The numbers in an answer button's id.

    They are the question's number, its rules' fingerprint, its drill and code, and the answer.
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
        if isinstance(self.question, HandQuestion):
            return self.answer in self.question.accepted
        return self.answer == self.question.best


class Turn(NamedTuple):
    """What the trainer shows. `marks` are those of a test so far, and None in a drill.

    `question` is None when a test is over, or nothing is left to drill.
    """

    drill: Drill
    standing: Standing
    course: Course
    memories: Memories
    marks: tuple[bool, ...] | None
    question: Question | None = None
    last: Answered | None = None


async def start(casino: Casino, request: Request, drill: Drill, is_test: bool = False) -> Turn:
    """Ask a first question. Nothing is stored until it is answered."""
    standing = await course.standing(casino, request)
    if drill is Drill.MISTAKES and standing.account.graded < standing.account.played:
        await casino.grader.catch_up(standing.account.id)
    return await _ask(casino, await _turn(casino, standing, drill, is_test))


async def judge(
    casino: Casino, request: Request, press: Press, place_in_test: int | None = None
) -> tuple[Turn, bool]:
    """Return what to show next, and whether the press counted.

    A repeat of the latest answer is shown that answer's verdict again. Any other press that is
    out of date gets a new question and no verdict, and a test starts again.
    """
    standing, is_test = await course.standing(casino, request), place_in_test is not None
    turn = await _turn(casino, standing, Drill(press.drill), is_test)
    asked = None
    if press.rules == standing.fingerprint:
        asked = await _question(casino, turn, press.number, press.question)
    given, now = _answered(asked, press.answer), casino.clock.now()

    async def save(tx: Transaction) -> bool:
        player = await course.enrolled(tx, request, now)
        progress = await training.progress(tx, player)
        if not given or progress.answered != press.number:
            return False
        progress = progress.after(press.question, press.answer, given.is_right)
        await training.save_progress(tx, player, progress)
        if isinstance(asked, HandQuestion) and asked.subject:
            memory = turn.memories[asked.subject].answered(given.is_right)
            await training.save_memory(tx, player, asked.subject, asked.hand.chart, memory)
        if is_test:
            learner = await learners.learner(tx, player) or Learner()
            marks = (*learner.marks[:place_in_test], given.is_right)
            await learners.save_learner(tx, player, learner._replace(marks=marks))
            if len(marks) == TEST_QUESTIONS and course.passes(marks):
                await learners.pass_stage(tx, player, STAGES[turn.drill], now)
        return True

    counted = False
    if given and press.number == standing.progress.answered:
        counted = await casino.database.write(save)
        standing = await course.standing(casino, request)
        turn = await _turn(casino, standing, turn.drill, is_test)
    progress, marks = standing.progress, standing.learner.marks
    is_latest = (progress.answered, progress.question) == (press.number + 1, press.question)
    if is_latest and place_in_test in (None, len(marks) - 1):
        turn = turn._replace(
            last=_answered(asked, progress.answer), marks=marks if is_test else None
        )
    return await _ask(casino, turn), counted


async def _turn(casino: Casino, standing: Standing, drill: Drill, is_test: bool) -> Turn:
    lessons, player = await course.course_for(casino, standing.rules), standing.account.id
    memories: Memories = {}
    if drill.is_of_the_chart:
        memories = await casino.database.read(lambda tx: training.memories(tx, player, lessons))
    return Turn(drill, standing, lessons, memories, () if is_test else None)


async def _ask(casino: Casino, turn: Turn) -> Turn:
    """Give a turn its question, which is the same however often the turn is drawn."""
    number, last = turn.standing.progress.answered, turn.last.question if turn.last else None
    code: int | None = 0
    if turn.drill.is_of_the_chart:
        # A test asks everyone alike, whatever they know.
        known = turn.memories if turn.marks is None else dict.fromkeys(turn.memories, Memory())
        subject = last.subject if isinstance(last, HandQuestion) else None
        dice = Dice("ask", turn.standing.user, number)
        code = drills.choose_hand(turn.course, turn.drill, known, subject, dice)
    elif isinstance(last, CountQuestion) and not last.is_last:
        code = last.code + 1
    if code is None or len(turn.marks or ()) >= TEST_QUESTIONS:
        return turn
    return turn._replace(question=await _question(casino, turn, number, code))


async def _question(casino: Casino, turn: Turn, number: int, code: int) -> Question | None:
    user, rules = turn.standing.user, turn.course.rules
    dice = Dice("deal", user, number)
    match turn.drill:
        case Drill.COUNTING | Drill.RUNNING_COUNT:
            first = number - code  # a shoe is seeded with the number of its first question
            both = turn.drill is Drill.COUNTING
            return counting.count_question(rules, code, user, first, true_counts=both)
        case Drill.TRUE_COUNT:
            return counting.tray_question(rules, dice)
        case Drill.INDEX_PLAYS:
            return drills.index_question(turn.course, dice)
        case Drill.BETTING:
            return counting.bet_question(rules, turn.course.bets, dice)
    for missed in turn.memories:
        if isinstance(missed, MissedHand) and missed.code == code:
            moves = open_moves(rules, missed.cards).intersection(missed.moves)
            hand = await casino.quick_worker.shared(fresh_hand, rules, *missed[:2], moves)
            return HandQuestion(code, missed, hand, *dice.deal(hand.cards, hand.upcard))
    return drills.chart_question(turn.course, code, dice)


def _answered(question: Question | None, answer: int) -> Answered | None:
    if isinstance(question, HandQuestion):
        move = dict(enumerate(ANSWERS)).get(answer)
        return Answered(question, move) if move and move in question.hand.values else None
    if question and answer < len(question.choices):
        return Answered(question, question.choices[answer])
    return None
