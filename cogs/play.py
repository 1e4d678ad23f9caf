"""Playing: `play`, `table`, `leave`, and the buttons on a table."""

from functools import partial

import discord
from discord import app_commands

from bot.casino.casino import Casino
from bot.casino.live_table import LiveTable
from bot.casino.request import Request
from bot.casino.seating import MAX_SEED_LENGTH, TypedBet
from bot.engine.chips import chips
from bot.engine.events import Forced
from bot.engine.hands import Move
from bot.engine.refusal import Refusal, Stale
from bot.engine.table import Table
from bot.store.commits import Broke
from bot.ui.delivery.table_messages import TableMessages
from bot.ui.reports.advice import hint_embed
from bot.ui.table.bet_form import bet_form, read_form
from cogs.base import COSTLY, Amount, BaseCog, served
from cogs.context import Context
from cogs.dispatcher import Dispatcher, Route


class Play(BaseCog):
    def __init__(self, casino: Casino, dispatcher: Dispatcher, messages: TableMessages) -> None:
        super().__init__(casino, dispatcher)
        self._messages = messages

    def routes(self) -> dict[str, Route]:
        return {move.value: Route(partial(self._move, move), 3) for move in Move} | {
            "again": Route(self._again, 3),
            "bet": Route(self._open_form, 3),
            "stake": Route(self._submit_form, 1),
            "leave": Route(self._leave, 3, points=1),
            "hint": Route(self._hint, 3, points=1),
        }

    @app_commands.command(description="Bet, and get your cards")
    @app_commands.describe(
        bet="How much: 100, 2.5k, 25%, half or all",
        perfect_pairs="A side bet that your first two cards are a pair",
        trio="The 21+3 side bet: a poker hand from your two cards and the dealer's one",
        seed="Any words, mixed into the shuffle",
    )
    @app_commands.rename(trio="21plus3")
    @served()
    async def play(
        self,
        ctx: Context,
        bet: Amount,
        perfect_pairs: Amount | None = None,
        trio: Amount | None = None,
        seed: app_commands.Range[str, 1, MAX_SEED_LENGTH] | None = None,
    ) -> None:
        _check_access(ctx.interaction)
        typed = TypedBet(bet, perfect_pairs or "", trio or "", seed or "")
        live = await self.casino.seating.play(ctx.request, typed)
        note = _dealt_in_later(live, ctx)
        await self._messages.bring_down(ctx, live)
        if note:
            await ctx.private(note)

    @app_commands.command(description="Show your table again, or open one that waits for friends")
    @served(COSTLY)
    async def table(self, ctx: Context) -> None:
        _check_access(ctx.interaction)
        await self._messages.bring_down(ctx, await self.casino.seating.table(ctx.request))

    @app_commands.command(
        description="Give up your seat, and take back a bet that is not dealt yet"
    )
    @served(1)
    async def leave(self, ctx: Context) -> None:
        notes: list[str] = []
        for live in await self.casino.seating.seats(ctx.request):
            # An interaction has its effect once, so only the first table can be told of it.
            request = ctx.request._replace(interaction=0) if notes else ctx.request
            notes.append(await self._get_up(request, live))
            self.casino.tables.redraw(live)
        if not notes:
            raise Refusal("You have no seat in this channel. `/blackjack play` gets you one.")
        await ctx.private("\n".join(notes))

    async def _move(self, move: Move, ctx: Context, table: int, round_: int, version: int) -> None:
        try:
            live = await self.casino.seating.move(ctx.request, table, move, round_, version)
        except Stale:
            await self._redraw_stale(ctx, table)
        else:
            await self._messages.answer(ctx, live)

    async def _again(self, ctx: Context, table: int, round_: int, _: int) -> None:
        _check_access(ctx.interaction)
        try:
            live = await self.casino.seating.again(ctx.request, table, round_)
        except Broke as broke:
            raise Refusal(f"{broke} **Bet** takes a smaller stake.") from None
        except Stale:
            live = await self._redraw_stale(ctx, table)
            if live.player_of(ctx.request.user) not in live.state.stakes and live.state.live:
                raise Refusal("That round was dealt without you. **Bet** joins the next.") from None
            return
        if await self._messages.has_sunk(live):
            await self._messages.bring_down(ctx, live)
        else:
            await self._messages.answer(ctx, live)

    async def _open_form(self, ctx: Context, table: int, *_: int) -> None:
        _check_access(ctx.interaction)
        live, rules = await self.casino.seating.offer_seat(ctx.request, table)
        last = live.state.round
        box = last.box(live.player_of(ctx.request.user)) if last else None
        await ctx.form(bet_form(table, rules, box.bet if box else None))

    async def _submit_form(self, ctx: Context, table: int) -> None:
        live = await self.casino.seating.bet(ctx.request, table, read_form(ctx.interaction.data))
        note = _dealt_in_later(live, ctx)
        await self._messages.answer(ctx, live)
        if note:
            await ctx.private(note)

    async def _leave(self, ctx: Context, table: int, round_: int, _: int) -> None:
        live = await self.casino.tables.get(ctx.request.guild, ctx.request.channel, table)
        if live.state.seal.round != round_:  # cards have come since, and leaving would stand them
            await self._redraw_stale(ctx, table)
            if live.has_seated(ctx.request.user, self.casino.clock.now()):
                raise Refusal(
                    "Cards came before that press, so you still have your seat. "
                    "`/blackjack leave` gives it up at any time."
                )
            return
        note = await self._get_up(ctx.request, live)
        await self._messages.answer(ctx, live)
        await ctx.private(note)

    async def _get_up(self, request: Request, live: LiveTable) -> str:
        """Leave a table, and say what became of the player's chips."""
        before, player = live.state, live.player_of(request.user)
        await self.casino.seating.leave(request, live.address.number)
        return _leaving(before, live.state, player)

    async def _hint(self, ctx: Context, table: int, round_: int, version: int) -> None:
        try:
            advice = await self.casino.coaching.hint(ctx.request, table, round_, version)
        except Stale:
            await self._redraw_stale(ctx, table)
        else:
            await ctx.private(embed=hint_embed(advice, await self.unit(ctx)))

    async def _redraw_stale(self, ctx: Context, table: int) -> LiveTable:
        live = await self.casino.tables.get(ctx.request.guild, ctx.request.channel, table)
        if not live.state.version:
            raise Refusal("That table is gone. `/blackjack play` opens a new one.")
        if self.dispatcher.tolerates_refusal(ctx):
            await self._messages.answer(ctx, live)
        else:
            await ctx.acknowledge()
        return live


def _check_access(interaction: discord.Interaction) -> None:
    """Take no bet where the dealer could not update the table by itself."""
    have = interaction.app_permissions
    in_thread = isinstance(interaction.channel, discord.Thread)
    if not (
        have.view_channel
        and have.embed_links
        and (have.send_messages_in_threads if in_thread else have.send_messages)
    ):
        send = "Send Messages in Threads" if in_thread else "Send Messages"
        raise Refusal(
            f"To run a table here I need View Channel, {send} and Embed Links. "
            "Ask a manager, or play in another channel."
        )


def _dealt_in_later(live: LiveTable, ctx: Context) -> str | None:
    state, player = live.state, live.player_of(ctx.request.user)
    bet = next((bet for bet in state.bets if bet.player == player), None)
    if not (bet and state.live):
        return None
    return (
        f"Your {chips(bet.total)} is on round {state.next_seal.round}. You will be dealt in at "
        f"most {state.rules.bet_seconds} seconds after this round ends. "
        "`/blackjack leave` takes it back."
    )


def _leaving(before: Table, after: Table, player: int) -> str:
    note = f"You have left table {before.number}."
    # The deal may have got to the table's lock first, and then the bet was not refunded.
    just_dealt = after.round and after.seal.round > before.seal.round and after.round.box(player)
    bet = next((bet for bet in before.bets if bet.player == player), None)
    if bet and not just_dealt:
        note += f" Your {chips(bet.total)} is back in your wallet."
    if box := just_dealt or (before.live.box(player) if before.live else None):
        stands = "is finished" if box.active is None and box.forced is not Forced.AWAY else "stands"
        if after.live and (waiting := after.live.box(player)) and waiting.active is not None:
            stands = "will stand at its turn"
        note += f" The hand that you were dealt {stands}, and is settled as usual."
    return note
