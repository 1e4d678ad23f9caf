"""The two `shop` commands: a player buys and uses things, and a manager puts roles on sale."""

from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot.casino.bank import above_zero
from bot.casino.parsing.amounts import parse_fixed_amount
from bot.casino.role_trouble import RoleTrouble
from bot.engine import Refusal, chips
from bot.engine.money import MAX_BALANCE
from bot.ui import roles
from bot.ui.pages import show_page
from bot.ui.routing import Amount, BaseCog, Context, Owner, Parts, Route, Waits, served
from bot.ui.routing.managers import roles_of
from bot.ui.shortcuts import LIST_ROLES
from bot.words import Message, Text, joined, msg
from cogs.shop import logic, queries, screens
from cogs.shop.cog.bought_roles import BoughtRoles
from cogs.shop.logic import Shop
from cogs.shop.queries import Item, Kind

_IN_USE = msg("✅ You will see it from your next hand.")


class Shopping(BaseCog):
    works_anywhere = True

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._bought_roles = BoughtRoles(parts.client, parts.casino)

    def routes(self) -> dict[str, Route]:
        routes = {"shop": Route(self._choose, 0, points=1)}
        for kind in Kind:
            routes[f"buy-{kind}"] = Route(partial(self._buy, kind), 4, 1, Waits.ALWAYS)
            routes[f"use-{kind}"] = Route(partial(self._use, kind), 1, 1)
        return routes

    @app_commands.command(description="Spend your chips on card backs, table colours and roles")
    @served(1)
    async def shop(self, ctx: Context) -> None:
        await self._show(ctx)

    async def _choose(self, ctx: Context) -> None:
        kind, number = ctx.chosen[0].split(":")
        await self._show(ctx, Item(Kind(kind), int(number)))

    async def _use(self, kind: Kind, ctx: Context, number: int) -> None:
        await logic.use(self.casino, ctx.request, Item(kind, number))
        await self._show(ctx, Item(kind, number), _IN_USE)

    async def _buy(
        self, kind: Kind, ctx: Context, number: int, price: int, days: int, times: int
    ) -> None:
        item, guild = Item(kind, number, price, days), ctx.interaction.guild
        listed = (await self._read(ctx)).find(item) if kind is Kind.ROLE else None
        if guild and listed and (why := roles.why_not_now(guild, number, listed.unseen)):
            raise Refusal(joined([msg("Nothing was bought."), _for_a_manager(why)]))
        try:
            job = await logic.buy(self.casino, ctx.request, item, times, number in roles_of(ctx))
            trouble = await self._bought_roles.give(job) if job else None
        except logic.Outdated as outdated:
            await self._show(ctx, item, outdated.message)
            return
        finally:  # a commit that failed may have been made all the same
            self.casino.stored_work.look(ctx.request.guild)
        if not job:
            await self._show(ctx, item, _IN_USE)
        elif not trouble:  # back to the whole shop, so that no Buy lies under a second tap
            await self._show(ctx, None, msg("✅ You now have {role}.", role=f"<@&{item.number}>"))
        elif trouble is RoleTrouble.DISCORD:
            await self._show(ctx, item)  # which says that the role is waiting
        else:
            await self._show(ctx, item, _for_a_manager(roles.explain(trouble, item.number)))

    async def _read(self, ctx: Context) -> Shop:
        account, now = await self.casino.bank.preview(ctx.request), self.casino.clock.now()
        return await self.casino.database.read_latest(logic.read, account, now)

    async def _show(self, ctx: Context, item: Item | None = None, news: Text | None = None) -> None:
        shop, unit = await self._read(ctx), await self.unit(ctx)
        chosen = shop.find(item) if item else None
        guild, held = ctx.interaction.guild, roles_of(ctx)
        screen = screens.shop_screen(shop, chosen, news, guild, held, self.cards, unit, ctx.say)
        await show_page(ctx, **screen)


def _for_a_manager(why: Message) -> Message:
    return msg("Please tell a manager: {reason}", reason=why)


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
        items = await self.casino.database.read(queries.roles, ctx.request.guild)
        return screens.roles_screen(items, ctx.interaction.guild, owner, ctx.say)
