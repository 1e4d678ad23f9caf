"""`rules`: what is played here, with its house edge, strategy chart and payouts."""

from contextlib import suppress

from discord import app_commands

from bot.engine import Refusal, Rules
from bot.engine.rules import differences
from bot.store import Fault
from bot.ui.buttons import button, view
from bot.ui.embeds import illustrate, text_embed
from bot.ui.images.strategy_chart import strategy_png
from bot.ui.routing import COSTLY, BaseCog, Context, Route, served
from bot.ui.rules_text import by_group, edge_sentence, other_payouts
from bot.words import Text, joined, msg, msg_in

_CHART = msg_in("button and title", "Strategy chart")
_INDICES = msg_in("button", "With card counting plays")
_PAYOUTS = msg("Other payouts")


class HouseRules(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {
            "rules-chart": Route(self._chart, 0, COSTLY),
            "rules-indices": Route(self._indices, 0, COSTLY),
            "rules-pays": Route(self._pays, 0, 1),
        }

    @app_commands.command(description="See the rules here, their house edge and a strategy chart")
    @served(COSTLY)
    async def rules(self, ctx: Context) -> None:
        here, rules = await self._rules_here(ctx), await self._rules_of_asker(ctx)
        title, later = msg("The rules here"), None
        if changes := differences(rules, here):
            title = msg("The rules of your round")
            later = msg(
                "A manager has changed the rules for later rounds: {changes}.",
                changes=joined(changes, " · "),
            )
        summary: Text = msg("The coach is busy. Ask again soon for the house edge.")
        with suppress(Refusal, Fault):
            summary = edge_sentence(await self.casino.house_edge(rules))
        embed = text_embed(ctx.say, [later], [summary], title=title)
        for name, text in by_group(rules):
            embed.add_field(name=ctx.say(name), value=ctx.say(text), inline=False)
        # With the chart or the payouts in it, this would be taller than a phone.
        buttons = [button(ctx.say(_CHART), "rules-chart"), button(ctx.say(_PAYOUTS), "rules-pays")]
        await ctx.private(None, embed=embed, view=view(buttons))

    async def _chart(self, ctx: Context) -> None:
        rules = await self._rules_of_asker(ctx)
        chart = await self.casino.slow_worker.shared(strategy_png, rules, ctx.say)
        embed = text_embed(ctx.say, title=_CHART)
        more = view([button(ctx.say(_INDICES), "rules-indices")])
        await ctx.private(None, embed=embed, file=illustrate(embed, chart), view=more)

    async def _indices(self, ctx: Context) -> None:
        rules = await self._rules_of_asker(ctx)
        chart = await self.casino.slow_worker.shared(strategy_png, rules, ctx.say, True)
        embed = text_embed(ctx.say, title=_CHART)
        await ctx.update(embed=embed, attachments=[illustrate(embed, chart)], view=None)

    async def _pays(self, ctx: Context) -> None:
        payouts = other_payouts(await self._rules_of_asker(ctx))
        await ctx.private(None, embed=text_embed(ctx.say, [payouts], title=_PAYOUTS))

    async def _rules_of_asker(self, ctx: Context) -> Rules:
        """Return the rules of their hand or waiting bet in this channel, or else those here."""
        for live in await self.casino.tables.undamaged(ctx.request.place):
            player, state = live.player_of(ctx.request.user), live.state
            if player in state.stakes:
                return state.live.rules if state.live and state.live.box(player) else state.rules
        return await self._rules_here(ctx)

    async def _rules_here(self, ctx: Context) -> Rules:
        server = await self.casino.servers.get(ctx.request.guild)
        return server.rules(ctx.request.channel, ctx.request.parent)
