"""`mydata`: downloading or erasing what is held about a player."""

from discord import ButtonStyle, app_commands

from bot.engine import Refusal, chips
from bot.store import Account
from bot.ui.application import privacy_policy
from bot.ui.buttons import button, view
from bot.ui.routing import BaseCog, Context, Route, Waits, served
from bot.ui.text import currency
from bot.words import Message, joined, msg, msg_in
from cogs.privacy.logic import also_lost, erase
from cogs.privacy.screens import my_data

_WHAT_STAYS = msg(
    "Your rounds and ledger entries stay, under a number that is no longer linked to you. The bot "
    "also keeps a keyed hash (a scrambled code) of this server's id and yours, with any break or "
    "ban and the time of your last daily gift, puzzle and tournament. So erasing does not end a "
    "break or ban, or give you a new starting balance, daily gift or second try. Old Discord "
    "messages that show your name are not deleted."
)
_WHAT_STAYS_PERSONAL = msg(
    "Your rounds and ledger entries stay, under a number that is no longer linked to you. The bot "
    "also keeps a keyed hash (a scrambled code) of your id, with any break and the time of your "
    "last daily gift and puzzle. So erasing does not end a break, or give you a new starting "
    "balance, daily gift or try at the puzzle. Old Discord messages that show your name are not "
    "deleted."
)


class MyData(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {
            "mydata": Route(self._download, 1, points=10),
            "erase-ask": Route(self._ask_to_erase, 1, points=1),
            "erase": Route(self._erase, 2, points=1, waits=Waits.ALWAYS),
        }

    @app_commands.command(description="Download or erase your data")
    @served(1)
    async def mydata(self, ctx: Context) -> None:
        user, say = ctx.request.user, ctx.say
        await self._account(ctx)
        buttons = [
            button(say(msg_in("button", "Download")), "mydata", user, style=ButtonStyle.primary),
            button(say(msg_in("button", "Erase")), "erase-ask", user, style=ButtonStyle.danger),
        ]
        held = msg(
            "In this server the bot stores your Discord id and display name, your balance and "
            "every change to it, your rounds and their grades, your training, puzzles, matches "
            "and tournaments, your points and purchases, and any break or ban."
        )
        if ctx.is_personal:
            held = msg(
                "For your personal wallet the bot stores your Discord id and display name, your "
                "balance and every change to it, your rounds and their grades, your training, "
                "puzzles, matches and purchases, and any break. A server that has added me is "
                "separate: ask there."
            )
        await ctx.private(await self._with_policy(ctx, held), view=view(buttons))

    async def _download(self, ctx: Context, user: int) -> None:
        ctx.check_owner(user)
        account = await self._account(ctx)
        now, limit = self.casino.clock.now(), ctx.interaction.filesize_limit
        file = await my_data(self.casino.database, account, now, limit)
        await ctx.private(msg("Here is your data."), file=file)

    async def _ask_to_erase(self, ctx: Context, user: int) -> None:
        ctx.check_owner(user)
        account = await self._account(ctx)
        question = msg(
            "**Erase your data in this server?** You permanently lose your {amount} {unit}, your "
            "stats and your history.",
            amount=chips(account.balance),
            unit=currency(await self.unit(ctx)),
        )
        if ctx.is_personal:
            question = msg(
                "**Erase your personal wallet?** You permanently lose your balance of {amount}, "
                "your stats and your history.",
                amount=chips(account.balance),
            )
        more = await self.casino.database.read(also_lost, account)
        text = joined([question, more, _what_stays(ctx)], "\n")
        yes = msg_in("button", "Erase permanently")
        await ctx.update(**ctx.confirmation(text, yes, "erase", user, account.id))

    async def _erase(self, ctx: Context, user: int, player: int) -> None:
        ctx.check_owner(user)
        await erase(self.casino, ctx.request, player)
        # Drop any unreported time-out, which would link them to an erased hand.
        self.casino.time_outs.take(ctx.request.guild, user)
        done = joined([msg("Your data is erased."), _what_stays(ctx)])
        await ctx.update(content=ctx.say(done), view=None)

    async def _account(self, ctx: Context) -> Account:
        if account := await self.casino.bank.find(ctx.request.guild, ctx.request.user):
            return account
        nothing = msg("The bot stores no data under your name or id in this server.")
        if ctx.is_personal:
            nothing = msg(
                "You have no personal wallet. For your data in a server, use this command in that "
                "server."
            )
        raise Refusal(await self._with_policy(ctx, nothing))

    async def _with_policy(self, ctx: Context, held: Message) -> Message:
        personal = ctx.personal_request
        separate = msg(
            "Your personal wallet is separate. To see that data, use this command in a DM with me."
        )
        if not ctx.is_personal and await self.casino.bank.find(personal.guild, personal.user):
            held = joined([held, separate])
        return joined([held, privacy_policy(ctx.interaction.client)], "\n\n")


def _what_stays(ctx: Context) -> Message:
    return _WHAT_STAYS_PERSONAL if ctx.is_personal else _WHAT_STAYS
