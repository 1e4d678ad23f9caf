"""`/blackjack train`: one private message, which each press edits."""

from typing import Literal

from discord import app_commands

from bot.coach.practice.drills import Drill
from bot.engine import Refusal
from bot.ui.embeds import illustrate
from bot.ui.routing import COSTLY, BaseCog, Context, Route, Waits, served
from bot.words import Text, msg
from cogs.learning.logic.trainer import Press, Turn, fingerprint, judge, start
from cogs.learning.screens.mastery_chart import mastery_png
from cogs.learning.screens.trainer import chart_cells, chart_screen, trainer_screen

_DRILLS = {
    "whole chart": Drill.CHART,
    "hard hands": Drill.HARD,
    "soft hands": Drill.SOFT,
    "pairs": Drill.PAIRS,
    "my mistakes": Drill.MISTAKES,
    "counting": Drill.COUNTING,
}


class Train(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {
            "train": Route(self._answer, len(Press._fields), waits=Waits.ALWAYS),
            "train-open": Route(self._open, 0, points=1),
            "train-drill": Route(self._choose, 0, points=1),
            "train-chart": Route(self._chart, 1, points=COSTLY),
            "train-back": Route(self._resume, 1, points=1),
        }

    @app_commands.command(description="Practise the best moves, with no chips and no clock")
    @app_commands.describe(drill="What to practise; the whole chart unless you choose")
    @served(1)
    async def train(
        self,
        ctx: Context,
        drill: Literal[
            "whole chart", "hard hands", "soft hands", "pairs", "my mistakes", "counting"
        ] = "whole chart",
    ) -> None:
        await self._open(ctx, _DRILLS[drill])

    async def _open(self, ctx: Context, drill: Drill = Drill.CHART) -> None:
        turn = await start(self.casino, ctx.request, drill)
        await ctx.private(**trainer_screen(turn, None, self.cards.write, ctx.say))

    async def _answer(self, ctx: Context, *numbers: int) -> None:
        press = Press(*numbers)
        _drill(press.drill)
        turn, counted = await judge(self.casino, ctx.request, press)
        if not counted and not self.dispatcher.tolerates_refusal(ctx):
            await ctx.acknowledge()
        elif press.rules != fingerprint(turn.rules):
            await self._show(ctx, turn, msg("The rules here have changed, so that didn't count."))
        else:
            await self._show(ctx, turn, msg("That question was out of date, so it didn't count."))

    async def _choose(self, ctx: Context) -> None:
        await self._resume(ctx, "".join(ctx.chosen))

    async def _resume(self, ctx: Context, drill: int | str) -> None:
        await self._show(ctx, await start(self.casino, ctx.request, _drill(drill)))

    async def _chart(self, ctx: Context, drill: int) -> None:
        turn = await start(self.casino, ctx.request, _drill(drill))
        png = await self.casino.slow_worker.run(mastery_png, chart_cells(turn), ctx.say)
        screen = chart_screen(turn, ctx.say)
        await ctx.update(**screen, attachments=[illustrate(screen["embed"], png)])

    async def _show(self, ctx: Context, turn: Turn, if_no_verdict: Text | None = None) -> None:
        screen = trainer_screen(turn, if_no_verdict, self.cards.write, ctx.say)
        await ctx.update(**screen, attachments=[])


def _drill(number: int | str) -> Drill:
    try:
        return Drill(int(number))
    except ValueError:
        raise Refusal(msg("There is no such drill. Use `/blackjack train`.")) from None
