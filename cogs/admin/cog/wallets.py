"""`grant` and `take`: a manager changes a member's balance."""

import discord
from discord import app_commands

from bot.casino.request import Person
from bot.engine.chips import chips
from bot.store.ledger.movements import Reason
from bot.ui.routing.cog import Amount, served
from bot.ui.routing.context import Context, person, present
from bot.ui.routing.managers import ManagerCog
from bot.ui.text import currency, named
from bot.words import joined, msg
from cogs.admin.logic.actions import (
    adjust,
    out_of_reach,
)


class AdminWallets(ManagerCog):
    @app_commands.command(description="Give a member new chips")
    @app_commands.describe(member="Who gets them", amount="How much: 100 or 2.5k")
    @served()
    async def grant(self, ctx: Context, member: discord.User, amount: Amount) -> None:
        await self._adjust(ctx, present(member), amount, Reason.GRANT)

    @app_commands.command(description="Take chips from a member's wallet")
    @app_commands.describe(member="Who loses them", amount="How much: 100, 2.5k, 25%, half or all")
    @served()
    async def take(self, ctx: Context, member: discord.User, amount: Amount) -> None:
        await self._adjust(ctx, person(member), amount, Reason.TAKE)

    async def _adjust(self, ctx: Context, who: Person, typed: str, reason: Reason) -> None:
        amount, account = await adjust(self.casino, ctx.request, who, typed, reason)
        facts = {
            "amount": chips(amount),
            "unit": currency(await self.unit(ctx)),
            "name": named(who.name),
            "balance": chips(account.balance),
        }
        if reason is Reason.GRANT:
            done = msg("Granted **{amount}** {unit} to {name}, who now has {balance}.", **facts)
            staked = msg("They also have {amount} at stake.", amount=chips(account.staked))
            await ctx.private(joined([done, staked if account.staked else None]))
        else:
            done = msg("Took **{amount}** {unit} from {name}, who now has {balance}.", **facts)
            await ctx.private(joined([done, out_of_reach(account)]))
