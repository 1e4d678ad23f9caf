"""`stats`, `history` and `leaderboard`."""

import asyncio
from contextlib import suppress
from typing import Any, Literal

import discord
from discord import app_commands

from bot.engine import Refusal
from bot.store import Fault
from bot.ui.buttons import view
from bot.ui.embeds import illustrate
from bot.ui.pages import ROWS, Page, show_page
from bot.ui.routing import COSTLY, BaseCog, Context, Parts, Route, served
from bot.ui.shortcuts import match_button
from bot.ui.text import named
from bot.words import Language, joined, msg
from cogs.records import logic
from cogs.records.logic import Period
from cogs.records.queries import Board
from cogs.records.screens.history import history_screen
from cogs.records.screens.leaderboard import BOARDS, leaderboard_screen
from cogs.records.screens.result_chart import result_png
from cogs.records.screens.stats import chart_points, stats_embed

_CHART_SECONDS = 3  # if a chart takes longer, the figures go first and it follows


class Records(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {
            "history": Route(self._history, 2, points=1),
            "board": Route(self._turn, 4, points=1),
            "board-by": Route(self._turn, 3, points=1),
        }

    @app_commands.command(description="See a record, with how much was luck and how much skill")
    @app_commands.describe(member="Whose; yours unless you choose")
    @served(COSTLY)
    async def stats(self, ctx: Context, member: discord.User | None = None) -> None:
        whose = member or ctx.interaction.user
        if whose.id != ctx.request.user:  # a personal record is its owner's alone
            ctx.need_server()
        account = await self.casino.bank.find(ctx.request.guild, whose.id)
        if not (account and account.rounds):
            none = msg("{name} has no finished round here yet.", name=named(whose.display_name))
            why = msg("Tournament hands don't count.") if account and account.entered else None
            await ctx.private(joined([none, why]), view=view([match_button(ctx.say)]))
            return
        stats = await logic.stats(self.casino, account)
        embed = stats_embed(stats, await self.unit(ctx), ctx.say)
        buttons = view([match_button(ctx.say)])
        drawing = self.casino.slow_worker.run(result_png, chart_points(stats), ctx.say)
        chart = asyncio.create_task(drawing)
        await asyncio.wait([chart], timeout=_CHART_SECONDS)
        if chart.done() and not chart.exception():
            await ctx.private(
                None, embed=embed, view=buttons, file=illustrate(embed, chart.result())
            )
            return
        await ctx.private(None, embed=embed, view=buttons)
        with suppress(Refusal, Fault):  # the figures are worth having without their chart
            picture = illustrate(embed, await chart)
            if ctx.latest:
                await ctx.latest.edit(embed=embed, attachments=[picture])

    @app_commands.command(description="Go through your recent rounds")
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
        by="Table profit unless you choose",
        period="All time, or since the last reset, unless you choose",
    )
    @served(COSTLY)
    async def leaderboard(
        self,
        ctx: Context,
        by: Literal["profit", "chips", "accuracy"] = "profit",
        period: Literal["all time", "this week", "last week", "last season"] = "all time",
    ) -> None:
        which = Board(by), Period[period.upper().replace(" ", "_")], 0
        await ctx.public(**await self._draw(ctx, *which, ctx.say_publicly))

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
