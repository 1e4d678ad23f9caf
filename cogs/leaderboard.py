"""`leaderboard` and its buttons."""

from typing import Any, Literal

from discord import app_commands

from bot.casino.reports import PAGE
from bot.store.standings import Board
from bot.ui.buttons import pager, view
from bot.ui.reports.leaderboard import leaderboard_embed
from cogs.base import COSTLY, BaseCog, served
from cogs.context import Context
from cogs.dispatcher import Route

_BOARDS = (Board.PROFIT, Board.CHIPS, Board.ACCURACY)  # button ids hold a place in this


class Leaderboard(BaseCog):
    def routes(self) -> dict[str, Route]:
        return {
            "board": Route(self._turn_board, 4, points=1),
        }

    @app_commands.command(description="See who leads this server")
    @app_commands.describe(by="Table profit unless you choose", period="All time unless you choose")
    @served(COSTLY)
    async def leaderboard(
        self,
        ctx: Context,
        by: Literal["profit", "chips", "accuracy"] = "profit",
        period: Literal["all time", "this week"] = "all time",
    ) -> None:
        page = await self._board(ctx, Board(by), period == "this week", 0)
        await ctx.public(**page)

    async def _board(self, ctx: Context, board: Board, weekly: bool, page: int) -> dict[str, Any]:
        found = await self.casino.reports.leaderboard(ctx.request, board, weekly, page)
        which = ctx.request.user, _BOARDS.index(board), int(weekly)
        buttons = pager(
            "board", *which, page=page, more=(page + 1) * PAGE < found.players, say=ctx.say
        )
        return {"embed": leaderboard_embed(found, board, weekly, page), "view": view(buttons)}

    async def _turn_board(
        self, ctx: Context, user: int, board: int, weekly: int, page: int
    ) -> None:
        ctx.check_owner(user)
        await ctx.update(**await self._board(ctx, _BOARDS[board], bool(weekly), page))
