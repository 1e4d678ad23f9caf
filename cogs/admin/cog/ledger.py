"""`ledger`: the movements of a member's chips, and what managers did."""

from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.casino.reports import PAGE
from bot.engine.refusal import Refusal
from bot.store.account import Account
from bot.ui.buttons import button, pager, view
from bot.ui.routing.cog import served
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Route
from bot.ui.routing.managers import ManagerCog, Owner
from bot.ui.text import named
from bot.words import msg, msg_in
from cogs.admin.screens.actions import actions_embed
from cogs.admin.screens.downloads import ledger_csv
from cogs.admin.screens.ledger import ledger_embed


class AdminLedger(ManagerCog):
    def routes(self) -> dict[str, Route]:
        return {
            "ledger": self.guarded(self._turn_ledger, 2),
            "ledger-csv": self.guarded(self._download_ledger, 1, points=10),
            "actions": self.guarded(self._turn_actions, 1),
        }

    @app_commands.command(description="See each movement of a member's chips, or what managers did")
    @app_commands.describe(member="Whose chips; with nobody, the managers' actions")
    @served(1)
    async def ledger(self, ctx: Context, member: discord.User | None = None) -> None:
        owner = self.owner(ctx)
        page = self._ledger(ctx, owner, member.id, 0) if member else self._actions(ctx, owner, 0)
        await ctx.private(**await page)

    async def _account(self, ctx: Context, member: int) -> Account:
        account = await self.casino.bank.look_up(ctx.request.guild, member)
        if not (account and account.has_wallet):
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
            "embed": ledger_embed(
                account.name, entries[:PAGE], page, await self.unit(ctx), ctx.say
            ),
            "view": view(buttons),
        }

    async def _actions(self, ctx: Context, owner: Owner, page: int) -> dict[str, Any]:
        actions = await self.casino.reports.actions(ctx.request.guild, page)
        buttons = pager("actions", *owner, page=page, more=len(actions) > PAGE, say=ctx.say)
        embed = actions_embed(actions[:PAGE], page, await self.unit(ctx), ctx.say)
        return {"embed": embed, "view": view(buttons)}

    async def _turn_ledger(self, ctx: Context, owner: Owner, member: int, page: int) -> None:
        await ctx.update(**await self._ledger(ctx, owner, member, page))

    async def _turn_actions(self, ctx: Context, owner: Owner, page: int) -> None:
        await ctx.update(**await self._actions(ctx, owner, page))

    async def _download_ledger(self, ctx: Context, _: Owner, member: int) -> None:
        account = await self._account(ctx, member)
        file = await ledger_csv(self.casino.reports, account, ctx.interaction.filesize_limit)
        await ctx.private(
            msg("The ledger of {name}, newest first.", name=named(account.name)), file=file
        )
