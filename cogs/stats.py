"""Looking things up: `help`, `rules`, `leaderboard`, `stats`, `history`, `verify` and Review."""

import io
from contextlib import suppress
from typing import Any, Literal

import discord
from discord import app_commands

from bot.casino.reports import PAGE, PastRound
from bot.engine.refusal import Refusal
from bot.engine.rules import Rules
from bot.store.faults import Fault
from bot.store.standings import Board
from bot.ui.buttons import button, pager, view
from bot.ui.images import charts
from bot.ui.reports.advice import review_embed
from bot.ui.reports.help import help_embed
from bot.ui.reports.proof import proof, story_embed
from bot.ui.reports.rules_text import edge_sentence, in_full
from bot.ui.reports.standings import chart_points, history_embed, leaderboard_embed, stats_embed
from bot.ui.text import named
from bot.ui.theme import FELT
from cogs.base import COSTLY, BaseCog, served
from cogs.context import Context
from cogs.dispatcher import Route

_BOARDS = (Board.PROFIT, Board.CHIPS, Board.ACCURACY)  # button ids hold a place in this


class Stats(BaseCog):
    def routes(self) -> dict[str, Route]:
        return {
            "review": Route(self._review_here, 3, points=1),
            "verify": Route(self._verify_here, 3, points=COSTLY),
            "board": Route(self._turn_board, 4, points=1),
            "history": Route(self._turn_history, 2, points=1),
            "past": Route(self._open_past, 4, points=1),
            "past-review": Route(self._review_past, 4, points=1),
            "past-verify": Route(self._verify_past, 4, points=COSTLY),
        }

    @app_commands.command(description="Learn to play, in two minutes")
    @served(1)
    async def help(self, ctx: Context) -> None:
        await ctx.private(embed=help_embed(await self._rules_here(ctx)))

    @app_commands.command(description="See the rules here, their house edge and a strategy chart")
    @served(COSTLY)
    async def rules(self, ctx: Context) -> None:
        rules = await self._rules_here(ctx)
        embed = discord.Embed(title="The rules here", colour=FELT)
        for name, text in in_full(rules).items():
            embed.add_field(name=name, value=text, inline=False)
        try:
            chart, edge = await self.casino.coaching.slow.run(charts.strategy_and_edge, rules)
        except (Refusal, Fault):
            embed.description = "The coach is busy. Ask again soon for the edge and the chart."
            await ctx.private(embed=embed)
        else:
            embed.description = edge_sentence(edge)
            await ctx.private(embed=embed, file=_illustrate(embed, chart))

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

    @app_commands.command(description="See a record, with how much was luck and how much skill")
    @app_commands.describe(member="Whose; yours unless you choose")
    @served(COSTLY)
    async def stats(self, ctx: Context, member: discord.User | None = None) -> None:
        whose = member or ctx.interaction.user
        stats = await self.casino.reports.stats(ctx.request.guild, whose.id)
        if not stats:
            raise Refusal(f"{named(whose.display_name)} has no finished round here yet.")
        embed, parts = stats_embed(stats, await self.unit(ctx)), {}
        with suppress(Refusal, Fault):  # the figures are worth having without their chart
            chart = await self.casino.coaching.slow.run(charts.result_png, chart_points(stats))
            parts["file"] = _illustrate(embed, chart)
        await ctx.private(None, embed=embed, **parts)

    @app_commands.command(description="Go through your recent rounds")
    @served(1)
    async def history(self, ctx: Context) -> None:
        await ctx.private(**await self._history(ctx, 0))

    @app_commands.command(description="Check that a finished round was dealt fairly")
    @app_commands.describe(
        number="A round in this channel; your last one unless you choose",
        table="Its table; the one that you last played at unless you choose",
    )
    @app_commands.rename(number="round")
    @served(COSTLY)
    async def verify(
        self,
        ctx: Context,
        number: app_commands.Range[int, 1] | None = None,
        table: app_commands.Range[int, 1, 25] | None = None,
    ) -> None:
        await self._verify(ctx, await self.casino.reports.find_round(ctx.request, table, number))

    async def _rules_here(self, ctx: Context) -> Rules:
        server = await self.casino.servers.get(ctx.request.guild)
        return server.rules(ctx.request.channel, ctx.request.parent)

    async def _board(self, ctx: Context, board: Board, weekly: bool, page: int) -> dict[str, Any]:
        found = await self.casino.reports.leaderboard(ctx.request, board, weekly, page)
        which = ctx.request.user, _BOARDS.index(board), int(weekly)
        buttons = pager("board", *which, page=page, more=(page + 1) * PAGE < found.players)
        return {"embed": leaderboard_embed(found, board, weekly, page), "view": view(buttons)}

    async def _turn_board(
        self, ctx: Context, user: int, board: int, weekly: int, page: int
    ) -> None:
        ctx.check_owner(user)
        await ctx.update(**await self._board(ctx, _BOARDS[board], bool(weekly), page))

    async def _history(self, ctx: Context, page: int) -> dict[str, Any]:
        rounds, total = await self.casino.reports.history(ctx.request, page)
        user = ctx.request.user
        buttons = [
            button(f"#{r.n}", "past", user, r.channel, r.table, r.round, row=place // 5)
            for place, r in enumerate(rounds)
        ]
        buttons += pager("history", user, page=page, more=(page + 1) * PAGE < total, row=2)
        return {"embed": history_embed(rounds, total, page), "view": view(buttons)}

    async def _turn_history(self, ctx: Context, user: int, page: int) -> None:
        ctx.check_owner(user)
        await ctx.update(**await self._history(ctx, page))

    async def _past(
        self, ctx: Context, user: int, channel: int, table: int, number: int
    ) -> PastRound:
        ctx.check_owner(user)
        return await self.casino.reports.round(ctx.request, channel, table, number)

    async def _open_past(self, ctx: Context, *which: int) -> None:
        embed = story_embed(await self._past(ctx, *which))
        buttons = [button("Review", "past-review", *which), button("Verify", "past-verify", *which)]
        await ctx.private(embed=embed, view=view(buttons))

    async def _review_past(self, ctx: Context, *which: int) -> None:
        await self._review(ctx, await self._past(ctx, *which))

    async def _verify_past(self, ctx: Context, *which: int) -> None:
        await self._verify(ctx, await self._past(ctx, *which))

    async def _review_here(self, ctx: Context, table: int, number: int, _: int) -> None:
        await self._review_past(ctx, ctx.request.user, ctx.request.channel, table, number)

    async def _verify_here(self, ctx: Context, table: int, number: int, _: int) -> None:
        await self._verify_past(ctx, ctx.request.user, ctx.request.channel, table, number)

    async def _review(self, ctx: Context, past: PastRound) -> None:
        if past.me is None:
            raise Refusal("You weren't in that round. `/blackjack history` has your own.")
        where = past.channel, past.table, past.number
        decisions = await self.casino.coaching.review(past.lines, past.me, where)
        embed = review_embed(past.table, past.number, decisions, await self.unit(ctx))
        await ctx.private(embed=embed)

    async def _verify(self, ctx: Context, past: PastRound) -> None:
        embed, transcript = proof(past)
        await ctx.private(embed=embed, file=transcript)


def _illustrate(embed: discord.Embed, png: bytes) -> discord.File:
    embed.set_image(url="attachment://chart.png")
    return discord.File(io.BytesIO(png), "chart.png")
