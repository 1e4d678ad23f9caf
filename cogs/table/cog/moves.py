"""At a table: `table`, `leave`, the moves, Hint and Leave."""

from contextlib import suppress
from functools import partial

from discord import app_commands

from bot.casino.request import Request
from bot.casino.tables.live_table import LiveTable
from bot.coach import grading
from bot.engine import Refusal, chips, commands
from bot.store import Fault
from bot.ui.access import check_access
from bot.ui.advice import hint_embed, hint_line
from bot.ui.routing import COSTLY, Context, Parts, Route, served
from bot.ui.table.cog import TableCog
from bot.ui.table.embed import lone_box
from bot.words import Message, joined, msg
from cogs.table.logic import Seating

_CARDS_CAME = msg(
    "The cards were already dealt, so you still have your seat. You can leave at any time with "
    "`/blackjack leave`."
)


class Play(TableCog):
    def __init__(self, parts: Parts, seating: Seating) -> None:
        super().__init__(parts)
        self.seating = seating

    def routes(self) -> dict[str, Route]:
        return self.move_routes() | {
            "leave": self.table_route(self._leave, points=1),
            "take-back": self.table_route(partial(self._leave, keep_hand=True), points=1),
            "hint": self.table_route(self._hint, points=1),
        }

    @app_commands.command(description="Show your table again, or open one that waits for friends")
    @served(COSTLY)
    async def table(self, ctx: Context) -> None:
        await check_access(ctx.interaction)
        live = await self.casino.game_of(ctx.request) or await self.seating.table(ctx.request)
        await self.casino.visibility.will_repost(live)
        await self.presenter.answer_anew(ctx, live)
        await self.update_notes(ctx)

    @app_commands.command(
        description="Leave your seat, and take back a bet that is waiting for cards"
    )
    @served(1)
    async def leave(self, ctx: Context) -> None:
        said: list[Message] = []
        for live in await self.seating.seats(ctx.request):
            # The store takes an interaction's id only once, so only the first step carries it.
            request = ctx.request._replace(interaction=0) if said else ctx.request
            said.append(await self._get_up(request, live))
            self.casino.tables.redraw(live)
        if not said and await self.casino.game_of(ctx.request):
            raise Refusal(
                msg(
                    "You are in a match here. Show it with `/blackjack table`, then press "
                    "**Leave**."
                )
            )
        if not said:
            raise Refusal(
                msg("You have no seat in this channel. Use `/blackjack play` to get one.")
            )
        await ctx.private(joined(said, "\n"))

    async def _leave(
        self, ctx: Context, live: LiveTable, round_: int, _: int, keep_hand: bool = False
    ) -> None:
        """With `keep_hand`, as during a round, it only takes back a bet on the next one."""
        player = live.player_of(ctx.request.user)
        if live.state.seal.round != round_:  # it would stand cards that they have not seen
            await self.redraw(ctx, live)
            if live.has_seated(ctx.request.user, self.casino.clock.now()):
                raise Refusal(_CARDS_CAME)
            return
        if keep_hand and not live.state.bet_of(player):
            raise Refusal(
                msg("You have no bet on the next round, so **Leave** has nothing to take back.")
            )
        note = await self._get_up(ctx.request, live, keep_hand)
        await self.presenter.answer(ctx, live)
        await self.dispatcher.notes.send(ctx, note, is_passing=True)

    async def _get_up(self, request: Request, live: LiveTable, keep_hand: bool = False) -> Message:
        """Leave a table, and say what that did with the player's chips."""
        before, player = live.state, live.player_of(request.user)
        await self.seating.leave(request, live.address.number, keep_hand)
        after, bet = live.state, before.bet_of(player)
        box = before.live.box(player) if before.live else None
        # The deal may have got to the table first, and then the bet was played and not refunded.
        is_dealt = after.seal.round > before.seal.round and after.round and after.round.box(player)
        stands = not keep_hand and (is_dealt or (box and box.active is not None))
        refunded = msg(
            "Your {amount} is back in your wallet.", amount=chips(bet.total if bet else 0)
        )
        has_left = not after.seat(player, self.casino.clock.now())
        if is_dealt and keep_hand:
            return _CARDS_CAME
        return joined(
            [
                msg("You have left table {table}.", table=before.number) if has_left else None,
                refunded if bet and not is_dealt else None,
                msg("Your hand stands, and wins or loses as usual.") if stands else None,
            ]
        )

    async def _hint(self, ctx: Context, live: LiveTable, round_: int, version: int) -> None:
        """Give a hint. Only once it has arrived is it logged, which keeps the move ungraded."""
        tables, table, player = self.casino.tables, live.state, live.player_of(ctx.request.user)
        hint = commands.TakeHint(player, round_, version)
        tables.decide(live, hint)  # only to raise any refusal
        box = table.live and table.live.box(player)
        assert table.live  # or that would have refused
        assert box
        seen = grading.situation(table.live, box, table.cards_since(version))
        balance = live.players[player].balance
        advice = await self.casino.quick_worker.run(grading.advise, seen, balance)
        tables.decide(live, hint)  # they may have moved while the coach worked
        if lone_box(live.state):
            self.presenter.screen(live).set_hint(live.state, hint_line(advice))
            has_arrived = await self.presenter.answer(ctx, live)
        else:
            embed = hint_embed(advice, await self.unit(ctx), self.cards, ctx.say)
            has_arrived = await self.dispatcher.notes.send(ctx, is_passing=True, embed=embed)
        if has_arrived:
            with suppress(Refusal, Fault):  # they have their answer, and a fault was logged
                await tables.apply(live, hint, ctx.request.interaction)
