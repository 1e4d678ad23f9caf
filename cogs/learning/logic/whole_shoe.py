"""The last stage: a whole shoe, whose every count, bet and move is graded. It stakes no chips."""

from typing import NamedTuple

from bot.casino.casino import Casino
from bot.coach import grading
from bot.coach.counting import bet_at, index_play, true_count
from bot.coach.practice.dice import Dice
from bot.coach.practice.lessons import Course
from bot.coach.practice.whole_shoe import Ask, Skill, replay
from bot.engine import Move, Refusal
from bot.words import msg
from cogs.learning.logic.course import Student, passes
from cogs.learning.queries import Marks, Sitting, Stage, Step


class Shoe(NamedTuple):
    """`asks` has what each step answered, and then what waits, which is None at the end."""

    course: Course
    sitting: Sitting
    asks: list[Ask | None]

    @property
    def answered(self) -> list[tuple[Ask, Step]]:
        return list(zip(filter(None, self.asks), self.sitting.steps, strict=False))

    def marks(self, skill: Skill) -> Marks:
        return tuple(step.is_right for ask, step in self.answered if ask.skill is skill)

    @property
    def passes(self) -> bool:
        return not self.asks[-1] and all(passes(self.marks(skill)) for skill in Skill)


async def begin(student: Student, is_test: bool) -> Shoe:
    last = student.learner.shoe.seed if student.learner.shoe else 0
    seed = Dice(student.request.user, student.progress.answered, last).below(2**32)
    sitting = Sitting(seed, student.fingerprint, is_test)
    return await go_on(await student.save(student.learner._replace(shoe=sitting)), seed)


async def go_on(student: Student, seed: int, number: int = -1, answer: int = 0) -> Shoe:
    """Return a shoe as it stands, after this answer if its `number` is the one that waits."""
    if not (sitting := student.shoe) or sitting.seed != seed:
        raise Refusal(
            msg("You have started another shoe, or the rules have changed. Use `/blackjack train`.")
        )
    course, answers = await student.course(), [step.answer for step in sitting.steps]
    asks = replay(course.rules, seed, [*answers, answer] if number == len(answers) else answers)
    if not (ask := asks[len(answers)]) or len(asks) == len(answers) + 1:
        return Shoe(course, sitting, asks)
    steps = (*sitting.steps, await _graded(student.casino, course, ask, answer))
    shoe = Shoe(course, sitting._replace(steps=steps), asks)
    passed = Stage.WHOLE_SHOE if sitting.is_test and shoe.passes else None
    student = await student.save(student.learner._replace(shoe=shoe.sitting), passed=passed)
    # If another press got there first, show what that one did.
    return shoe if student.shoe == shoe.sitting else await go_on(student, seed)


async def _graded(casino: Casino, course: Course, ask: Ask, answer: int) -> Step:
    if ask.skill is Skill.COUNT:
        due = ask.choices.index(ask.running)
        return Step(answer, due, answer == due)
    if ask.skill is Skill.BET:
        due, exact = (
            ask.choices.index(bet_at(course.bets, true_count(ask.running, left)))
            for left in (ask.left_by_eye(course.rules), ask.unseen.size)
        )
        return Step(answer, due, answer in (due, exact))
    assert ask.shown
    seen = grading.situation(ask.shown, ask.shown.boxes[0])
    advice = await casino.quick_worker.run(grading.advise, seen)
    plays = [play for play in course.plays if play.upcard == seen.position.upcard]
    taught = [play for play in plays if play in course.taught]
    move, _ = index_play(taught, seen.position.hand, advice.values, advice.chart, seen.true_count)
    is_right = not grading.judge(advice, Move(str(ask.choices[answer])), plays).cost
    return Step(answer, ask.choices.index(move), is_right, move is not advice.chart)
