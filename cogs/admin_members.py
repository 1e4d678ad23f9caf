"""Managers' commands: `grant`, `take`, `ban`, `unban`, `ledger`, `close` and `reset`."""

from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.casino.reports import PAGE
from bot.casino.request import Person
from bot.engine.chips import chips
from bot.engine.refusal import Refusal
from bot.store.account import Account
from bot.store.movements import Reason
from bot.ui.buttons import button, pager, view
from bot.ui.reports.actions import actions_embed
from bot.ui.reports.downloads import ledger_csv
from bot.ui.reports.ledger import ledger_embed
from bot.ui.text import named, plain
from bot.words import joined, listed, msg, msg_in, plural
from cogs.base import Amount, served
from cogs.context import Context, person, present
from cogs.dispatcher import Route
from cogs.managers import CONFIRMATION_SECONDS, ManagerCog, Owner


class AdminMembers(ManagerCog):
    def routes(self) -> dict[str, Route]:
        return {
            "ledger": self.guarded(self._turn_ledger, 2),
            "ledger-csv": self.guarded(self._download_ledger, 1, points=10),
            "actions": self.guarded(self._turn_actions, 1),
            "reset": self.guarded(self._reset, 1),
        }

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

    @app_commands.command(description="Stop a member from playing")
    @app_commands.describe(member="Who")
    @served()
    async def ban(self, ctx: Context, member: discord.User) -> None:
        await self.casino.admin.set_banned(ctx.request, person(member), True)
        await ctx.private(
            msg(
                "{name} is banned from blackjack. Their undealt bets are "
                "refunded, and they can finish a hand that was dealt.",
                name=named(member.display_name),
            )
        )

    @app_commands.command(description="Let a banned member play again")
    @app_commands.describe(member="Who")
    @served()
    async def unban(self, ctx: Context, member: discord.User) -> None:
        await self.casino.admin.set_banned(ctx.request, person(member), False)
        await ctx.private(msg("{name} is no longer banned.", name=named(member.display_name)))

    @app_commands.command(description="See each movement of a member's chips, or what managers did")
    @app_commands.describe(member="Whose chips; with nobody, the managers' actions")
    @served(1)
    async def ledger(self, ctx: Context, member: discord.User | None = None) -> None:
        owner = self.owner(ctx)
        page = self._ledger(ctx, owner, member.id, 0) if member else self._actions(ctx, owner, 0)
        await ctx.private(**await page)

    @app_commands.command(description="Close tables here: hands stand, and undealt bets go back")
    @app_commands.describe(table="Which one; all in this channel unless you choose")
    @served()
    async def close(
        self, ctx: Context, table: app_commands.Range[int, 1, 25] | None = None
    ) -> None:
        closed = await self.casino.admin.close(ctx.request, table)
        which = plural(
            "Closed table {tables}.",
            "Closed tables {tables}.",
            len(closed),
            tables=listed(map(str, closed)),
        )
        after = msg("Any hands stood and were settled, and undealt bets were refunded.")
        await ctx.private(joined([which, after]))

    @app_commands.command(description="Start this server's economy again, after you confirm")
    @served()
    async def reset(self, ctx: Context) -> None:
        server = await self.casino.servers.get(ctx.request.guild)
        owner = self.owner(ctx, CONFIRMATION_SECONDS)
        confirm = button(
            ctx.say(msg_in("button", "Reset for good")),
            "reset",
            *owner,
            server.season,
            style=discord.ButtonStyle.danger,
        )
        await ctx.private(
            msg(
                "**Reset this server's economy?** Every table closes, every wallet goes back to "
                "{amount} {unit}, and statistics and leaderboards start again. "
                "Breaks, bans, history and the ledger stay. It can't be undone.",
                amount=chips(server.settings.starting_chips),
                unit=plain(server.settings.unit),
            ),
            view=view([confirm, button(ctx.say(msg_in("button", "Cancel")), "cancel", owner.user)]),
        )

    async def _adjust(self, ctx: Context, who: Person, typed: str, reason: Reason) -> None:
        amount, balance = await self.casino.admin.adjust(ctx.request, who, typed, reason)
        facts = {
            "amount": chips(amount),
            "unit": plain(await self.unit(ctx)),
            "name": named(who.name),
            "balance": chips(balance),
        }
        await ctx.private(
            msg("Granted **{amount}** {unit} to {name}, who now has {balance}.", **facts)
            if reason is Reason.GRANT
            else msg("Took **{amount}** {unit} from {name}, who now has {balance}.", **facts)
        )

    async def _account(self, ctx: Context, member: int) -> Account:
        account = await self.casino.bank.look_up(ctx.request.guild, member)
        if not account:
            raise Refusal(msg("That member has no wallet in this server."))
        return replace(account, name=account.name or str(member))  # an import may give no name

    async def _ledger(self, ctx: Context, owner: Owner, member: int, page: int) -> dict[str, Any]:
        account = await self._account(ctx, member)
        entries = await self.casino.reports.ledger(account.id, page)
        buttons = pager("ledger", *owner, member, page=page, more=len(entries) > PAGE, say=ctx.say)
        buttons.append(
            button(ctx.say(msg_in("button", "Download CSV")), "ledger-csv", *owner, member)
        )
        return {
            "embed": ledger_embed(account.name, entries[:PAGE], page, ctx.say),
            "view": view(buttons),
        }

    async def _actions(self, ctx: Context, owner: Owner, page: int) -> dict[str, Any]:
        actions = await self.casino.reports.actions(ctx.request.guild, page)
        buttons = pager("actions", *owner, page=page, more=len(actions) > PAGE, say=ctx.say)
        return {"embed": actions_embed(actions[:PAGE], page, ctx.say), "view": view(buttons)}

    async def _turn_ledger(self, ctx: Context, owner: Owner, member: int, page: int) -> None:
        await ctx.update(**await self._ledger(ctx, owner, member, page))

    async def _turn_actions(self, ctx: Context, owner: Owner, page: int) -> None:
        await ctx.update(**await self._actions(ctx, owner, page))

    async def _download_ledger(self, ctx: Context, _: Owner, member: int) -> None:
        account = await self._account(ctx, member)
        file = await ledger_csv(self.casino.reports, account.id, ctx.interaction.filesize_limit)
        await ctx.private(
            msg("The ledger of {name}, newest first.", name=named(account.name)), file=file
        )

    async def _reset(self, ctx: Context, _: Owner, season: int) -> None:
        await self.casino.admin.reset(ctx.request, season)
        await ctx.update(content=ctx.say(msg("The economy is reset.")), view=None)
