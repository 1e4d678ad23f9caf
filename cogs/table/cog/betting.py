"""Getting a bet onto a table: `play`, and the buttons Join, Again, ½, ×2 and Bet."""

from fractions import Fraction
from functools import partial

from cachetools import TTLCache
from discord import app_commands

from bot.casino.parsing.stakes import MAX_SEED_LENGTH, BadField, TypedBet
from bot.casino.tables.live_table import LiveTable
from bot.engine.chips import CHIP
from bot.engine.refusal import Refusal, Stale
from bot.engine.side_bets import SIDE_BETS
from bot.store.commits import Broke
from bot.ui.access import check_access
from bot.ui.buttons import button, view
from bot.ui.options import SlashOption, with_options
from bot.ui.routing.cog import Amount, Parts, served
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Route
from bot.ui.routing.time_to_see import Waits
from bot.ui.table import notes
from bot.ui.table.bet_form import read_form
from bot.ui.table.buttons import BET
from bot.ui.table.cog import TableCog
from bot.ui.table.embed import lone_box, shown_round
from bot.words import joined, msg
from cogs.table.logic.seating import Seating
from cogs.table.screens import bet_form

_DRAFT_MS = 10 * 60_000


class Betting(TableCog):
    def __init__(self, parts: Parts, seating: Seating) -> None:
        super().__init__(parts)
        self.seating = seating
        # What was typed into a form that was refused, by channel and user.
        elapsed = self.casino.clock.elapsed
        self._drafts = TTLCache[tuple[int, int], TypedBet](10_000, _DRAFT_MS, elapsed)

    def routes(self) -> dict[str, Route]:
        return {
            "join": self.table_route(self._join),
            "again": self.table_route(self._again),
            "again-with": self.table_route(self._again_with),
            "half": self.table_route(
                partial(self._scale_stake, Fraction(1, 2)), 0, Waits.UNLESS_REPEATED
            ),
            "twice": self.table_route(
                partial(self._scale_stake, Fraction(2)), 0, Waits.UNLESS_REPEATED
            ),
            "bet": Route(self._open_form, 3, waits=Waits.ALWAYS),
            "stake": Route(self._submit_form, 1),
        }

    @app_commands.command(description="Bet, and get your cards")
    @app_commands.describe(
        bet="How much: 100, 2.5k, 25%, half or all",
        seed="New words for this round's shuffle. Copy the seal from Verify first",
    )
    @served()
    @with_options({k: SlashOption(s.option, Amount, s.option_help) for k, s in SIDE_BETS.items()})
    async def play(
        self,
        ctx: Context,
        /,
        bet: Amount,
        *,
        seed: app_commands.Range[str, 1, MAX_SEED_LENGTH] | None = None,
        **sides: str | None,
    ) -> None:
        await check_access(ctx.interaction)
        typed = TypedBet(bet, {key: text for key, text in sides.items() if text}, seed or "")
        async with self.telling_changes(ctx, None):
            await self._show_play(ctx, await self.seating.play(ctx.request, typed))

    async def _show_play(self, ctx: Context, live: LiveTable) -> None:
        note = notes.dealt_in_later(live.state, live.player_of(ctx.request.user))
        await self.messages.of(live).bring_down(ctx, live)
        await self.update_notes(ctx)
        if note:
            await self.dispatcher.notes.send(ctx, note)

    async def _join(self, ctx: Context, table: int, *_: int) -> None:
        live = await self.live_table(ctx, table)
        player, round_ = live.player_of(ctx.request.user), shown_round(live.state)
        has_cards = round_ is not None and round_.box(player) is not None
        if has_cards and live.has_seated(ctx.request.user, self.casino.clock.now()):
            raise Refusal(msg("You already have a seat here. **Join** is for your friends."))
        await check_access(ctx.interaction)
        await self._show_bet(ctx, await self.seating.join(ctx.request, table))

    async def _again(self, ctx: Context, table: int, round_: int, _: int) -> None:
        await self._again_with(ctx, table, round_, None)

    async def _again_with(self, ctx: Context, table: int, round_: int, main: int | None) -> None:
        await check_access(ctx.interaction)
        try:
            live = await self.seating.again(ctx.request, table, round_, main)
        except Broke as broke:
            live = await self.live_table(ctx, table)
            if broke.balance < live.state.rules.min_bet * CHIP:
                raise
            raise Refusal(
                joined([broke.shortfall, msg("**Bet** takes a smaller stake.")])
            ) from None
        except Stale:
            live = await self.redraw(ctx, table)
            if live.player_of(ctx.request.user) not in live.state.stakes and live.state.live:
                late = msg("That round was dealt without you. **Join** gets you into the next.")
                raise Refusal(late) from None
        else:
            await self._show_bet(ctx, live)

    async def _scale_stake(
        self, factor: Fraction, ctx: Context, table: int, round_: int, main: int
    ) -> None:
        """Change the stake on Again. No chip moves, and nothing is saved."""
        live = await self.live_table(ctx, table)
        state, box = live.state, lone_box(live.state)
        if not box or state.live or state.bets or state.seal.round != round_:
            await self.redraw(ctx, table)
            return
        if box.player != live.player_of(ctx.request.user):
            raise Refusal(msg("That is someone else's stake. Press **Join** to sit here."))
        rules = await self.casino.servers.rules_for_betting(ctx.request)
        stake = min(max(int(main // CHIP * factor), rules.min_bet), rules.max_bet) * CHIP
        self.messages.drawing.set_stake(live, stake)
        await self.messages.of(live).answer(ctx, live)

    async def _open_form(self, ctx: Context, table: int, *_: int) -> None:
        await self.refuse_if_restored(ctx, table)
        await check_access(ctx.interaction)
        async with self.telling_changes(ctx, table):
            offer = await self.seating.offer_seat(ctx.request, table)
            draft = self._drafts.get((ctx.request.channel, ctx.request.user))
            await ctx.form(bet_form(table, offer, draft, ctx.say))

    async def _submit_form(self, ctx: Context, table: int) -> None:
        await self.refuse_if_restored(ctx, table)
        async with self.telling_changes(ctx, table):
            await self._bet_as_typed(ctx, table)

    async def _bet_as_typed(self, ctx: Context, table: int) -> None:
        await check_access(ctx.interaction)
        typed = read_form(ctx.interaction.data)
        try:
            live = await self.seating.bet(ctx.request, table, typed)
        except (BadField, Broke) as refusal:
            # Discord can't answer a form with a form, so a button opens it again as it was typed.
            self._drafts[ctx.request.channel, ctx.request.user] = typed
            again = view([button(ctx.say(BET), "bet", table, 0, 0)])
            await self.dispatcher.notes.send(ctx, refusal.message, view=again)
            return
        self._drafts.pop((ctx.request.channel, ctx.request.user), None)
        pressed = ctx.interaction.message
        # A form opened from that button comes with a private note. A table can be private too.
        if pressed and pressed.flags.ephemeral and not pressed.embeds:
            self.casino.tables.redraw(live)
            placed = msg("Your bet is on table {table}.", table=table)
            if link := self.messages.of(live).link(live):
                placed = msg("Your bet is on [table {table}]({link}).", table=table, link=link)
            await ctx.update(content=ctx.say(placed), view=None)
        else:
            await self._show_bet(ctx, live)
        await self.update_notes(ctx)

    async def _show_bet(self, ctx: Context, live: LiveTable) -> None:
        await self.messages.of(live).look_for_chat(ctx, live)
        await self.messages.of(live).answer(ctx, live)
