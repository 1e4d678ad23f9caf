"""`stats`: a player's record."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.engine.refusal import Refusal
from bot.store.faults import Fault
from bot.ui.embeds import illustrate
from bot.ui.routing.cog import COSTLY, BaseCog, served
from bot.ui.routing.context import Context
from bot.ui.text import named
from bot.words import joined, msg
from cogs.records.screens.result_chart import result_png
from cogs.records.screens.stats import chart_points, stats_embed


class Stats(BaseCog):
    works_anywhere = True

    @app_commands.command(description="See a record, with how much was luck and how much skill")
    @app_commands.describe(member="Whose; yours unless you choose")
    @served(COSTLY)
    async def stats(self, ctx: Context, member: discord.User | None = None) -> None:
        whose = member or ctx.interaction.user
        if whose.id != ctx.request.user:  # a personal record is its owner's alone
            ctx.need_server()
        stats = await self.casino.reports.stats(ctx.request.guild, whose.id)
        if not stats:
            none = msg("{name} has no finished round here yet.", name=named(whose.display_name))
            found = await self.casino.reports.account(ctx.request.guild, whose.id)
            why = msg("Tournament hands don't count.") if found and found.entered else None
            raise Refusal(joined([none, why]))
        embed, parts = stats_embed(stats, await self.unit(ctx), ctx.say), {}
        with suppress(Refusal, Fault):  # the figures are worth having without their chart
            chart = await self.casino.slow_worker.run(result_png, chart_points(stats), ctx.say)
            parts["file"] = illustrate(embed, chart)
        await ctx.private(None, embed=embed, **parts)
