"""One finished round: its story, Review, Verify and `verify`, and a seed for the next."""

from discord import app_commands

from bot.casino.reports import PastRound
from bot.coach import grading
from bot.engine.events import RoundEnded
from bot.engine.refusal import Refusal
from bot.store import results
from bot.ui.buttons import button, view
from bot.ui.delivery.posts import made_at
from bot.ui.forms import typed
from bot.ui.routing.cog import COSTLY, BaseCog, Parts, served
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Route
from bot.words import msg, msg_in
from cogs.proof.logic.seeds import Seeds
from cogs.proof.screens import verdict
from cogs.proof.screens.review import review_embed
from cogs.proof.screens.story import story_embed


class Rounds(BaseCog):
    works_anywhere = True

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._seeds = Seeds(self.casino)

    def routes(self) -> dict[str, Route]:
        return {
            "review": Route(self._review_here, 3, points=1),
            "verify": Route(self._verify_here, 3, points=COSTLY),
            "t-review": Route(self._review_in_tournament, 3, points=1),
            "past": Route(self._open_past, 4, points=1),
            "past-review": Route(self._review_past, 4, points=1),
            "past-verify": Route(self._verify_past, 4, points=COSTLY),
            "seed": Route(self._open_seed_form, 2, points=1),
            "seed-set": Route(self._set_seed, 2, points=1),
        }

    @app_commands.command(description="Check a finished round, and see the next one's seal")
    @app_commands.describe(
        number="A round in this channel; your last one unless you choose",
        table="Its table; the one that you last played at unless you choose",
    )
    @app_commands.rename(number="round")
    @served(COSTLY)
    async def verify(
        self,
        ctx: Context,
        number: app_commands.Range[int, 1] | None = None,
        table: app_commands.Range[int, 1, 25] | None = None,
    ) -> None:
        await self._verify(ctx, await self.casino.reports.find_round(ctx.request, table, number))

    async def _past(
        self, ctx: Context, user: int, channel: int, table: int, number: int
    ) -> PastRound:
        ctx.check_owner(user)
        past = await self.casino.reports.round(ctx.request, channel, table, number)
        pressed, ended, restore = ctx.interaction.message, past.lines[-1], self.casino.last_restore
        is_new = isinstance(ended.event, RoundEnded) and not restore.came_after(ended.event.at)
        if is_new and pressed and restore.came_after(made_at(pressed.id)):
            # The button's round was lost, and a later one has its number.
            raise Refusal(msg("That round was undone when the host restored a backup."))
        return past

    async def _open_past(self, ctx: Context, *which: int) -> None:
        embed = story_embed(await self._past(ctx, *which), self.cards, ctx.say)
        buttons = [
            button(ctx.say(msg_in("button", "Review")), "past-review", *which),
            button(ctx.say(msg_in("button", "Verify")), "past-verify", *which),
        ]
        await ctx.private(embed=embed, view=view(buttons))

    async def _review_past(self, ctx: Context, *which: int) -> None:
        await self._review(ctx, await self._past(ctx, *which))

    async def _verify_past(self, ctx: Context, *which: int) -> None:
        await self._verify(ctx, await self._past(ctx, *which))

    async def _review_here(self, ctx: Context, table: int, number: int, _: int) -> None:
        await self._review_past(ctx, ctx.request.user, ctx.request.channel, table, number)

    async def _review_in_tournament(self, ctx: Context, *which: int) -> None:
        await self._review_past(ctx, ctx.request.user, *which)

    async def _verify_here(self, ctx: Context, table: int, number: int, _: int) -> None:
        await self._verify_past(ctx, ctx.request.user, ctx.request.channel, table, number)

    async def _review(self, ctx: Context, past: PastRound) -> None:
        where = past.channel, past.table, past.number
        label = ctx.say(msg_in("button", "Verify"))
        verify = button(label, "past-verify", ctx.request.user, *where)
        if (me := past.me) is None:
            await ctx.private(verdict.NOT_YOURS, view=view([verify]))
            return
        spare = await self.casino.database.read(lambda tx: results.spare(tx, me, *where))
        decisions = await self.casino.quick_worker.run(grading.review, past.lines, me, spare)
        unit = await self.unit(ctx)
        embed = review_embed(past.table, past.number, decisions, unit, self.cards, ctx.say)
        await ctx.private(embed=embed, view=view([verify]))

    async def _verify(self, ctx: Context, past: PastRound) -> None:
        coming = await self._seeds.coming(ctx.request, past.channel, past.table)
        await ctx.private(
            coming.dropped_seed if coming else None,
            embed=verdict.verdict(past, coming, self.cards, ctx.say),
            file=verdict.transcript_file(past),
            view=view(verdict.seed_buttons(past.table, coming, ctx.say)),
        )

    async def _open_seed_form(self, ctx: Context, table: int, mark: int) -> None:
        await self._seeds.check(ctx.request, table, mark)
        await ctx.form(verdict.seed_form(table, mark, ctx.say))

    async def _set_seed(self, ctx: Context, table: int, mark: int) -> None:
        seed = typed(ctx.interaction.data).get("seed", "")
        coming = await self._seeds.set(ctx.request, table, mark, seed)
        await ctx.private(verdict.seed_is_set(table, coming))


def setup(parts: Parts) -> list[BaseCog]:
    return [Rounds(parts)]
