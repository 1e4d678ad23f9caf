"""One finished round: its story, Review, Verify and `verify`, and a seed for the next."""

from discord import app_commands

from bot.casino.casino import Casino
from bot.casino.last_restore import LastRestore
from bot.casino.reports import PastRound
from bot.casino.tables.seeds import Seeds
from bot.engine.events import RoundEnded
from bot.engine.refusal import Refusal
from bot.store.tournaments.entries import FIRST_TABLE
from bot.ui.buttons import button, view
from bot.ui.delivery.posts import made_at
from bot.ui.forms import typed
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.reports import verdict
from bot.ui.reports.review import review_embed
from bot.ui.reports.story import story_embed
from bot.words import msg, msg_in
from cogs.routing.base import COSTLY, BaseCog, served
from cogs.routing.context import Context
from cogs.routing.dispatcher import Dispatcher, Route


class Rounds(BaseCog):
    works_anywhere = True

    def __init__(
        self, casino: Casino, dispatcher: Dispatcher, cards: CardEmojis, last_restore: LastRestore
    ) -> None:
        super().__init__(casino, dispatcher)
        self._cards = cards
        self._last_restore = last_restore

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
        pressed, ended, restore = ctx.interaction.message, past.lines[-1], self._last_restore
        is_new = isinstance(ended.event, RoundEnded) and not restore.came_after(ended.event.at)
        if is_new and pressed and restore.came_after(made_at(pressed.id)):
            # The button's round was lost, and a later one has its number.
            raise Refusal(msg("That round was undone when the host restored a backup."))
        return past

    async def _open_past(self, ctx: Context, *which: int) -> None:
        embed = story_embed(await self._past(ctx, *which), self._cards, ctx.say)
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
        if past.me is None:
            await ctx.private(verdict.NOT_YOURS, view=view([verify]))
            return
        decisions = await self.casino.coaching.review(past.lines, past.me, where)
        unit = await self.unit(ctx)
        embed = review_embed(past.table, past.number, decisions, unit, self._cards, ctx.say)
        await ctx.private(embed=embed, view=view([verify]))

    async def _verify(self, ctx: Context, past: PastRound) -> None:
        is_here = past.channel == ctx.request.channel
        if past.table >= FIRST_TABLE:
            is_here = self.casino.director.is_open(past.channel)  # which is its tournament's id
        coming = await self._seeds(past.table).coming(ctx.request, past.table) if is_here else None
        await ctx.private(
            embed=verdict.verdict(past, coming, self._cards, ctx.say),
            file=verdict.transcript_file(past),
            view=view(verdict.seed_buttons(past.table, coming, ctx.say)),
        )

    def _seeds(self, table: int) -> Seeds:
        return self.casino.tournament_seeds if table >= FIRST_TABLE else self.casino.seeds

    async def _open_seed_form(self, ctx: Context, table: int, mark: int) -> None:
        await self._seeds(table).check(ctx.request, table, mark)
        await ctx.form(verdict.seed_form(table, mark, ctx.say))

    async def _set_seed(self, ctx: Context, table: int, mark: int) -> None:
        seed = typed(ctx.interaction.data).get("seed", "")
        coming = await self._seeds(table).set(ctx.request, table, mark, seed)
        await ctx.private(verdict.seed_is_set(table, coming))
