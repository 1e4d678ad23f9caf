"""The last stage: a whole shoe, whose every count, bet and move is graded. It stakes no chips."""

from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.coach import grading
from bot.coach.counting import bet_at, index_play, true_count
from bot.coach.practice.dice import Dice
from bot.coach.practice.lessons import Course
from bot.coach.practice.whole_shoe import Ask, Skill, replay
from bot.engine import Move, Refusal
from bot.store import Transaction
from bot.words import msg
from cogs.learning.logic import course
from cogs.learning.logic.course import Standing
from cogs.learning.queries import course as learners
from cogs.learning.queries.course import Sitting, Stage, Step


class Shoe(NamedTuple):
    """`asks` has what each step answered, and then what waits, which is None at the end."""

    standing: Standing
    course: Course
    sitting: Sitting
    asks: list[Ask | None]

    @property
    def answered(self) -> list[tuple[Ask, Step]]:
        return list(zip(filter(None, self.asks), self.sitting.steps, strict=False))

    def marks(self, skill: Skill) -> tuple[bool, ...]:
        return tuple(step.is_right for ask, step in self.answered if ask.skill is skill)

    @property
    def passes(self) -> bool:
        return not self.asks[-1] and all(course.passes(self.marks(skill)) for skill in Skill)


def latest(standing: Standing) -> Sitting | None:
    """Return the learner's latest shoe, unless their rules have changed since."""
    sitting = standing.learner.shoe
    return sitting if sitting and sitting.rules == standing.fingerprint else None


async def begin(casino: Casino, request: Request, is_test: bool) -> Shoe:
    standing = await course.standing(casino, request)
    last = standing.learner.shoe.seed if standing.learner.shoe else 0
    seed = Dice(request.user, standing.progress.answered, last).below(2**32)
    sitting = Sitting(seed, standing.fingerprint, is_test)
    await course.change(casino, request, lambda learner: learner._replace(shoe=sitting))
    return await go_on(casino, request, seed)


async def go_on(
    casino: Casino, request: Request, seed: int, number: int = -1, answer: int = 0
) -> Shoe:
    """Return a shoe as it stands, after this answer if its `number` is the one that waits."""
    standing = await course.standing(casino, request)
    sitting = latest(standing)
    if not sitting or sitting.seed != seed:
        raise Refusal(
            msg("You have started another shoe, or the rules have changed. Use `/blackjack train`.")
        )
    lessons = await course.course_for(casino, standing.rules)
    answers = [step.answer for step in sitting.steps]
    asks = replay(lessons.rules, seed, [*answers, answer] if number == len(answers) else answers)
    if not (ask := asks[len(answers)]) or len(asks) == len(answers) + 1:
        return Shoe(standing, lessons, sitting, asks)
    steps = (*sitting.steps, await _graded(casino, lessons, ask, answer))
    shoe, now = Shoe(standing, lessons, sitting._replace(steps=steps), asks), casino.clock.now()

    async def save(tx: Transaction) -> bool:
        player = await course.enrolled(tx, request, now)
        learner = await learners.learner(tx, player)
        if not learner or learner.shoe != sitting:
            return False
        await learners.save_learner(tx, player, learner._replace(shoe=shoe.sitting))
        if sitting.is_test and shoe.passes:
            await learners.pass_stage(tx, player, Stage.WHOLE_SHOE, now)
        return True

    # If another press got there first, show what that one did.
    return shoe if await casino.database.write(save) else await go_on(casino, request, seed)


async def _graded(casino: Casino, lessons: Course, ask: Ask, answer: int) -> Step:
    if ask.skill is Skill.COUNT:
        due = ask.choices.index(ask.running)
        return Step(answer, due, answer == due)
    if ask.skill is Skill.BET:
        due, exact = (
            ask.choices.index(bet_at(lessons.bets, true_count(ask.running, left)))
            for left in (ask.left_by_eye(lessons.rules), ask.unseen.size)
        )
        return Step(answer, due, answer in (due, exact))
    assert ask.shown
    seen = grading.situation(ask.shown, ask.shown.boxes[0])
    advice = await casino.quick_worker.run(grading.advise, seen)
    plays = [play for play in lessons.plays if play.upcard == seen.position.upcard]
    taught = [play for play in plays if play in lessons.taught]
    move, _ = index_play(taught, seen.position.hand, advice.values, advice.chart, seen.true_count)
    is_right = not grading.judge(advice, Move(str(ask.choices[answer])), plays).cost
    return Step(answer, ask.choices.index(move), is_right, move is not advice.chart)
