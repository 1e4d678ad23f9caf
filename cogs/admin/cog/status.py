"""`status` and `ledger`: how the casino is doing, where chips went, and what managers did."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.engine import Refusal
from bot.store import Account, Fault, meta
from bot.store.ledger import ledger_queries
from bot.ui.access import missing_permissions
from bot.ui.application import owners
from bot.ui.buttons import Button, button, view
from bot.ui.embeds import illustrate
from bot.ui.pages import read_page, show_page
from bot.ui.routing import COSTLY, Context, Owner, Route, served
from bot.ui.text import named
from bot.words import msg, msg_in
from cogs.admin import queries
from cogs.admin.cog.panel import SetupCog
from cogs.admin.screens.activity_chart import activity_png
from cogs.admin.screens.downloads import balances_csv, ledger_csv
from cogs.admin.screens.ledger import actions_embed, ledger_embed
from cogs.admin.screens.status import status_embed
from cogs.admin.screens.summary import warnings


class AdminStatus(SetupCog):
    def routes(self) -> dict[str, Route]:
        return {
            "balances-csv": self.guarded(self._download_balances, 0, points=10),
            "ledger": self.guarded(self._ledger, 2),
            "ledger-csv": self.guarded(self._download_ledger, 1, points=10),
            "actions": self.guarded(self._actions, 1),
        }

    @app_commands.command(description="See players, rounds, chips, tables and what needs fixing")
    @served(COSTLY)
    async def status(self, ctx: Context) -> None:
        guild, now = ctx.request.guild, self.casino.clock.now()
        found = await queries.overview(self.casino.database, guild, now)
        in_use = await self.casino.tables.in_use(guild)
        tables = Counter(live.address.channel for live in in_use if live.state.seated(now))
        for game in self.casino.games.values():
            tables.update(await game.channels(guild))
        refused = await self.casino.database.read(queries.post_refused_in, guild)
        setup = await self.look(ctx)
        missing, unit = missing_permissions(ctx.interaction), setup.settings.unit
        backup, trouble = await self._last_backup(ctx), warnings(setup, post_refused_in=refused)
        embed = status_embed(found, tables, unit, missing, trouble, backup, ctx.say)
        parts: dict[str, Any] = {"view": view(await self._buttons(ctx))}
        if found.rounds:
            days = [(found.players[day], found.rounds[day]) for day in found.days]
            with suppress(Refusal, Fault):  # the figures are worth having without their chart
                png = await self.casino.slow_worker.run(activity_png, days, ctx.say)
                parts["file"] = illustrate(embed, png)
        await ctx.private(embed=embed, **parts)

    async def _last_backup(self, ctx: Context) -> int | None:
        """Only whoever runs the bot is told of it."""
        if ctx.request.user not in owners(ctx.interaction.client):
            return None
        return int(await self.casino.database.read(meta.get, meta.LAST_BACKUP) or 0)

    async def _buttons(self, ctx: Context) -> list[Button]:
        owner, guild, now = self.owner(ctx), ctx.request.guild, self.casino.clock.now()
        offered = await self.casino.database.read(queries.status_buttons, guild, now)
        buttons = [button(ctx.say(msg_in("button", "Download balances")), "balances-csv", *owner)]
        return buttons + [button(ctx.say(text), action, *owner, n) for text, action, n in offered]

    async def _download_balances(self, ctx: Context, _: Owner) -> None:
        slices = queries.holders(self.casino.database, ctx.request.guild)
        holders = (one async for some in slices for one in some if one.has_wallet)
        await ctx.private(
            msg("Every balance, in a file that works with `/blackjack-admin import`."),
            file=await balances_csv(holders, ctx.interaction.filesize_limit),
        )

    @app_commands.command(description="See every change to a member's chips, or what managers did")
    @app_commands.describe(member="Which member. Leave empty to see what managers did")
    @served(1)
    async def ledger(self, ctx: Context, member: discord.User | None = None) -> None:
        if member:
            await self._ledger(ctx, self.owner(ctx), member.id, 0)
        else:
            await self._actions(ctx, self.owner(ctx), 0)

    async def _account(self, ctx: Context, member: int) -> Account:
        account = await self.casino.bank.look_up(ctx.request.guild, member)
        first = account and await read_page(self.casino.database, queries.ledger, account.id, 0)
        # Undoing an import closes the wallets that it opened, but their ledgers stay.
        if not (account and first and (account.has_wallet or first.rows)):
            raise Refusal(msg("That member has no wallet in this server."))
        return replace(account, name=account.name or str(member))  # an import may give no name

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
        about = msg("The ledger of {name}, newest first.", name=named(account.name))
        await ctx.private(about, file=file)
