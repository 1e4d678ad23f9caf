"""`shop`: choosing something, buying it, and using it."""

from functools import partial

import discord
from discord import app_commands

from bot.casino.role_trouble import RoleTrouble
from bot.engine import Refusal
from bot.ui import roles
from bot.ui.pages import show_page
from bot.ui.routing import BaseCog, Context, Parts, Route, Waits, served
from bot.words import Message, Text, joined, msg
from cogs.shop import logic, screens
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
        item = Item(kind, number, price, days)
        try:
            if kind is Kind.ROLE:
                await self._buy_role(ctx, item, times)
            else:
                await logic.buy(self.casino, ctx.request, item, times, has_role=False)
                await self._show(ctx, item, _IN_USE)
        except logic.Outdated as outdated:
            await self._show(ctx, item, outdated.message)

    async def _buy_role(self, ctx: Context, item: Item, times: int) -> None:
        guild, listed = ctx.interaction.guild, (await self._read(ctx)).find(*item[:2])
        if guild and listed and (why := roles.why_not_now(guild, item.number, listed.unseen)):
            raise Refusal(joined([msg("Nothing was bought."), _for_a_manager(why)]))
        try:
            job = await logic.buy(self.casino, ctx.request, item, times, item.number in _held(ctx))
            trouble = await self._bought_roles.give(job) if job else None
        finally:  # a commit that failed may have been made all the same
            self.casino.stored_work.look(ctx.request.guild)
        if not trouble:  # back to the whole shop, so that no Buy lies under a second tap
            await self._show(ctx, None, msg("✅ You now have {role}.", role=f"<@&{item.number}>"))
        elif trouble is RoleTrouble.DISCORD:
            await self._show(ctx, item)  # which says that the role is waiting
        else:
            await self._show(ctx, item, _for_a_manager(roles.explain(trouble, item.number)))

    async def _read(self, ctx: Context) -> Shop:
        account, now = await self.casino.bank.preview(ctx.request), self.casino.clock.now()
        return await self.casino.database.read_latest(lambda tx: logic.read(tx, account, now))

    async def _show(self, ctx: Context, item: Item | None = None, news: Text | None = None) -> None:
        shop, unit = await self._read(ctx), await self.unit(ctx)
        chosen = shop.find(*item[:2]) if item else None
        names, held = screens.role_names(ctx.interaction.guild), _held(ctx)
        screen = screens.shop_screen(shop, chosen, news, names, held, self.cards, unit, ctx.say)
        await show_page(ctx, **screen)


def _held(ctx: Context) -> set[int]:
    member = ctx.interaction.user
    if ctx.is_personal or not isinstance(member, discord.Member):
        return set()
    return {role.id for role in member.roles}


def _for_a_manager(why: Message) -> Message:
    return msg("Please tell a manager: {reason}", reason=why)
