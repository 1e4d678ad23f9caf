"""A manager's `shop`: putting roles on sale, and taking them off."""

from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot.casino.bank import above_zero
from bot.casino.parsing.amounts import parse_fixed_amount
from bot.engine import Refusal, chips
from bot.engine.money import MAX_BALANCE
from bot.ui import roles
from bot.ui.routing import Amount, Context, Owner, Route, served
from bot.ui.shortcuts import LIST_ROLES
from bot.words import Message, msg
from cogs.shop import logic, queries, screens
from cogs.shop.queries import Item, Kind


class AdminShop(roles.RoleCog):
    role_action = "shop-role"

    def routes(self) -> dict[str, Route]:
        return super().routes() | {
            LIST_ROLES: self.guarded(self._list, 0),
            "shop-remove": self.guarded(self._remove, 0),
        }

    @app_commands.command(description="Sell a role in the shop, or change its price")
    @app_commands.describe(
        role="The role that members can buy",
        price="What it costs: 5000 or 25k",
        days="How many days a buyer keeps the role. Default: permanently",
    )
    @served(1)
    async def shop(
        self,
        ctx: Context,
        role: discord.Role,
        price: Amount,
        days: app_commands.Range[int, 1, 365] | None = None,
    ) -> None:
        amount = above_zero(parse_fixed_amount(price, await self.unit(ctx), step=1))
        if amount > MAX_BALANCE:
            raise Refusal(msg("A price can be at most {most}.", most=chips(MAX_BALANCE)))
        item = Item(Kind.ROLE, role.id, amount, days or 0, roles.unseen_channels(role.guild))

        async def accept(ctx: Context) -> Message:
            await logic.set_role(self.casino, ctx.request, item)
            return msg("Now in `/blackjack shop`: {offer}", offer=screens.role_line(item))

        await self.offer_role(ctx, role, accept)

    async def _list(self, ctx: Context, owner: Owner) -> None:
        await ctx.private(**await self._screen(ctx, owner))

    async def _remove(self, ctx: Context, owner: Owner) -> None:
        await logic.set_role(self.casino, ctx.request, Item(Kind.ROLE, int(ctx.chosen[0])))
        await ctx.update(**await self._screen(ctx, owner))

    async def _screen(self, ctx: Context, owner: Owner) -> dict[str, Any]:
        guild = ctx.interaction.guild
        items = await self.casino.database.read(partial(queries.roles, guild=ctx.request.guild))
        troubles = [
            roles.why_not_now(guild, it.number, it.unseen) if guild else None for it in items
        ]
        return screens.roles_screen(items, screens.role_names(guild), troubles, owner, ctx.say)
