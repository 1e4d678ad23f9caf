"""`history`, `leaderboard`, and the record behind a profile."""

import asyncio
from contextlib import suppress
from typing import Any, Literal

from discord import app_commands

from bot.engine import Refusal
from bot.store import Fault
from bot.ui.buttons import view
from bot.ui.embeds import illustrate
from bot.ui.pages import ROWS, Page, show_page
from bot.ui.routing import COSTLY, BaseCog, Context, Parts, Route, served
from bot.ui.shortcuts import RECORD, match_button
from bot.ui.text import named
from bot.words import Language, msg
from cogs.records import logic
from cogs.records.logic import Period
from cogs.records.queries import BOARDS, Board
from cogs.records.screens.history import history_screen
from cogs.records.screens.leaderboard import leaderboard_screen
from cogs.records.screens.result_chart import result_png
from cogs.records.screens.stats import chart_points, stats_embed

_CHART_SECONDS = 3  # if a chart takes longer, the figures go first and it follows


class Records(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {
            RECORD: Route(self._record, 1, points=COSTLY),
            "history": Route(self._history, 2, points=1),
            "board": Route(self._turn, 4, points=1),
            "board-by": Route(self._turn, 3, points=1),
        }

    async def _record(self, ctx: Context, user: int) -> None:
        if user != ctx.request.user:  # a personal record is its owner's alone
            ctx.need_server()
        account = await self.casino.bank.find(ctx.request.guild, user)
        if not (account and account.rounds):  # after an erasure or a reset
            name = named(account.name if account else None)
            raise Refusal(msg("{name} has no finished round here yet.", name=name))
        stats = await logic.stats(self.casino, account)
        embed = stats_embed(stats, await self.unit(ctx), ctx.say)
        buttons = view([match_button(ctx.say)])
        drawing = self.casino.slow_worker.run(result_png, chart_points(stats), ctx.say)
        chart = asyncio.create_task(drawing)
        await asyncio.wait([chart], timeout=_CHART_SECONDS)
        if chart.done() and not chart.exception():
            await ctx.private(embed=embed, view=buttons, file=illustrate(embed, chart.result()))
            return
        await ctx.private(embed=embed, view=buttons)
        with suppress(Refusal, Fault):  # the figures are worth having without their chart
            picture = illustrate(embed, await chart)
            if ctx.latest:
                await ctx.latest.edit(embed=embed, attachments=[picture])

    @app_commands.command(description="See your recent rounds")
    @served(1)
    async def history(self, ctx: Context) -> None:
        await self._history(ctx, ctx.request.user, 0)

    async def _history(self, ctx: Context, user: int, number: int) -> None:
        ctx.check_owner(user)
        me = await self.casino.bank.preview(ctx.request)
        page = Page(number, await logic.history(self.casino, me, number * ROWS, ROWS), me.played)
        await show_page(ctx, **history_screen(page, me, user, ctx.is_personal, ctx.say))

    @app_commands.command(description="See who leads this server")
    @app_commands.describe(
        by="Which leaderboard. Default: points",
        period="Points are by month. The other boards are by week or all time",
    )
    @served(COSTLY)
    async def leaderboard(
        self,
        ctx: Context,
        by: Literal["points", "profit", "chips", "accuracy"] | None = None,
        period: Literal[
            "this month", "last month", "all time", "this week", "last week", "last season"
        ] = "this month",
    ) -> None:
        when = Period[period.upper().replace(" ", "_")]
        board = Board(by or (Board.POINTS if when.is_month else Board.PROFIT))
        await ctx.public(**await self._draw(ctx, board, when, 0, ctx.say_publicly))

    async def _turn(self, ctx: Context, user: int, board: int, period: int, page: int = 0) -> None:
        """Change the asker's board. Anyone else who presses gets a private one of their own."""
        which, message = (BOARDS[board], Period(period), page), ctx.interaction.message
        if user != ctx.request.user:
            await ctx.private(**await self._draw(ctx, *which, ctx.say))
        else:
            say = ctx.say if message and message.flags.ephemeral else ctx.say_publicly
            await ctx.update(**await self._draw(ctx, *which, say))

    async def _draw(
        self, ctx: Context, board: Board, period: Period, page: int, say: Language
    ) -> dict[str, Any]:
        ctx.need_server()
        found = await logic.leaderboard(self.casino, ctx.request, board, period, page * ROWS, ROWS)
        return leaderboard_screen(found, page, ctx.request, say)


def setup(parts: Parts) -> list[BaseCog]:
    return [Records(parts)]
