"""A player's own affairs: `balance`, `daily`, `give`, `break` and `mydata`."""

import discord
from discord import app_commands

from bot.casino.parsing import durations
from bot.engine.chips import CHIP, chips
from bot.engine.refusal import Refusal
from bot.store.account import Account
from bot.ui.buttons import button, view
from bot.ui.delivery.reply import TROUBLE
from bot.ui.reports.downloads import my_data
from bot.ui.text import countdown, counted, named, plain
from cogs.base import Amount, BaseCog, served
from cogs.context import Context, present
from cogs.dispatcher import Route

_WHAT_STAYS = (
    "Rounds and ledger entries stay under a number that no longer leads to you. A keyed hash of "
    "this server's id and yours stays too, with any break or ban and the time of your last daily "
    "gift. So erasing lifts no break or ban, and earns no fresh starting chips or daily gift. "
    "Older messages in Discord that show your name are not deleted."
)


class Wallet(BaseCog):
    def routes(self) -> dict[str, Route]:
        return {
            "mydata": Route(self._download, 1, points=10),
            "erase-ask": Route(self._ask_to_erase, 1, points=1),
            "erase": Route(self._erase, 2, points=1),
            "cancel": Route(self._cancel, 1),
        }

    @app_commands.command(description="See your chips")
    @served(1)
    async def balance(self, ctx: Context) -> None:
        account = await self.casino.bank.enter(ctx.request)
        server = await self.casino.servers.get(ctx.request.guild)
        text = f"You have **{chips(account.balance)}** {plain(server.settings.unit)}"
        text += f", and {chips(account.staked)} more at stake." if account.staked else "."
        if account.balance < server.rules(ctx.request.channel, ctx.request.parent).min_bet * CHIP:
            text += f" {server.settings.how_to_get_chips}"
        await ctx.private(text)

    @app_commands.command(
        description="Take your free chips for today, or a rescue if you are broke"
    )
    @served()
    async def daily(self, ctx: Context) -> None:
        claim, unit = await self.casino.bank.daily(ctx.request), plain(await self.unit(ctx))
        what = "Your daily gift" if claim.streak else "A rescue"
        streak = f" That's {counted(claim.streak, 'day')} in a row." if claim.streak > 1 else ""
        more = "Taken every day, it grows until it has doubled."
        if not claim.streak:
            more = "Until then, you can have a rescue once an hour if you are broke."
        await ctx.private(
            f"{what}: **{chips(claim.amount)}** {unit}. You now have **{chips(claim.balance)}**."
            f"{streak}\nThe next daily gift comes {countdown(claim.next_daily)}. {more}"
        )

    @app_commands.command(description="Give some of your chips to another member")
    @app_commands.describe(member="Who gets them", amount="How much: 100, 2.5k, 25%, half or all")
    @served(1)
    async def give(self, ctx: Context, member: discord.User, amount: Amount) -> None:
        given, left = await self.casino.bank.give(ctx.request, present(member), amount)
        text = (
            f"{named(ctx.request.name)} gave {named(member.display_name)} "
            f"**{chips(given)}** {plain(await self.unit(ctx))}, and has {chips(left)} left."
        )
        try:
            await ctx.public(content=text)
        except TROUBLE:
            await ctx.private(text)  # or they would give it again

    @app_commands.command(
        name="break",
        description="Lock yourself out for a time. Nobody can shorten it, not even you",
    )
    @app_commands.describe(duration="How long: 12h, 3 days, 2 weeks, 1 year. It starts at once")
    @served()
    async def take_break(
        self, ctx: Context, duration: app_commands.Range[str, 1, durations.MAX_LENGTH]
    ) -> None:
        until = await self.casino.bank.take_break(ctx.request, durations.parse_duration(duration))
        await ctx.private(
            f"You are on a break in this server until <t:{until // 1000}:f>. Nobody can shorten "
            "it, managers included. Bets that were not dealt are refunded, and you can finish a "
            "hand that was. You keep your chips."
        )

    @app_commands.command(description="Download everything held about you here, or erase it")
    @served(1)
    async def mydata(self, ctx: Context) -> None:
        user = ctx.request.user
        await self._account(ctx)
        await ctx.private(
            "In this server the bot holds your Discord id and display name, your chips and every "
            "movement of them, your rounds and their grades, and any break or ban.",
            view=view(
                [
                    button("Download", "mydata", user, style=discord.ButtonStyle.primary),
                    button("Erase", "erase-ask", user, style=discord.ButtonStyle.danger),
                ]
            ),
        )

    async def _download(self, ctx: Context, user: int) -> None:
        ctx.check_owner(user)
        account = await self._account(ctx)
        file = await my_data(self.casino.reports, account, ctx.interaction.filesize_limit)
        await ctx.private("Here is everything held about you in this server.", file=file)

    async def _ask_to_erase(self, ctx: Context, user: int) -> None:
        ctx.check_owner(user)
        account = await self._account(ctx)
        confirm = button(
            "Erase for good", "erase", user, account.id, style=discord.ButtonStyle.danger
        )
        await ctx.update(
            content=f"**Erase your data in this server?** You lose your {chips(account.balance)} "
            f"{plain(await self.unit(ctx))}, your statistics and your history, for good.\n"
            f"{_WHAT_STAYS}",
            # Cancel is where Erase was, in case of a double click.
            view=view([confirm, button("Cancel", "cancel", user)]),
        )

    async def _erase(self, ctx: Context, user: int, player: int) -> None:
        ctx.check_owner(user)
        await self.casino.bank.erase(ctx.request, player)
        await ctx.update(content=f"Your data is erased. {_WHAT_STAYS}", view=None)

    async def _cancel(self, ctx: Context, user: int) -> None:
        ctx.check_owner(user)
        await ctx.update(content="Cancelled. Nothing has changed.", view=None)

    async def _account(self, ctx: Context) -> Account:
        account = await self.casino.reports.account(ctx.request.guild, ctx.request.user)
        if not account:
            raise Refusal("The bot holds no data under your name or id in this server.")
        return account
