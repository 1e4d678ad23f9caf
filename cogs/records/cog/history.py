"""`history`: the list of a player's rounds."""

from typing import Any

from discord import app_commands

from bot.casino.reports import PAGE
from bot.ui.buttons import button, pager, view
from bot.ui.routing.cog import BaseCog, served
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Route
from cogs.records.screens.history import history_embed


class History(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {"history": Route(self._turn_history, 2, points=1)}

    @app_commands.command(description="Go through your recent rounds")
    @served(1)
    async def history(self, ctx: Context) -> None:
        await ctx.private(**await self._history(ctx, 0))

    async def _history(self, ctx: Context, page: int) -> dict[str, Any]:
        rounds, total = await self.casino.reports.history(ctx.request, page)
        user = ctx.request.user
        buttons = [
            button(f"#{r.n}", "past", user, r.channel, r.table, r.round, row=place // 5)
            for place, (r, _, _) in enumerate(rounds)
        ]
        more = (page + 1) * PAGE < total
        buttons += pager("history", user, page=page, more=more, say=ctx.say, row=2)
        me = await self.casino.reports.account(ctx.request.guild, user)
        entered = bool(me and me.entered)
        embed = history_embed(rounds, total, page, ctx.say, ctx.is_personal, entered)
        return {"embed": embed, "view": view(buttons)}

    async def _turn_history(self, ctx: Context, user: int, page: int) -> None:
        ctx.check_owner(user)
        await ctx.update(**await self._history(ctx, page))
