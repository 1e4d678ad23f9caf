"""`/blackjack puzzle`: five decisions a day in private, and a result to share."""

from contextlib import suppress

from discord import app_commands

from bot.coach.practice.drills import ANSWERS
from bot.engine import Refusal
from bot.ui.delivery.reply import TROUBLE
from bot.ui.routing import COSTLY, BaseCog, Context, Route, Waits, served
from bot.words import joined, msg
from cogs.learning import OPEN_PUZZLE
from cogs.learning.logic import daily_puzzle
from cogs.learning.screens.puzzle import puzzle_screen, shared_result


class Puzzle(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {
            "puzzle": Route(self._answer, 3, points=1, waits=Waits.ALWAYS),
            OPEN_PUZZLE: Route(self._open, 0, points=1),
            "puzzle-day": Route(self._look, 1, points=1),
            "puzzle-hand": Route(self._look, 2, points=1),
            "puzzle-share": Route(self._share, 1, points=COSTLY, waits=Waits.ALWAYS),
        }

    @app_commands.command(description="Solve today's five hands, the same for everyone")
    @served(1)
    async def puzzle(self, ctx: Context) -> None:
        await self._open(ctx)

    async def _open(self, ctx: Context) -> None:
        attempt = await daily_puzzle.look(self.casino, ctx.request)
        await ctx.private(**puzzle_screen(attempt, None, self.cards.write, ctx.say))
        ctx.game = "puzzle"

    async def _answer(self, ctx: Context, day: int, index: int, answer: int) -> None:
        move = dict(enumerate(ANSWERS)).get(answer)
        attempt = await daily_puzzle.answer(self.casino, ctx.request, day, index, move)
        await ctx.update(**puzzle_screen(attempt, index, self.cards.write, ctx.say))

    async def _look(self, ctx: Context, day: int, index: int | None = None) -> None:
        attempt = await daily_puzzle.look(self.casino, ctx.request, day)
        await ctx.update(**puzzle_screen(attempt, index, self.cards.write, ctx.say))

    async def _share(self, ctx: Context, day: int) -> None:
        settings = (await self.casino.servers.get(ctx.request.guild)).settings
        if elsewhere := self.casino.servers.where_to_play(ctx.request, settings):
            raise Refusal(
                joined([elsewhere, msg("To share your result, use `/blackjack puzzle` there.")])
            )
        attempt = await daily_puzzle.look(self.casino, ctx.request, day)
        await daily_puzzle.share(self.casino, attempt)
        post = shared_result(ctx.request.name, attempt, ctx.say_publicly)
        with suppress(*TROUBLE):
            await ctx.public(**post)
        if not ctx.latest or ctx.latest.is_private:
            await daily_puzzle.unshare(self.casino, attempt)
            note = msg("Discord would not post your result. You can copy it from here:")
            await ctx.private(joined([note, post["content"]], "\n"))
