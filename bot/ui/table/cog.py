"""What every table's buttons share, whatever kind of place the table is at."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.casino.tables.live_table import LiveTable
from bot.casino.unseen_changes import UnseenChanges
from bot.engine import Move, Refusal, Stale, commands
from bot.store import Kind
from bot.store.commits import Broke
from bot.store.interactions import Redelivered
from bot.ui.delivery.posts import made_at
from bot.ui.routing import BaseCog, Context, Route, Waits
from bot.ui.table import notes
from bot.words import Message, joined, msg

Handler = Callable[..., Awaitable[None]]

_GONE = msg("That table is gone. `/blackjack play` opens a new one.")


class TableCog(BaseCog):
    """The first number in each button's id says which table, by way of `find_table`."""

    works_anywhere = True
    after_restore = msg(
        "That button is from before the host restored a backup, so it did nothing. Everything "
        "played after the backup was undone, and unfinished hands were refunded. Use `/blackjack "
        "play` to play again."
    )

    async def find_table(self, ctx: Context, number: int) -> LiveTable:
        if Kind.of(number) is not Kind.ORDINARY:  # or a wallet could bet among free stacks
            raise Refusal(_GONE)
        return await self.casino.tables.get(ctx.request.guild, ctx.request.channel, number)

    def table_route(
        self, handler: Handler, numbers: int = 3, points: int = 0, waits: Waits = Waits.ALWAYS
    ) -> Route:
        """Route a table's button or form. The handler gets the table and the id's other numbers.

        Those are usually the round and the version that it was drawn at. If the handler raises
        `Stale`, the table is drawn as it is now.
        """
        return Route(partial(self._press, handler), numbers, points, waits)

    def move_routes(self, prefix: str = "") -> dict[str, Route]:
        return {
            prefix + move: self.table_route(partial(self.move, move))._replace(is_move=True)
            for move in Move
        }

    async def move(
        self, move: Move, ctx: Context, live: LiveTable, round_: int, version: int
    ) -> None:
        play = commands.Play(live.player_of(ctx.request.user), move, round_, version)
        await self.casino.tables.apply(live, play, ctx.request.interaction)
        await self.presenter.answer(ctx, live)

    async def redraw(self, ctx: Context, live: LiveTable) -> None:
        """Answer a press that changed nothing, such as a stale one, with the table as it is."""
        if not live.state.version and live.place.is_ordinary:
            raise Refusal(_GONE)
        if self.dispatcher.tolerates_refusal(ctx):
            await self.presenter.answer(ctx, live)
        else:
            await ctx.acknowledge()

    async def update_notes(self, ctx: Context) -> None:
        """After a player's act, take away a note that it outdates, and give any news."""
        self.dispatcher.notes.clear_passing(ctx)
        news = self._time_out(ctx), await self.casino.dropped_seeds.take(ctx.request)
        if any(news):
            await ctx.private(joined(news, "\n\n"))

    async def explain(self, ctx: Context, refusal: Refusal) -> None:
        """Add what a player needs to know before they try to stake chips from a wallet again."""
        if isinstance(refusal, Broke):
            await self.casino.bank.advise(ctx.request, refusal)
        elif isinstance(refusal, UnseenChanges):  # new rules may have cost them their seed
            dropped = await self.casino.dropped_seeds.take(ctx.request)
            refusal.message = joined([refusal.message, dropped], "\n\n")

    async def _press(self, handler: Handler, ctx: Context, number: int, *rest: int) -> None:
        pressed = ctx.interaction.message
        if pressed and made_at(pressed.id) < self.casino.restored_at:
            with suppress(Refusal):  # its table may not have been in the backup
                await self.redraw(ctx, await self.find_table(ctx, number))
            raise Refusal(self.after_restore)
        live = await self.find_table(ctx, number)
        try:
            await handler(ctx, live, *rest)
        except Stale:
            await self.redraw(ctx, await self.find_table(ctx, number))
        except UnseenChanges as changes:
            await self.explain(ctx, changes)
            if pressed and pressed.embeds:  # it is the table, which may be behind too
                await self.presenter.answer(ctx, live)
            raise
        except Refusal as refusal:
            if live.place.is_ordinary:
                await self.explain(ctx, refusal)
            if isinstance(refusal, Redelivered) or not (note := self._time_out(ctx)):
                raise
            raise Refusal(joined([note, refusal.message], "\n\n")) from None
        await self.update_notes(ctx)

    def _time_out(self, ctx: Context) -> Message | None:
        found = self.casino.time_outs.take(ctx.request.guild, ctx.request.user)
        return notes.timed_out(found, self.cards) if found else None
