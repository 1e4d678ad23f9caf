"""`/blackjack train`: one private message, which each press edits."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from discord import Embed, app_commands

from bot.coach.counting import DECK_SIZE
from bot.coach.grading import fresh_edge
from bot.coach.position import VALUES, rules_of_odds
from bot.coach.practice import lessons
from bot.coach.practice.counting import NumberQuestion
from bot.coach.practice.drills import Drill
from bot.engine import Refusal
from bot.engine.presets import PRESETS
from bot.ui.embeds import FELT, illustrate
from bot.ui.forms import typed
from bot.ui.images.strategy_chart import strategy_png
from bot.ui.routing import COSTLY, BaseCog, Context, Route, Waits, served
from bot.words import Text, msg
from cogs.learning.logic import trainer, whole_shoe
from cogs.learning.logic.course import DRILLS, Student, look_up, read_bankroll, read_bets
from cogs.learning.logic.trainer import Press, Turn
from cogs.learning.queries import Stage
from cogs.learning.screens import course as screens
from cogs.learning.screens.parts import Screen
from cogs.learning.screens.pictures import mastery_png, tray_png
from cogs.learning.screens.trainer import chart_screen, trainer_screen
from cogs.learning.screens.whole_shoe import shoe_screen

_DRILLS = {
    "whole chart": Drill.CHART,
    "hard hands": Drill.HARD,
    "soft hands": Drill.SOFT,
    "pairs": Drill.PAIRS,
    "my mistakes": Drill.MISTAKES,
    "counting": Drill.COUNTING,
}
_STEPS_A_SIGN = 3  # of progress, as each is a request to Discord


class Train(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        answer = len(Press._fields)
        # The second tap of a last answer must not close its result, so most of these wait.
        routes = {
            "train": Route(self._answer, answer, waits=Waits.ALWAYS),
            "train-test": Route(self._answer, 1 + answer, waits=Waits.ALWAYS),
            "train-open": Route(self._open, 0, points=1),
            "train-drill": Route(self._resume, 0, points=1),
            "train-chart": Route(self._my_chart, 1, points=COSTLY),
            "train-back": Route(self._resume, 1, 1, Waits.ALWAYS),
            "course": Route(self._course, 0, 1, Waits.ALWAYS),
            "course-stage": Route(self._lesson, 1, 1, Waits.ALWAYS),
            "course-stages": Route(self._lesson, 0, points=1),
            "course-test": Route(self._test, 1, 1, Waits.ALWAYS),
            "course-chart": Route(self._strategy_chart, 1, COSTLY),
            "course-rules": Route(self._rules, 0, points=1),
            "course-preset": Route(self._choose_rules, 0, points=1),
            "course-form": Route(self._rules_form, 1, points=1),
            "course-set": Route(self._set_rules, 0, COSTLY),
            "course-begin": Route(self._begin, 0, points=1),
            "course-worth": Route(self._worth, 0, 1, Waits.ALWAYS),
            "course-bets": Route(self._bets_form, 0, points=1),
            "course-set-bets": Route(self._set_bets, 0, points=1),
            "shoe-new": Route(self._new_shoe, 0, 1, Waits.ALWAYS),
            "shoe": Route(self._shoe, 1, points=1),
            "shoe-answer": Route(self._shoe, 3, waits=Waits.ALWAYS),
        }
        return {
            action: route._replace(handler=partial(self._with_student, route.handler))
            for action, route in routes.items()
        }

    async def _with_student(self, handler: Callable[..., Any], ctx: Context, *numbers: int) -> None:
        await handler(ctx, await look_up(self.casino, ctx.request), *numbers)

    @app_commands.command(
        description="Learn the best moves and card counting, free and with no clock"
    )
    @app_commands.describe(drill="What to practise, or the course")
    @served(1)
    async def train(
        self,
        ctx: Context,
        drill: Literal[
            "course", "whole chart", "hard hands", "soft hands", "pairs", "my mistakes", "counting"
        ]
        | None = None,
    ) -> None:
        student = await look_up(self.casino, ctx.request)
        if drill == "course" or (student.has_begun and not drill):
            await ctx.private(**await self._where_they_stand(ctx, student))
        else:
            await self._open(ctx, student, _DRILLS[drill or "whole chart"])

    # The drills and their tests

    async def _open(self, ctx: Context, student: Student, drill: Drill = Drill.CHART) -> None:
        turn = await trainer.start(student, drill)
        await ctx.private(**trainer_screen(turn, None, self.cards.write, ctx.say))

    async def _answer(self, ctx: Context, student: Student, *numbers: int) -> None:
        """In a test, the numbers begin with the question's place in it."""
        press = Press(*numbers[-len(Press._fields) :])
        place = numbers[0] if len(numbers) > len(press) else None
        turn = await trainer.judge(student, _drill(press.drill), press, place)
        if turn.student.progress == student.progress and not self.dispatcher.tolerates_refusal(ctx):
            await ctx.acknowledge()
        elif press.rules != student.fingerprint:
            await self._ask(ctx, turn, msg("The rules here have changed, so that didn't count."))
        else:
            await self._ask(ctx, turn, msg("That question was out of date, so it didn't count."))

    async def _resume(self, ctx: Context, student: Student, drill: int | None = None) -> None:
        """Open the drill that a button names, or that was chosen in a select."""
        chosen = _drill("".join(ctx.chosen) if drill is None else drill)
        await self._ask(ctx, await trainer.start(student, chosen))

    async def _test(self, ctx: Context, student: Student, stage: int) -> None:
        if stage in DRILLS:
            await self._ask(ctx, await trainer.start(student, DRILLS[Stage(stage)], is_test=True))
        else:
            await self._new_shoe(ctx, student, is_test=True)

    async def _ask(self, ctx: Context, turn: Turn, if_no_verdict: Text | None = None) -> None:
        question, decks, png = turn.question, turn.course.rules.decks, None
        if turn.drill is Drill.TRUE_COUNT and isinstance(question, NumberQuestion):
            discards = decks * DECK_SIZE - question.cards_left
            png = await self.casino.slow_worker.shared(tray_png, decks, discards, ctx.say)
        await _show(ctx, trainer_screen(turn, if_no_verdict, self.cards.write, ctx.say), png)

    async def _my_chart(self, ctx: Context, student: Student, drill: int) -> None:
        turn = await trainer.start(student, Drill.CHART)
        cells = {
            spot: (one.move, turn.memories[spot].level) for spot, one in turn.course.lessons.items()
        }
        png = await self.casino.slow_worker.run(mastery_png, cells, ctx.say)
        await _show(ctx, chart_screen(turn._replace(drill=_drill(drill)), ctx.say), png)

    async def _new_shoe(self, ctx: Context, student: Student, is_test: bool = False) -> None:
        shoe = await whole_shoe.begin(student, is_test)
        await _show(ctx, shoe_screen(shoe, self.cards.write, ctx.say))

    async def _shoe(self, ctx: Context, student: Student, *numbers: int) -> None:
        shoe = await whole_shoe.go_on(student, *numbers)
        await _show(ctx, shoe_screen(shoe, self.cards.write, ctx.say))

    # The course

    async def _course(self, ctx: Context, student: Student) -> None:
        await _show(ctx, await self._where_they_stand(ctx, student))

    async def _begin(self, ctx: Context, student: Student) -> None:
        await self._course(ctx, await student.save(student.learner))

    async def _where_they_stand(self, ctx: Context, student: Student) -> Screen:
        if not student.has_begun:
            return await self._rules_screen(ctx, student)
        return screens.overview(student, await self.casino.house_edge(student.rules), ctx.say)

    async def _lesson(self, ctx: Context, student: Student, stage: int = 0) -> None:
        course = await self._course_for(ctx, student)
        chosen = Stage(stage or int("".join(ctx.chosen)))
        await _show(ctx, screens.lesson_screen(chosen, student, course, ctx.say))

    async def _strategy_chart(self, ctx: Context, student: Student, with_indices: int) -> None:
        rules, embed = student.rules_of_play, Embed(colour=FELT)
        png = await self.casino.slow_worker.shared(strategy_png, rules, ctx.say, bool(with_indices))
        await ctx.private(None, embed=embed, file=illustrate(embed, png))

    async def _worth(self, ctx: Context, student: Student) -> None:
        course = await self._course_for(ctx, student)
        await _show(ctx, screens.worth_screen(student, course, ctx.say))

    async def _bets_form(self, ctx: Context, student: Student) -> None:
        bets = student.learner.bets or (await student.course()).bets
        await ctx.form(screens.bets_form(bets, student.learner.bankroll, ctx.say))

    async def _set_bets(self, ctx: Context, student: Student) -> None:
        answers, usual = typed(ctx.interaction.data), (await student.course()).bets
        bets = read_bets(answers.get("bets", ""), usual)
        bankroll = read_bankroll(answers.get("bankroll", ""))
        own = () if bets == usual else bets  # so that the course's go on following the rules
        learner = student.learner._replace(bets=own, bankroll=bankroll)
        await self._worth(ctx, await student.save(learner))

    async def _course_for(self, ctx: Context, student: Student) -> lessons.Course:
        rules = student.rules_of_play
        if not self.casino.slow_worker.has(lessons.course, rules):
            await self._work_out(ctx, lessons.prepare, [(rules, upcard) for upcard in VALUES])
        return await student.course()

    async def _work_out(self, ctx: Context, job: Callable[..., Any], steps: list[Any]) -> None:
        """Run a shared job for each step. A press shows progress, as Discord does for a command."""
        worker = self.casino.slow_worker
        steps = [step for step in dict.fromkeys(steps) if not worker.has(job, *step)]
        for done, step in enumerate(steps):
            if ctx.interaction.message and done % _STEPS_A_SIGN == 0:
                bar = screens.progress_bar(done, len(steps), ctx.say)
                await ctx.update(embed=bar, attachments=[])
            await worker.shared(job, *step)

    # The learner's rules

    async def _rules(self, ctx: Context, student: Student) -> None:
        await _show(ctx, await self._rules_screen(ctx, student))

    async def _rules_screen(self, ctx: Context, student: Student) -> Screen:
        shown = [student.channel_rules, student.rules, *screens.RULES_COMPARED]
        await self._work_out(ctx, fresh_edge, [(rules_of_odds(rules),) for rules in shown])
        edges = {rules: await self.casino.house_edge(rules) for rules in shown}
        return screens.rules_screen(student, edges, ctx.say)

    async def _choose_rules(self, ctx: Context, student: Student) -> None:
        preset = PRESETS.get("".join(ctx.chosen))
        learner = student.learner._replace(rules=preset.rules if preset else None)
        await self._rules(ctx, await student.save(learner))

    async def _rules_form(self, ctx: Context, student: Student, group: int) -> None:
        await ctx.form(screens.rules_form(group, student.rules, ctx.say))

    async def _set_rules(self, ctx: Context, student: Student) -> None:
        learner = student.learner._replace(rules=student.rules.changed(typed(ctx.interaction.data)))
        await self._rules(ctx, await student.save(learner))


async def _show(ctx: Context, screen: Screen, png: bytes | None = None) -> None:
    await ctx.update(**screen, attachments=[illustrate(screen["embed"], png)] if png else [])


def _drill(number: int | str) -> Drill:
    try:
        return Drill(int(number))
    except ValueError:
        raise Refusal(msg("There is no such drill. Use `/blackjack train`.")) from None
