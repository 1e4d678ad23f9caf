"""`close` and `reset`: a manager stops play, at some tables or in the whole server."""

from discord import app_commands

from bot.engine import chips
from bot.ui.routing import Context, ManagerCog, Owner, Route, Waits, served
from bot.ui.routing.managers import CONFIRMATION_SECONDS
from bot.ui.text import currency
from bot.words import msg, msg_in
from cogs.admin.logic import actions
from cogs.admin.screens import closing


class AdminStopping(ManagerCog):
    def routes(self) -> dict[str, Route]:
        return {"reset-to": self.guarded(self._reset, 2, waits=Waits.ALWAYS)}

    @app_commands.command(
        description="Close tables here. Hands in play finish, and waiting bets are refunded"
    )
    @app_commands.describe(table="Which table. Default: all tables in this channel and its threads")
    @served()
    async def close(
        self, ctx: Context, table: app_commands.Range[int, 1, 25] | None = None
    ) -> None:
        closed, matches = await actions.close(self.casino, ctx.request, table)
        await ctx.private(closing.summary(closed, matches, ctx.request.channel))
        for live in closed:
            await closing.tell_refunded(ctx.interaction.client, live)

    @app_commands.command(
        description="Reset all balances, stats and leaderboards, after you confirm"
    )
    @served()
    async def reset(self, ctx: Context) -> None:
        server = await self.casino.servers.get(ctx.request.guild)
        question = msg(
            "**Reset all balances in this server?** Hands in play are cancelled, every wallet "
            "goes back to {amount} {unit}, and stats and leaderboards start again, except for "
            "points. Breaks, bans, history and the ledger stay. This can't be undone.",
            amount=chips(server.settings.starting_chips),
            unit=currency(server.settings.unit),
        )
        terms = (
            *self.owner(ctx, CONFIRMATION_SECONDS),
            server.season,
            server.settings.starting_chips,
        )
        yes = msg_in("button", "Reset permanently")
        await ctx.private(**ctx.confirmation(question, yes, "reset-to", *terms))

    async def _reset(self, ctx: Context, _: Owner, season: int, amount: int) -> None:
        await actions.reset(self.casino, ctx.request, season, amount)
        done = msg("All balances are reset. Each player is told before their next bet.")
        await ctx.update(content=ctx.say(done), view=None)
