"""What the cogs behind a table's buttons share."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from bot.casino.resets import WasReset
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.rule_changes import RulesUnseen
from bot.engine.refusal import Refusal
from bot.store.interactions import Redelivered
from bot.ui.routing.cog import BaseCog
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Route
from bot.ui.routing.time_to_see import Waits
from bot.ui.table import notes
from bot.words import Message, joined, msg

Handler = Callable[..., Awaitable[None]]

_BEFORE_RESTORE = msg(
    "That button is from before the host restored a backup, so it did nothing. Play since the "
    "backup was undone, and unfinished hands were refunded. `/blackjack play` deals you in."
)


class TableCog(BaseCog):
    works_anywhere = True

    def table_route(self, handler: Handler, points: int = 0, waits: Waits = Waits.ALWAYS) -> Route:
        """Route a table's button. It reports a hand that timed out.

        The handler gets the id's three numbers: the table, the round, and a version or a stake.
        """
        return Route(partial(self._press, handler), 3, points, waits)

    async def update_notes(self, ctx: Context) -> None:
        """After a player's act, take away a note that it outdates, and give any news."""
        self.dispatcher.notes.clear_passing(ctx)
        news = self._time_out(ctx), self.casino.tables.dropped_seeds.take(ctx.request)
        if any(news):
            await ctx.private(joined(news, "\n\n"))

    async def live_table(self, ctx: Context, table: int) -> LiveTable:
        return await self.casino.tables.get(ctx.request.guild, ctx.request.channel, table)

    async def redraw(self, ctx: Context, table: int) -> LiveTable:
        """Answer a press that changed nothing, such as a stale one, with the table as it is."""
        live = await self.live_table(ctx, table)
        if not live.state.version:
            raise Refusal(msg("That table is gone. `/blackjack play` opens a new one."))
        if self.dispatcher.tolerates_refusal(ctx):
            await self.messages.of(live).answer(ctx, live)
        else:
            await ctx.acknowledge()
        return live

    async def refuse_if_restored(self, ctx: Context, table: int) -> None:
        """Refuse a button or form whose message shows play that a restore may have undone."""
        if ctx.interaction.message and self.messages.predates_restore(ctx.interaction.message.id):
            if (await self.live_table(ctx, table)).state.version:
                await self.redraw(ctx, table)
            raise Refusal(_BEFORE_RESTORE)

    @asynccontextmanager
    async def telling_changes(self, ctx: Context, table: int | None) -> AsyncIterator[None]:
        """Answer a bet that did not know of a reset or of new rules, and mend its table."""
        try:
            yield
        except (WasReset, RulesUnseen) as news:
            if table:
                live, pressed = await self.live_table(ctx, table), ctx.interaction.message
                if pressed and not pressed.flags.ephemeral:
                    await self.messages.of(live).answer(ctx, live)
                else:
                    self.casino.tables.redraw(live)
            await ctx.private(news.message)
            if isinstance(news, WasReset):
                await self.casino.resets.told(ctx.request, news)

    async def _press(self, handler: Handler, ctx: Context, *numbers: int) -> None:
        await self.refuse_if_restored(ctx, numbers[0])
        try:
            async with self.telling_changes(ctx, numbers[0]):
                await handler(ctx, *numbers)
        except Refusal as refusal:
            if isinstance(refusal, Redelivered) or not (note := self._time_out(ctx)):
                raise
            raise Refusal(joined([note, refusal.message], "\n\n")) from None
        await self.update_notes(ctx)

    def _time_out(self, ctx: Context) -> Message | None:
        found = self.casino.time_outs.take(ctx.request.guild, ctx.request.user)
        return notes.timed_out(found, self.messages.emojis) if found else None
