"""`ban` and `unban`, and their lists."""

from typing import Any

import discord
from discord import app_commands

from bot.casino.request import Person
from bot.engine.refusal import Refusal
from bot.ui.routing.cog import served
from bot.ui.routing.context import Context, person
from bot.ui.routing.dispatcher import Route
from bot.ui.routing.managers import ManagerCog, Owner
from bot.ui.text import named_or_mentioned
from bot.words import Message, msg
from cogs.admin.logic.actions import Admin
from cogs.admin.screens import bans


class AdminBans(ManagerCog):
    def routes(self) -> dict[str, Route]:
        return {
            "bans": self.guarded(self._turn_bans, 1),
            "ban": self.guarded(self._ban_chosen, 0),
            "unban": self.guarded(self._unban_chosen, 0),
        }

    @app_commands.command(description="Stop a member from playing, and hide them on leaderboards")
    @app_commands.describe(member="Who; with nobody, choose a leader, even one who has left")
    @served()
    async def ban(self, ctx: Context, member: discord.User | None = None) -> None:
        if member:
            await ctx.private(await self._ban(ctx, person(member)))
        else:
            leaders = await self.casino.reports.leaders(ctx.request.guild)
            await ctx.private(**bans.leaders_menu(leaders, self.owner(ctx), ctx.say))

    @app_commands.command(description="Let a banned member play again, or list the bans")
    @app_commands.describe(member="Who; with nobody, the list of bans")
    @served()
    async def unban(self, ctx: Context, member: discord.User | None = None) -> None:
        if member:
            await ctx.private(await self._unban(ctx, person(member)))
        else:
            await ctx.private(**await self._bans(ctx, self.owner(ctx), 0))

    async def _ban(self, ctx: Context, who: Person) -> Message:
        await Admin(self.casino).set_banned(ctx.request, who, True)
        return msg(
            "{name} is banned from blackjack, and off the leaderboards. Their undealt bets are "
            "refunded, and they can finish a hand that was dealt. "
            "`/blackjack-admin unban` undoes it.",
            name=named_or_mentioned(who.name, who.user),
        )

    async def _unban(self, ctx: Context, who: Person) -> Message:
        await Admin(self.casino).set_banned(ctx.request, who, False)
        return msg("{name} is no longer banned.", name=named_or_mentioned(who.name, who.user))

    async def _chosen(self, ctx: Context) -> Person:
        user = int(ctx.chosen[0])
        if not (account := await self.casino.bank.look_up(ctx.request.guild, user)):
            raise Refusal(msg("That member has erased their data since this list was made."))
        return Person(user, account.name or "")

    async def _ban_chosen(self, ctx: Context, _: Owner) -> None:
        done = await self._ban(ctx, await self._chosen(ctx))
        await ctx.update(content=ctx.say(done), view=None)

    async def _unban_chosen(self, ctx: Context, owner: Owner) -> None:
        done = await self._unban(ctx, await self._chosen(ctx))
        await ctx.update(**await self._bans(ctx, owner, 0, done))

    async def _bans(
        self, ctx: Context, owner: Owner, page: int, news: Message | None = None
    ) -> dict[str, Any]:
        banned = await self.casino.reports.bans(ctx.request.guild, page)
        return bans.ban_list(banned, page, owner, news, ctx.say)

    async def _turn_bans(self, ctx: Context, owner: Owner, page: int) -> None:
        await ctx.update(**await self._bans(ctx, owner, page))
