"""`leaderboard` and its buttons."""

from typing import Any, Literal

from discord import app_commands

from bot.store.standings import Board
from bot.ui.routing.cog import COSTLY, BaseCog, served
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Route
from bot.words import Language
from cogs.records.screens.leaderboard import (
    ALL_TIME,
    BOARDS,
    LAST_SEASON,
    LAST_WEEK,
    THIS_WEEK,
    Page,
    leaderboard_embed,
    leaderboard_view,
)

_PERIODS = {
    "all time": ALL_TIME,
    "this week": THIS_WEEK,
    "last week": LAST_WEEK,
    "last season": LAST_SEASON,
}


class Leaderboard(BaseCog):
    def routes(self) -> dict[str, Route]:
        return {
            "board": Route(self._turn, 4, points=1),
            "board-by": Route(self._turn, 3, points=1),
        }

    @app_commands.command(description="See who leads this server")
    @app_commands.describe(by="Table profit unless you choose", period="All time unless you choose")
    @served(COSTLY)
    async def leaderboard(
        self,
        ctx: Context,
        by: Literal["profit", "chips", "accuracy"] = "profit",
        period: Literal["all time", "this week", "last week", "last season"] = "all time",
    ) -> None:
        page = Page(Board(by), _PERIODS[period], 0)
        await ctx.public(**await self._draw(ctx, page, ctx.say_publicly))

    async def _turn(
        self, ctx: Context, user: int, board: int, period: int, number: int = 0
    ) -> None:
        """Change the asker's board. Anyone else who presses gets a private one of their own."""
        page, message = Page(BOARDS[board], period, number), ctx.interaction.message
        if user != ctx.request.user:
            await ctx.private(**await self._draw(ctx, page, ctx.say))
        else:
            say = ctx.say if message and message.flags.ephemeral else ctx.say_publicly
            await ctx.update(**await self._draw(ctx, page, say))

    async def _draw(self, ctx: Context, page: Page, say: Language) -> dict[str, Any]:
        request, reports = ctx.request, self.casino.reports
        if page.board is Board.CHIPS:
            await self.casino.resets.catch_up(request.guild)
        found = await reports.leaderboard(request, page.board, page.weekly, page.number, page.ended)
        was_reset = (await self.casino.servers.get(request.guild)).season > 0
        asker: str | None = request.name
        needed = 0
        if not found.mine:
            account = await reports.account(request.guild, request.user)
            if account and account.is_barred(self.casino.clock.now()):
                asker = None  # they must not be invited to play for a rank
            elif page.board is Board.ACCURACY:
                needed = await reports.decisions_needed(request, page.weekly)
        return {
            "embed": leaderboard_embed(found, page, asker, needed, say),
            "view": leaderboard_view(found, page, request.user, was_reset, say),
        }
