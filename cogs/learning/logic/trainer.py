"""The drills and their tests: judging an answer and choosing the next question.

A question is numbered by how many the player had answered when it was asked, and only the current
number counts. So a second tap answers nothing, and nothing needs to outlive a restart but the
player's rows.
"""

from typing import NamedTuple

from bot.coach.position import open_moves
from bot.coach.practice import counting, drills
from bot.coach.practice.counting import NumberQuestion
from bot.coach.practice.dice import Dice
from bot.coach.practice.drills import ANSWERS, Drill, HandQuestion, Memories, Memory, MissedHand
from bot.coach.practice.lessons import Course, fresh_hand
from cogs.learning import queries
from cogs.learning.logic.course import STAGES, TEST_QUESTIONS, Student, passes
from cogs.learning.queries import Marks

Question = HandQuestion | NumberQuestion


class Press(NamedTuple):
    """The numbers in an answer button's id.

    They are the question's number, its rules' fingerprint, its drill and code, and the answer.
    """

    number: int
    rules: int
    drill: int
    question: int
    answer: int


class Turn(NamedTuple):
    """What the trainer shows. `marks` are those of a test so far, and None in a drill.

    `question` is None when a test is over, or nothing is left to drill.
    """

    drill: Drill
    student: Student
    course: Course
    memories: Memories
    marks: Marks | None
    question: Question | None = None
    last: Question | None = None  # its answer is in the student's progress


async def start(student: Student, drill: Drill, is_test: bool = False) -> Turn:
    """Ask a first question. Nothing is stored until it is answered."""
    if drill is Drill.MISTAKES and student.account.graded < student.account.played:
        await student.casino.grader.catch_up(student.account.id)
    return await _ask(await _turn(student, drill, is_test))


async def judge(student: Student, drill: Drill, press: Press, place_in_test: int | None) -> Turn:
    """Take an answer, and return what to show next.

    A repeat of the latest answer is shown that answer's verdict again. Any other press that is
    out of date gets a new question and no verdict, and a test starts again.
    """
    is_test = place_in_test is not None
    turn = await _turn(student, drill, is_test)
    if press.rules != student.fingerprint:
        return await _ask(turn)
    if not (asked := await _question(turn, press.number, press.question)):
        return await _ask(turn)
    right = is_right(asked, press.answer)
    if right is not None and press.number == student.progress.answered:
        learner, passed, memory = None, None, None
        if is_test:
            marks = (*student.learner.marks[:place_in_test], right)
            learner = student.learner._replace(marks=marks)
            passed = STAGES[drill] if len(marks) == TEST_QUESTIONS and passes(marks) else None
        if isinstance(asked, HandQuestion) and asked.subject:
            memory = asked.subject, asked.hand.chart, turn.memories[asked.subject].answered(right)
        progress = student.progress.after(press.question, press.answer, right)
        turn = await _turn(await student.save(learner, progress, passed, memory), drill, is_test)
    progress, marks = turn.student.progress, turn.student.learner.marks
    is_latest = (progress.answered, progress.question) == (press.number + 1, press.question)
    was_offered = is_right(asked, progress.answer) is not None
    if is_latest and was_offered and place_in_test in (None, len(marks) - 1):
        turn = turn._replace(last=asked, marks=marks if is_test else None)
    return await _ask(turn)


def is_right(question: Question, answer: int) -> bool | None:
    """Return None for an answer that the question does not offer."""
    if isinstance(question, NumberQuestion):
        return question.choices[answer] == question.best if answer < len(question.choices) else None
    move = dict(enumerate(ANSWERS)).get(answer)
    return move in question.accepted if move in question.hand.values else None


async def _turn(student: Student, drill: Drill, is_test: bool) -> Turn:
    course, player, database = await student.course(), student.account.id, student.casino.database
    memories: Memories = {}
    if drill.is_of_the_chart:
        memories = await database.read(queries.memories, player, course)
    return Turn(drill, student, course, memories, () if is_test else None)


async def _ask(turn: Turn) -> Turn:
    """Give a turn its question, which is the same however often the turn is drawn."""
    number, last = turn.student.progress.answered, turn.last
    code: int | None = 0
    if turn.drill.is_of_the_chart:
        # A test asks everyone alike, whatever they know.
        known = turn.memories if turn.marks is None else dict.fromkeys(turn.memories, Memory())
        subject = last.subject if isinstance(last, HandQuestion) else None
        dice = Dice("ask", turn.student.request.user, number)
        code = drills.choose_hand(turn.course, turn.drill, known, subject, dice)
    elif isinstance(last, NumberQuestion) and last.unseen and not last.is_last:
        code = last.code + 1
    if code is None or len(turn.marks or ()) >= TEST_QUESTIONS:
        return turn
    return turn._replace(question=await _question(turn, number, code))


async def _question(turn: Turn, number: int, code: int) -> Question | None:
    user, rules = turn.student.request.user, turn.course.rules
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
            worker = turn.student.casino.quick_worker
            hand = await worker.shared(fresh_hand, rules, missed.cards, missed.upcard, moves)
            return HandQuestion(code, missed, hand, *dice.deal(hand.cards, hand.upcard))
    return drills.chart_question(turn.course, code, dice)
