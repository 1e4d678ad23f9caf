"""`help`, and turning its pages."""

from discord import app_commands

from bot.ui.application import privacy_link, privacy_policy
from bot.ui.routing import BaseCog, Context, Route, served
from cogs.learning.screens.help import STRATEGY_PAGES, Here, help_page
from cogs.learning.screens.parts import Screen
from cogs.learning.screens.strategy_text import strategy_lines


class Help(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {"help": Route(self._turn, 0, points=1)}

    @app_commands.command(description="Learn to play, in two minutes")
    @served(1)
    async def help(self, ctx: Context) -> None:
        await ctx.private(**await self._page(ctx, "start"))

    async def _turn(self, ctx: Context) -> None:
        await ctx.update(**await self._page(ctx, "".join(ctx.chosen)))

    async def _page(self, ctx: Context, page: str) -> Screen:
        request = ctx.request
        server = await self.casino.servers.get(request.guild)
        rules = server.rules(request.channel, request.parent)
        elsewhere = self.casino.servers.where_to_play(request, server.settings)
        privacy = privacy_policy(ctx.interaction.client), privacy_link(ctx.interaction.client)
        here = Here(rules, server.settings, request.is_personal, elsewhere, *privacy)
        if page in STRATEGY_PAGES:
            lines = await self.casino.slow_worker.shared(strategy_lines, rules)
            here = here._replace(strategy=lines)
        return help_page(page, here, ctx.say)
