"""`ledger`: the movements of a member's chips, and what managers did."""

from dataclasses import replace

import discord
from discord import app_commands

from bot.engine import Refusal
from bot.store import Account
from bot.store.ledger import ledger_queries
from bot.ui.buttons import button, view
from bot.ui.pages import read_page, show_page
from bot.ui.routing import Context, ManagerCog, Owner, Route, served
from bot.ui.text import named
from bot.words import msg, msg_in
from cogs.admin import queries
from cogs.admin.screens.actions import actions_embed
from cogs.admin.screens.downloads import ledger_csv
from cogs.admin.screens.ledger import ledger_embed


class AdminLedger(ManagerCog):
    def routes(self) -> dict[str, Route]:
        return {
            "ledger": self.guarded(self._ledger, 2),
            "ledger-csv": self.guarded(self._download_ledger, 1, points=10),
            "actions": self.guarded(self._actions, 1),
        }

    @app_commands.command(description="See each movement of a member's chips, or what managers did")
    @app_commands.describe(member="Whose chips; with nobody, the managers' actions")
    @served(1)
    async def ledger(self, ctx: Context, member: discord.User | None = None) -> None:
        if member:
            await self._ledger(ctx, self.owner(ctx), member.id, 0)
        else:
            await self._actions(ctx, self.owner(ctx), 0)

    async def _account(self, ctx: Context, member: int) -> Account:
        account = await self.casino.bank.look_up(ctx.request.guild, member)
        # Undoing an import closes the wallets that it opened, but their ledgers stay.
        if not account or not (account.has_wallet or await self._has_entries(account)):
            raise Refusal(msg("That member has no wallet in this server."))
        return replace(account, name=account.name or str(member))  # an import may give no name

    async def _has_entries(self, account: Account) -> bool:
        return bool(
            await self.casino.database.read(lambda tx: queries.ledger(tx, account.id, 0, 1))
        )

    async def _ledger(self, ctx: Context, owner: Owner, member: int, number: int) -> None:
        account, say = await self._account(ctx, member), ctx.say
        page = await read_page(self.casino.database, queries.ledger, account.id, number)
        embed = ledger_embed(account.name, page.rows, number, await self.unit(ctx), say)
        buttons = page.buttons(say, "ledger", *owner, member)
        buttons.append(button(say(msg_in("button", "Download CSV")), "ledger-csv", *owner, member))
        await show_page(ctx, embed=embed, view=view(buttons))

    async def _actions(self, ctx: Context, owner: Owner, number: int) -> None:
        page = await read_page(self.casino.database, queries.actions, ctx.request.guild, number)
        embed = actions_embed(page.rows, number, await self.unit(ctx), ctx.say)
        await show_page(ctx, embed=embed, view=view(page.buttons(ctx.say, "actions", *owner)))

    async def _download_ledger(self, ctx: Context, _: Owner, member: int) -> None:
        account = await self._account(ctx, member)
        entries = ledger_queries.whole(self.casino.database, account.id)
        file = await ledger_csv(entries, account, ctx.interaction.filesize_limit)
        await ctx.private(
            msg("The ledger of {name}, newest first.", name=named(account.name)), file=file
        )
