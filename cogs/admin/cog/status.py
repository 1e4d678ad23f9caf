"""`status`: how the casino is doing, and every balance as a file."""

from contextlib import suppress
from typing import Any

from discord import app_commands

from bot.engine import Refusal
from bot.store import Fault
from bot.ui.access import missing_permissions
from bot.ui.buttons import Button, button, view
from bot.ui.embeds import illustrate
from bot.ui.routing import COSTLY, Context, Owner, Route, served
from bot.words import msg, msg_in
from cogs.admin.cog.panel import SetupCog
from cogs.admin.logic.status import balances, read_report
from cogs.admin.screens.activity_chart import activity_png
from cogs.admin.screens.downloads import balances_csv
from cogs.admin.screens.status import chart_days, status_embed
from cogs.admin.screens.summary import warnings
from cogs.imports import ASK_TO_UNDO, undoable


class AdminStatus(SetupCog):
    def routes(self) -> dict[str, Route]:
        return {"balances-csv": self.guarded(self._download, 0, points=10)}

    @app_commands.command(description="See players, rounds, chips, tables and what needs mending")
    @served(COSTLY)
    async def status(self, ctx: Context) -> None:
        report = await read_report(self.casino, ctx.request.guild)
        setup = await self.look(ctx)
        missing, unit = missing_permissions(ctx.interaction), setup.server.settings.unit
        embed = status_embed(report, unit, missing, warnings(setup), ctx.say)
        parts: dict[str, Any] = {"view": view(await self._buttons(ctx))}
        if report.overview.rounds:
            with suppress(Refusal, Fault):  # the figures are worth having without their chart
                png = await self.casino.slow_worker.run(activity_png, chart_days(report), ctx.say)
                parts["file"] = illustrate(embed, png)
        await ctx.private(embed=embed, **parts)

    async def _buttons(self, ctx: Context) -> list[Button]:
        owner, guild, now = self.owner(ctx), ctx.request.guild, self.casino.clock.now()
        buttons = [button(ctx.say(msg_in("button", "Download balances")), "balances-csv", *owner)]
        if latest := await self.casino.database.read(lambda tx: undoable(tx, guild, now)):
            label = ctx.say(msg_in("button", "Undo the last import"))
            buttons.append(button(label, ASK_TO_UNDO, *owner, latest.id))
        return buttons

    async def _download(self, ctx: Context, _: Owner) -> None:
        holders = balances(self.casino, ctx.request.guild)
        await ctx.private(
            msg("Every wallet, in a file that `/blackjack-admin import` takes."),
            file=await balances_csv(holders, ctx.interaction.filesize_limit),
        )
