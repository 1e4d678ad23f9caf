"""`stats`: a player's profile, and the pages behind it."""

from typing import Any

import discord
from discord import app_commands

from bot.engine import Refusal
from bot.store import Account
from bot.ui.routing import COSTLY, BaseCog, Context, Route, served
from bot.ui.shortcuts import MY_POINTS
from bot.ui.text import named
from bot.words import msg
from cogs.club.logic.profile import look
from cogs.club.screens.profile import Tab, profile_screen


class Profiles(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {
            "profile": Route(self._turn, 2, points=1),
            "post-me": Route(self._set_named, 1, points=1),
            MY_POINTS: Route(self._my_points, 0, points=1),
        }

    @app_commands.command(description="See a profile: points, trophies, achievements and accuracy")
    @app_commands.describe(member="Which player. Default: you")
    @served(COSTLY)
    async def stats(self, ctx: Context, member: discord.User | None = None) -> None:
        whose = member or ctx.interaction.user
        account = await self._find(ctx, whose.id, whose.display_name)
        await ctx.private(**await self._draw(ctx, account, Tab.PROFILE))

    async def _turn(self, ctx: Context, user: int, tab: int) -> None:
        await ctx.update(**await self._draw(ctx, await self._find(ctx, user), Tab(tab)))

    async def _my_points(self, ctx: Context) -> None:
        account = await self._find(ctx, ctx.request.user)
        await ctx.private(**await self._draw(ctx, account, Tab.POINTS))

    async def _set_named(self, ctx: Context, is_named: int) -> None:
        account = await self._find(ctx, ctx.request.user)
        await ctx.update(**await self._draw(ctx, account, Tab.PROFILE, unnamed=not is_named))

    async def _find(self, ctx: Context, user: int, name: str | None = None) -> Account:
        if user == ctx.request.user:
            return await self.casino.bank.preview(ctx.request)
        ctx.need_server()  # a personal record is its owner's alone
        if account := await self.casino.bank.find(ctx.request.guild, user):
            return account
        raise Refusal(msg("{name} has no finished round here yet.", name=named(name)))

    async def _draw(
        self, ctx: Context, account: Account, tab: Tab, unnamed: bool | None = None
    ) -> dict[str, Any]:
        profile = await look(self.casino, account, unnamed)
        is_own = account.user_id == ctx.request.user
        return profile_screen(profile, tab, is_own, await self.unit(ctx), ctx.say)
