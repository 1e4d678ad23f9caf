"""`/blackjack train`: one private message, which each press edits."""

from collections.abc import Callable
from typing import Any, Literal

from discord import Embed, app_commands

from bot.coach.counting import DECK_SIZE
from bot.coach.grading import fresh_edge
from bot.coach.position import VALUES, rules_of_odds
from bot.coach.practice import lessons
from bot.coach.practice.counting import ShoeQuestion
from bot.coach.practice.drills import Drill
from bot.engine import Refusal, Rules
from bot.engine.presets import PRESETS
from bot.ui.embeds import illustrate
from bot.ui.forms import typed
from bot.ui.images.strategy_chart import strategy_png
from bot.ui.routing import COSTLY, BaseCog, Context, Route, Waits, served
from bot.ui.theme import FELT
from bot.words import Text, msg
from cogs.learning.logic import course, whole_shoe
from cogs.learning.logic.course import DRILLS, Standing
from cogs.learning.logic.trainer import Press, Turn, judge, start
from cogs.learning.queries.course import Stage
from cogs.learning.screens import course as screens
from cogs.learning.screens.discard_tray import tray_png
from cogs.learning.screens.mastery_chart import mastery_png
from cogs.learning.screens.trainer import chart_cells, chart_screen, trainer_screen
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
        return {
            "train": Route(self._answer, answer, waits=Waits.ALWAYS),
            "train-test": Route(self._answer_in_test, 1 + answer, waits=Waits.ALWAYS),
            "train-open": Route(self._open, 0, points=1),
            "train-drill": Route(self._choose, 0, points=1),
            "train-chart": Route(self._my_chart, 1, points=COSTLY),
            "train-back": Route(self._resume, 1, 1, Waits.ALWAYS),
            "course": Route(self._course, 0, 1, Waits.ALWAYS),
            "course-stage": Route(self._lesson, 1, 1, Waits.ALWAYS),
            "course-stages": Route(self._choose_stage, 0, points=1),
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
        if drill in _DRILLS:
            await self._open(ctx, _DRILLS[drill])
            return
        standing = await course.standing(self.casino, ctx.request)
        if drill or standing.has_begun:
            await ctx.private(**await self._where_they_stand(ctx, standing))
        else:
            await self._open(ctx)

    # The drills and their tests

    async def _open(self, ctx: Context, drill: Drill = Drill.CHART) -> None:
        turn = await start(self.casino, ctx.request, drill)
        await ctx.private(**trainer_screen(turn, None, self.cards.write, ctx.say))

    async def _answer(self, ctx: Context, *numbers: int, place_in_test: int | None = None) -> None:
        press = Press(*numbers)
        _drill(press.drill)
        turn, counted = await judge(self.casino, ctx.request, press, place_in_test)
        if not counted and not self.dispatcher.tolerates_refusal(ctx):
            await ctx.acknowledge()
        elif press.rules != turn.standing.fingerprint:
            await self._ask(ctx, turn, msg("The rules here have changed, so that didn't count."))
        else:
            await self._ask(ctx, turn, msg("That question was out of date, so it didn't count."))

    async def _answer_in_test(self, ctx: Context, place: int, *numbers: int) -> None:
        await self._answer(ctx, *numbers, place_in_test=place)

    async def _choose(self, ctx: Context) -> None:
        await self._resume(ctx, "".join(ctx.chosen))

    async def _resume(self, ctx: Context, drill: int | str) -> None:
        await self._ask(ctx, await start(self.casino, ctx.request, _drill(drill)))

    async def _test(self, ctx: Context, stage: int) -> None:
        if stage in DRILLS:
            await self._ask(
                ctx, await start(self.casino, ctx.request, DRILLS[Stage(stage)], is_test=True)
            )
        else:
            await self._new_shoe(ctx, is_test=True)

    async def _ask(self, ctx: Context, turn: Turn, if_no_verdict: Text | None = None) -> None:
        question, decks, png = turn.question, turn.course.rules.decks, None
        if turn.drill is Drill.TRUE_COUNT and isinstance(question, ShoeQuestion):
            discards = decks * DECK_SIZE - question.cards_left
            png = await self.casino.slow_worker.shared(tray_png, decks, discards, ctx.say)
        await _show(ctx, trainer_screen(turn, if_no_verdict, self.cards.write, ctx.say), png)

    async def _my_chart(self, ctx: Context, drill: int) -> None:
        turn = await start(self.casino, ctx.request, Drill.CHART)
        png = await self.casino.slow_worker.run(mastery_png, chart_cells(turn), ctx.say)
        await _show(ctx, chart_screen(turn._replace(drill=_drill(drill)), ctx.say), png)

    async def _new_shoe(self, ctx: Context, is_test: bool = False) -> None:
        shoe = await whole_shoe.begin(self.casino, ctx.request, is_test)
        await _show(ctx, shoe_screen(shoe, self.cards.write, ctx.say))

    async def _shoe(self, ctx: Context, *numbers: int) -> None:
        shoe = await whole_shoe.go_on(self.casino, ctx.request, *numbers)
        await _show(ctx, shoe_screen(shoe, self.cards.write, ctx.say))

    # The course

    async def _course(self, ctx: Context) -> None:
        standing = await course.standing(self.casino, ctx.request)
        await _show(ctx, await self._where_they_stand(ctx, standing))

    async def _where_they_stand(self, ctx: Context, standing: Standing) -> dict[str, Any]:
        if not standing.has_begun:
            return await self._rules_screen(ctx, standing)
        return screens.overview(standing, await self.casino.house_edge(standing.rules), ctx.say)

    async def _choose_stage(self, ctx: Context) -> None:
        await self._lesson(ctx, int("".join(ctx.chosen)))

    async def _lesson(self, ctx: Context, stage: int) -> None:
        standing = await course.standing(self.casino, ctx.request)
        made = await self._course_for(ctx, standing.rules)
        await _show(ctx, screens.lesson_screen(Stage(stage), standing, made, ctx.say))

    async def _strategy_chart(self, ctx: Context, with_indices: int) -> None:
        rules = course.of_play((await course.standing(self.casino, ctx.request)).rules)
        png = await self.casino.slow_worker.shared(strategy_png, rules, ctx.say, bool(with_indices))
        embed = Embed(colour=FELT)
        await ctx.private(None, embed=embed, file=illustrate(embed, png))

    async def _worth(self, ctx: Context) -> None:
        standing = await course.standing(self.casino, ctx.request)
        made = await self._course_for(ctx, standing.rules)
        await _show(ctx, screens.worth_screen(standing, made, ctx.say))

    async def _bets_form(self, ctx: Context) -> None:
        standing = await course.standing(self.casino, ctx.request)
        bets = standing.learner.bets or (await course.course_for(self.casino, standing.rules)).bets
        await ctx.form(screens.bets_form(bets, standing.learner.bankroll, ctx.say))

    async def _set_bets(self, ctx: Context) -> None:
        answers, standing = (
            typed(ctx.interaction.data),
            await course.standing(self.casino, ctx.request),
        )
        usual = (await course.course_for(self.casino, standing.rules)).bets
        bets = course.read_bets(answers.get("bets", ""), usual)
        bankroll = course.read_bankroll(answers.get("bankroll", ""))
        own = () if bets == usual else bets  # so that the course's go on following the rules
        await course.change(
            self.casino, ctx.request, lambda me: me._replace(bets=own, bankroll=bankroll)
        )
        await self._worth(ctx)

    async def _course_for(self, ctx: Context, rules: Rules) -> lessons.Course:
        rules = course.of_play(rules)
        if not self.casino.slow_worker.has(lessons.course, rules):
            await self._work_out(ctx, lessons.prepare, [(rules, upcard) for upcard in VALUES])
        return await course.course_for(self.casino, rules)

    async def _work_out(self, ctx: Context, job: Callable[..., Any], steps: list[Any]) -> None:
        """Run a shared job for each step. A press shows progress, as Discord does for a command."""
        worker = self.casino.slow_worker
        steps = [step for step in dict.fromkeys(steps) if not worker.has(job, *step)]
        for done, step in enumerate(steps):
            if ctx.interaction.message and done % _STEPS_A_SIGN == 0:
                await ctx.update(embed=screens.working(done, len(steps), ctx.say), attachments=[])
            await worker.shared(job, *step)

    # The learner's rules

    async def _rules(self, ctx: Context) -> None:
        standing = await course.standing(self.casino, ctx.request)
        await _show(ctx, await self._rules_screen(ctx, standing))

    async def _rules_screen(self, ctx: Context, standing: Standing) -> dict[str, Any]:
        shown = screens.rules_to_value(standing)
        await self._work_out(ctx, fresh_edge, [(rules_of_odds(rules),) for rules in shown])
        edges = {rules: await self.casino.house_edge(rules) for rules in shown}
        return screens.rules_screen(standing, edges, ctx.say)

    async def _choose_rules(self, ctx: Context) -> None:
        preset = PRESETS.get("".join(ctx.chosen))
        await self._use_rules(ctx, preset.rules if preset else None)

    async def _rules_form(self, ctx: Context, group: int) -> None:
        standing = await course.standing(self.casino, ctx.request)
        await ctx.form(screens.rules_form(group, standing.rules, ctx.say))

    async def _set_rules(self, ctx: Context) -> None:
        standing = await course.standing(self.casino, ctx.request)
        await self._use_rules(ctx, standing.rules.changed(typed(ctx.interaction.data)))

    async def _use_rules(self, ctx: Context, rules: Rules | None) -> None:
        standing = await course.change(
            self.casino, ctx.request, lambda me: me._replace(rules=rules)
        )
        await _show(ctx, await self._rules_screen(ctx, standing))

    async def _begin(self, ctx: Context) -> None:
        standing = await course.change(self.casino, ctx.request, lambda me: me)
        await _show(ctx, await self._where_they_stand(ctx, standing))


async def _show(ctx: Context, screen: dict[str, Any], png: bytes | None = None) -> None:
    await ctx.update(**screen, attachments=[illustrate(screen["embed"], png)] if png else [])


def _drill(number: int | str) -> Drill:
    try:
        return Drill(int(number))
    except ValueError:
        raise Refusal(msg("There is no such drill. Use `/blackjack train`.")) from None
