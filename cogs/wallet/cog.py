"""A player's own chips: `balance`, `daily`, `give` and `break`."""

from typing import Any

import discord
from discord import ButtonStyle, app_commands

from bot.casino.parsing import durations
from bot.casino.request import Request
from bot.engine import CHIP, Refusal
from bot.ui.buttons import button, view
from bot.ui.delivery.reply import TROUBLE
from bot.ui.routing import Amount, BaseCog, Context, Parts, Route, Waits, served
from bot.ui.routing.context import present
from bot.ui.shortcuts import CLAIM, claim_button, play_button
from bot.words import joined, msg, msg_in
from cogs.wallet import logic, screens

_LONGEST_UNCONFIRMED_BREAK_SECONDS = 7 * 24 * 60 * 60


class Wallet(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {
            CLAIM: Route(self._claim, 0, points=1),
            "break": Route(self._confirm_break, 2, points=1, waits=Waits.ALWAYS),
            "break-personal": Route(self._cover_personal_wallet, 2, points=1, waits=Waits.ALWAYS),
        }

    @app_commands.command(description="See your chips")
    @served(1)
    async def balance(self, ctx: Context) -> None:
        account, now = await self.casino.bank.preview(ctx.request), self.casino.clock.now()
        free = await self.casino.bank.free_chips(ctx.request, account)
        buttons = [claim_button(ctx.say, free.due)] if free.due else []
        if account.balance >= CHIP:
            buttons.append(play_button(ctx.say))
        text = screens.balance_text(account, free, await self.unit(ctx), now, ctx.is_personal)
        await ctx.private(text, view=view([] if account.is_barred(now) else buttons))

    @app_commands.command(
        description="Claim your free chips for today, or a rescue if you are broke"
    )
    @served()
    async def daily(self, ctx: Context) -> None:
        await self._claim(ctx)

    @app_commands.command(description="Give some of your chips to another member")
    @app_commands.describe(
        member="Who gets the chips", amount="How much: 100, 2.5k, 25%, half or all"
    )
    @served(1)
    async def give(self, ctx: Context, member: discord.User, amount: Amount) -> None:
        ctx.need_server()
        given, giver, receiver = await logic.give(self.casino, ctx.request, present(member), amount)
        text = screens.gift_text(given, giver, receiver, await self.unit(ctx))
        # Someone on a break asked to be left alone.
        pinged = [] if receiver.is_barred(self.casino.clock.now()) else [member]
        try:
            await ctx.public(
                content=ctx.say_publicly(text),
                allowed_mentions=discord.AllowedMentions(users=pinged),
            )
        except TROUBLE:
            await ctx.private(text)  # unconfirmed, the giver might give again

    @app_commands.command(
        name="break",
        description="Take a break from blackjack. Nobody can shorten it, not even you",
    )
    @app_commands.describe(
        duration="How long: 12h, 3 days, 1 year. I ask you to confirm anything over a week"
    )
    @served()
    async def take_break(
        self, ctx: Context, duration: app_commands.Range[str, 1, durations.MAX_LENGTH]
    ) -> None:
        seconds, bank = durations.parse_duration(duration), self.casino.bank
        until, user = self.casino.clock.now() + seconds * 1000, ctx.request.user
        account = await bank.preview(ctx.request)
        lost = await self.casino.database.read_latest(logic.lost_at_break, account)
        is_long = seconds > _LONGEST_UNCONFIRMED_BREAK_SECONDS
        if until <= account.break_until or not (
            lost or is_long or durations.is_spelt_out(duration)
        ):
            until = await logic.take_break(self.casino, ctx.request, until)
            await ctx.private(**await self._on_break(ctx, until))
            return
        question = joined([screens.break_question(until, ctx.is_personal), *lost], "\n\n")
        yes = msg_in("button", "Start the break")
        await ctx.private(**ctx.confirmation(question, yes, "break", user, until))

    async def _claim(self, ctx: Context) -> None:
        account, taken = await logic.daily(self.casino, ctx.request)
        text = screens.daily_text(account, taken, await self.unit(ctx))
        answer = ctx.update if ctx.is_on_a_note else ctx.private
        await answer(content=ctx.say(text), view=view([play_button(ctx.say)]))

    async def _confirm_break(self, ctx: Context, user: int, until: int) -> None:
        """Start a break that ends when the question said, however late the press."""
        until = await self._start_break(ctx, ctx.request, user, until)
        await ctx.update(**await self._on_break(ctx, until))

    async def _cover_personal_wallet(self, ctx: Context, user: int, until: int) -> None:
        personal = await self._start_break(ctx, ctx.personal_request, user, until)
        await ctx.update(content=ctx.say(screens.both_breaks_text(until, personal)), view=None)

    async def _start_break(self, ctx: Context, request: Request, user: int, until: int) -> int:
        ctx.check_owner(user)
        if until <= self.casino.clock.now():
            raise Refusal(msg("That date has passed. Use `/blackjack break` again."))
        return await logic.take_break(self.casino, request, until)

    async def _on_break(self, ctx: Context, until: int) -> dict[str, Any]:
        """Say that a break has begun, and offer the same for a personal wallet that it misses."""
        text, buttons = screens.break_text(until, ctx.is_personal), []
        if (await self.casino.bank.preview(ctx.personal_request)).break_until < until:
            text = joined([text, screens.PERSONAL_BREAK_OFFER], "\n\n")
            # Translators: Locks it until the break ends. It is not closed.
            label = ctx.say(msg_in("button", "Lock my personal wallet too"))
            user = ctx.request.user
            buttons = [button(label, "break-personal", user, until, style=ButtonStyle.danger)]
        return {"content": ctx.say(text), "view": view(buttons)}


def setup(parts: Parts) -> list[BaseCog]:
    return [Wallet(parts)]
