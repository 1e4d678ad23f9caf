"""One finished round: its story, Review, Verify and `verify`, and a seed for the next."""

from discord import app_commands

from bot.coach import grading
from bot.engine import Refusal
from bot.engine.events import RoundEnded
from bot.store import results
from bot.ui.buttons import button, view
from bot.ui.delivery.posts import made_at
from bot.ui.forms import typed
from bot.ui.routing import COSTLY, BaseCog, Context, Parts, Route, served
from bot.words import msg, msg_in
from cogs.proof.logic.rounds import PastRound, check, find_round, read_round, read_shoe
from cogs.proof.logic.seeds import check_seed, next_round, set_seed
from cogs.proof.screens import verdict
from cogs.proof.screens.review import review_embed
from cogs.proof.screens.story import story_embed


class Rounds(BaseCog):
    works_anywhere = True

    def routes(self) -> dict[str, Route]:
        return {
            "review": Route(self._review_here, 3, points=1),
            "t-review": Route(self._review_in_tournament, 3, points=1),
            "past": Route(self._open_past, 4, points=1),
            "past-review": Route(self._review, 4, points=1),
            "past-verify": Route(self._verify_past, 4, points=COSTLY),
            "past-shoe": Route(self._verify_shoe, 4, points=COSTLY),
            "seed": Route(self._open_seed_form, 2, points=1),
            "seed-set": Route(self._set_seed, 2, points=1),
        }

    @app_commands.command(description="Check that a round was fair, and see the next round's seal")
    @app_commands.describe(
        number="A round in this channel. Default: your last round",
        table="The round's table. Default: the last table you played at",
    )
    @app_commands.rename(number="round")
    @served(COSTLY)
    async def verify(
        self,
        ctx: Context,
        number: app_commands.Range[int, 1] | None = None,
        table: app_commands.Range[int, 1, 25] | None = None,
    ) -> None:
        which = await find_round(self.casino, ctx.request, table, number)
        await self._verify(ctx, await read_round(self.casino, ctx.request, *which))

    async def _past(
        self, ctx: Context, user: int, channel: int, table: int, number: int
    ) -> PastRound:
        ctx.check_owner(user)
        past = await read_round(self.casino, ctx.request, channel, table, number)
        pressed, ended, restored = ctx.interaction.message, past.lines[-1], self.casino.restored_at
        is_new = isinstance(ended.event, RoundEnded) and ended.event.at >= restored
        if is_new and pressed and made_at(pressed.id) < restored:
            # The button's round was lost, and a later one has its number.
            raise Refusal(msg("That round was undone when the host restored a backup."))
        return past

    async def _open_past(self, ctx: Context, *which: int) -> None:
        embed = story_embed(await self._past(ctx, *which), self.cards, ctx.say)
        review = button(ctx.say(msg_in("button", "Review")), "past-review", *which)
        verify = button(ctx.say(msg_in("button", "Verify")), "past-verify", *which)
        await ctx.private(embed=embed, view=view([review, verify]))

    async def _verify_past(self, ctx: Context, *which: int) -> None:
        await self._verify(ctx, await self._past(ctx, *which))

    async def _verify_shoe(self, ctx: Context, *which: int) -> None:
        await self._verify(ctx, await read_shoe(self.casino, await self._past(ctx, *which)))

    async def _review_here(self, ctx: Context, table: int, number: int, _: int) -> None:
        await self._review(ctx, ctx.request.user, ctx.request.channel, table, number)

    async def _review_in_tournament(self, ctx: Context, *which: int) -> None:
        await self._review(ctx, ctx.request.user, *which)

    async def _review(self, ctx: Context, user: int, *where: int) -> None:
        past = await self._past(ctx, user, *where)
        verify = button(ctx.say(msg_in("button", "Verify")), "past-verify", user, *where)
        if (me := past.me) is None:
            await ctx.private(verdict.NOT_YOURS, view=view([verify]))
            return
        spare = await self.casino.database.read(results.spare, me, *where)
        decisions = await self.casino.quick_worker.run(grading.review, past.lines, me, spare)
        unit = await self.unit(ctx)
        embed = review_embed(past.address, past.number, decisions, unit, self.cards, ctx.say)
        await ctx.private(embed=embed, view=view([verify]))

    async def _verify(self, ctx: Context, past: PastRound) -> None:
        coming = await next_round(self.casino, ctx.request, past.address)
        checked = check(past)
        await ctx.private(
            await self.casino.dropped_seeds.take(ctx.request),
            embed=verdict.verdict(past, checked, coming, self.cards, ctx.say),
            file=verdict.transcript_file(past),
            view=view(verdict.buttons(past, checked, coming, ctx.request.user, ctx.say)),
        )

    async def _open_seed_form(self, ctx: Context, table: int, mark: int) -> None:
        await check_seed(self.casino, ctx.request, table, mark)
        await ctx.form(verdict.seed_form(table, mark, ctx.say))

    async def _set_seed(self, ctx: Context, table: int, mark: int) -> None:
        seed = typed(ctx.interaction.data).get("seed", "")
        coming = await set_seed(self.casino, ctx.request, table, mark, seed)
        await ctx.private(verdict.seed_is_set(coming, seed))


def setup(parts: Parts) -> list[BaseCog]:
    return [Rounds(parts)]
