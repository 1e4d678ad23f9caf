"""The last stage: a whole shoe, whose every count, bet and move is graded. It stakes no chips.

The tables' own engine deals it. A seed and the answers so far fix every card.
"""

from collections.abc import Generator, Sequence
from enum import Enum, auto
from functools import partial
from itertools import count
from typing import NamedTuple

from bot.cards import Card
from bot.casino.casino import Casino
from bot.coach.counting import DECK_SIZE, bet_at, index_play, running_count, true_count
from bot.coach.grading import advise, by_value, judge, situation
from bot.coach.practice.counting import around, cards_dealt, judged_by_eye
from bot.coach.practice.dice import Dice
from bot.coach.practice.lessons import RAISES, Course
from bot.engine import CHIP, Bet, Move, Phase, Refusal, Round, Rules, dealer
from bot.engine.round import evolve_round, legal_moves, start_round
from bot.engine.shoe import Shoe
from bot.words import msg
from cogs.learning.logic.course import Student, passes
from cogs.learning.queries import Marks, Sitting, Stage, Step

_ROUNDS_TO_COUNT = 5  # the running count is asked this often, and at the cut card


class Skill(Enum):
    COUNT = auto()
    BET = auto()
    PLAY = auto()


class Ask(NamedTuple):
    """`shown` is the round in play, or the one that has just ended if it has not been shown yet."""

    skill: Skill
    round_number: int
    shown: Round | None
    unseen: Shoe
    choices: Sequence[int | Move]

    @property
    def running(self) -> int:
        return running_count(by_value(self.unseen))

    def left_by_eye(self, rules: Rules) -> int:
        step = judged_by_eye(rules)
        return step * round(self.unseen.size / step)


class Played(NamedTuple):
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


async def begin(student: Student, is_test: bool) -> Played:
    last = student.learner.shoe.seed if student.learner.shoe else 0
    seed = Dice(student.request.user, student.progress.answered, last).below(2**32)
    sitting = Sitting(seed, student.fingerprint, is_test)
    return await go_on(await student.save(student.learner._replace(shoe=sitting)), seed)


async def go_on(student: Student, seed: int, number: int = -1, answer: int = 0) -> Played:
    """Return a shoe as it stands, after this answer if its `number` is the one that waits."""
    if not (sitting := student.shoe) or sitting.seed != seed:
        raise Refusal(
            msg("You have started another shoe, or the rules have changed. Use `/blackjack train`.")
        )
    course = await student.course()
    dealing = _asks(course.rules, seed)
    asks = [next(dealing), *(dealing.send(step.answer) for step in sitting.steps)]
    if not (ask := asks[-1]) or number != len(sitting.steps) or answer >= len(ask.choices):
        return Played(course, sitting, asks)
    steps = (*sitting.steps, await _graded(student.casino, course, ask, answer))
    shoe = Played(course, sitting._replace(steps=steps), [*asks, dealing.send(answer)])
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
    seen = situation(ask.shown, ask.shown.boxes[0])
    advice = await casino.quick_worker.run(advise, seen)
    plays = [play for play in course.plays if play.upcard == seen.position.upcard]
    taught = [play for play in plays if play in course.taught]
    move, _ = index_play(taught, seen.position.hand, advice.values, advice.chart, seen.true_count)
    is_right = not judge(advice, Move(str(ask.choices[answer])), plays).cost
    return Step(answer, ask.choices.index(move), is_right, move is not advice.chart)


def _asks(rules: Rules, seed: int) -> Generator[Ask | None, int, None]:
    """Yield each question, and None at the end. Each is sent a place among its choices."""
    shoe, round_, units = Shoe.fresh(rules.decks), None, (1, *RAISES)
    for played in count():
        is_over = rules.decks * DECK_SIZE - shoe.size >= cards_dealt(rules)
        if is_over or (played and played % _ROUNDS_TO_COUNT == 0):
            choices = around(running_count(by_value(shoe)), Dice("count", seed, played))
            yield Ask(Skill.COUNT, played, round_, shoe, choices)
            round_ = None
        if is_over:
            break
        number, draw = played + 1, partial(_draw, seed, played)
        bet = Bet(1, units[(yield Ask(Skill.BET, number, round_, shoe, units))] * CHIP)
        round_ = start_round(dealer.deal(number, 0, rules, shoe, (bet,), draw), rules)
        while round_.phase is not Phase.ENDED:
            if not (event := dealer.next_duty(round_, draw, 0, b"")):
                moves = legal_moves(round_, round_.boxes[0])
                move = moves[(yield Ask(Skill.PLAY, number, round_, round_.shoe, moves))]
                event = dealer.judge(round_, round_.boxes[0], move, draw, 0)
            round_ = evolve_round(round_, event)
        shoe = round_.shoe
    yield None


def _draw(seed: int, round_number: int, shoe: Shoe, drawn: int) -> Card:
    return shoe.card_at(Dice("card", seed, round_number, drawn).below(shoe.size))
