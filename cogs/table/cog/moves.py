"""At a table: `table`, `leave`, the moves, Hint and Leave."""

from discord import app_commands

from bot.casino.request import Request
from bot.casino.tables.live_table import LiveTable
from bot.coach.grading import Advice
from bot.engine import Move, Refusal, Stale
from bot.ui.access import check_access
from bot.ui.advice import hint_embed, hint_line
from bot.ui.routing import COSTLY, Context, Parts, Route, served
from bot.ui.table import notes
from bot.ui.table.cog import TableCog
from bot.ui.table.embed import lone_box
from bot.words import Message, joined, msg
from cogs.table.logic.hints import hint
from cogs.table.logic.seating import Seating


class Play(TableCog):
    def __init__(self, parts: Parts, seating: Seating) -> None:
        super().__init__(parts)
        self.seating = seating

    def routes(self) -> dict[str, Route]:
        return self.move_routes() | {
            "leave": self.table_route(self._leave, points=1),
            "take-back": self.table_route(self._take_back, points=1),
            "hint": self.table_route(self._hint, points=1),
        }

    @app_commands.command(description="Show your table again, or open one that waits for friends")
    @served(COSTLY)
    async def table(self, ctx: Context) -> None:
        await check_access(ctx.interaction)
        live = await self.seating.table(ctx.request)
        await self.casino.visibility.will_repost(live)
        await self.presenter.answer_anew(ctx, live)
        await self.update_notes(ctx)

    @app_commands.command(
        description="Give up your seat, and take back a bet that is not dealt yet"
    )
    @served(1)
    async def leave(self, ctx: Context) -> None:
        said: list[Message] = []
        for live in await self.seating.seats(ctx.request):
            # The store takes an interaction's id only once, so only the first step carries it.
            request = ctx.request._replace(interaction=0) if said else ctx.request
            said.append(await self._get_up(request, live))
            self.casino.tables.redraw(live)
        if not said:
            raise Refusal(msg("You have no seat in this channel. `/blackjack play` gets you one."))
        await ctx.private(joined(said, "\n"))

    async def move(
        self, move: Move, ctx: Context, live: LiveTable, round_: int, version: int
    ) -> None:
        async with self.seating.advising(ctx.request):
            await super().move(move, ctx, live, round_, version)

    async def _leave(self, ctx: Context, live: LiveTable, round_: int, _: int) -> None:
        await self._refuse_if_dealt_since(ctx, live, round_)
        note = await self._get_up(ctx.request, live)
        await self.presenter.answer(ctx, live)
        await self.dispatcher.notes.send(ctx, note, is_passing=True)

    async def _take_back(self, ctx: Context, live: LiveTable, round_: int, _: int) -> None:
        """Answer Leave during a round: refund a bet on the next one, and never stand a hand."""
        await self._refuse_if_dealt_since(ctx, live, round_)
        if not (bet := live.state.bet_of(live.player_of(ctx.request.user))):
            raise Refusal(msg("This **Leave** takes back a bet on the next round. You have none."))
        await self.seating.leave(ctx.request, live.address.number, keep_hand=True)
        await self.presenter.answer(ctx, live)
        if live.state.seal.round == round_:  # or the deal got to the table first
            await self.dispatcher.notes.send(ctx, notes.refunded(bet.total), is_passing=True)

    async def _refuse_if_dealt_since(self, ctx: Context, live: LiveTable, round_: int) -> None:
        """Refuse a Leave that was drawn before the latest deal. It would stand those cards."""
        if live.state.seal.round == round_:
            return
        if not live.has_seated(ctx.request.user, self.casino.clock.now()):
            raise Stale
        await self.redraw(ctx, live)
        raise Refusal(
            msg(
                "Cards came before that press, so you still have your seat. "
                "`/blackjack leave` gives it up at any time."
            )
        )

    async def _get_up(self, request: Request, live: LiveTable) -> Message:
        before, player = live.state, live.player_of(request.user)
        await self.seating.leave(request, live.address.number)
        return notes.left(before, live.state, player)

    async def _hint(self, ctx: Context, live: LiveTable, round_: int, version: int) -> None:
        async def deliver(advice: Advice) -> bool:
            if lone_box(live.state):
                self.presenter.screen(live).set_hint(live.state, hint_line(advice))
                return await self.presenter.answer(ctx, live)
            embed = hint_embed(advice, await self.unit(ctx), self.cards, ctx.say)
            return await self.dispatcher.notes.send(ctx, is_passing=True, embed=embed)

        await hint(self.casino, ctx.request, live.address.number, round_, version, deliver)
