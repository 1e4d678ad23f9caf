"""Getting a bet onto a table: `play`, and the buttons Play, Join, Again, ½, ×2 and Bet."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from cachetools import TTLCache
from discord import app_commands

from bot.casino.parsing.stakes import MAX_SEED_LENGTH, BadField, TypedBet
from bot.casino.tables.live_table import LiveTable
from bot.engine import CHIP, Refusal, Stale
from bot.engine.side_bets import SIDE_BETS
from bot.store.commits import Broke
from bot.ui.access import check_access
from bot.ui.buttons import button, view
from bot.ui.options import SlashOption, with_options
from bot.ui.routing import Amount, Context, Parts, Route, Waits, served
from bot.ui.shortcuts import PLAY
from bot.ui.table import notes
from bot.ui.table.bet_form import read_form
from bot.ui.table.buttons import BET
from bot.ui.table.cog import TableCog
from bot.ui.table.embed import lone_box, shown_round
from bot.ui.table.notes import seed_note
from bot.words import joined, msg
from cogs.table.logic import Seating
from cogs.table.screens import bet_form

_DRAFT_MS = 10 * 60_000
_NOTHING_TYPED = TypedBet("")


class Betting(TableCog):
    def __init__(self, parts: Parts, seating: Seating) -> None:
        super().__init__(parts)
        self.seating = seating
        # What was typed into a form that was refused, by channel and user.
        elapsed = self.casino.clock.elapsed
        self._drafts = TTLCache[tuple[int, int], TypedBet](10_000, _DRAFT_MS, elapsed)

    def routes(self) -> dict[str, Route]:
        def scaling(factor: Fraction) -> Route:
            return self.table_route(partial(self._scale_stake, factor), waits=Waits.UNLESS_REPEATED)

        return {
            PLAY: Route(self._play, 0, waits=Waits.ALWAYS),
            "join": self.table_route(self._join),
            "again": self.table_route(self._again),
            "again-with": self.table_route(self._again_with),
            "half": scaling(Fraction(1, 2)),
            "twice": scaling(Fraction(2)),
            "bet": self.table_route(self._open_form),
            "retype": self.table_route(self._reopen_form, 1),
            "stake": self.table_route(self._submit_form, 1, waits=Waits.NEVER),
            "change-stake": self.table_route(self._submit_form, 2, waits=Waits.NEVER),
        }

    @app_commands.command(description="Bet, and get your cards")
    @app_commands.describe(
        bet="How much: 100, 2.5k, half or all. Default: your last bet",
        seed="New words for this round's shuffle. Copy the seal from Verify first",
    )
    @served()
    @with_options({k: SlashOption(s.option, Amount, s.option_help) for k, s in SIDE_BETS.items()})
    async def play(
        self,
        ctx: Context,
        /,
        bet: Amount | None = None,
        *,
        seed: app_commands.Range[str, 1, MAX_SEED_LENGTH] | None = None,
        **sides: str | None,
    ) -> None:
        typed = TypedBet(bet or "", {key: text for key, text in sides.items() if text}, seed or "")
        await self._play(ctx, typed)

    async def _play(self, ctx: Context, typed: TypedBet = _NOTHING_TYPED) -> None:
        """With nothing typed, a player who has chips on a table is shown it, and bets no more."""
        await check_access(ctx.interaction)
        live = await self.seating.staked_at(ctx.request) if typed == _NOTHING_TYPED else None
        try:
            live = live or await self.seating.play(ctx.request, typed)
        except Refusal as refusal:
            await self.explain(ctx, refusal)
            raise
        note = notes.dealt_in_later(live.state, live.player_of(ctx.request.user))
        about_seed = seed_note(live, ctx.request.user, typed.seed)
        await self.presenter.answer_anew(ctx, live)
        await self.update_notes(ctx)
        if about_seed:
            await ctx.private(about_seed)
        if note:
            await self.dispatcher.notes.send(ctx, note)

    async def _join(self, ctx: Context, live: LiveTable, *_: int) -> None:
        player, round_ = live.player_of(ctx.request.user), shown_round(live.state)
        has_cards = round_ is not None and round_.box(player) is not None
        if has_cards and live.has_seated(ctx.request.user, self.casino.clock.now()):
            raise Refusal(msg("You already have a seat here. **Join** is for your friends."))
        await check_access(ctx.interaction)
        await self.seating.join(ctx.request, live.address.number)
        await self.presenter.answer_bet(ctx, live)

    async def _again(self, ctx: Context, live: LiveTable, round_: int, _: int) -> None:
        await self._again_with(ctx, live, round_, None)

    async def _again_with(
        self, ctx: Context, live: LiveTable, round_: int, main: int | None
    ) -> None:
        await check_access(ctx.interaction)
        try:
            await self.seating.again(ctx.request, live.address.number, round_, main)
        except Broke as broke:
            if broke.balance >= live.state.rules.min_bet * CHIP:
                broke.message = joined([broke.shortfall, msg("Press **Bet** to bet less.")])
            raise
        except Stale:
            if not live.state.live or live.player_of(ctx.request.user) in live.state.stakes:
                raise
            await self.redraw(ctx, live)
            late = msg("That round was dealt without you. Press **Join** to play the next round.")
            raise Refusal(late) from None
        await self.presenter.answer_bet(ctx, live)

    async def _scale_stake(
        self, factor: Fraction, ctx: Context, live: LiveTable, round_: int, main: int
    ) -> None:
        """Change the stake on Again. No chip moves, and nothing is saved."""
        state, box = live.state, lone_box(live.state)
        if not box or state.live or state.bets or state.seal.round != round_:
            raise Stale
        if box.player != live.player_of(ctx.request.user):
            raise Refusal(msg("That is someone else's bet. Press **Join** to sit here."))
        rules = await self.casino.servers.rules_for_betting(ctx.request)
        stake = min(max(int(main // CHIP * factor), rules.min_bet), rules.max_bet) * CHIP
        self.presenter.screen(live).set_stake(state, stake)
        await self.presenter.answer(ctx, live)

    async def _open_form(
        self, ctx: Context, live: LiveTable, *_: int, draft: TypedBet | None = None
    ) -> None:
        await check_access(ctx.interaction)
        offer = await self.seating.offer_seat(ctx.request, live.address.number)
        stake, round_ = self.presenter.screen(live).stake(live.state), live.state.round
        box = round_ and round_.box(live.player_of(ctx.request.user))
        if stake and box and not offer.waits_for:  # they chose it with ½ or ×2
            offer = offer._replace(last=replace(box.bet, main=stake))
        await ctx.form(bet_form(live.address.number, offer, draft, ctx.say))

    async def _reopen_form(self, ctx: Context, live: LiveTable) -> None:
        draft = self._drafts.get((ctx.request.channel, ctx.request.user))
        await self._open_form(ctx, live, draft=draft)

    async def _submit_form(self, ctx: Context, live: LiveTable, round_: int | None = None) -> None:
        await check_access(ctx.interaction)
        typed, table = read_form(ctx.interaction.data), live.address.number
        try:
            await self.seating.bet(ctx.request, table, typed, round_)
        except (BadField, Broke) as refusal:
            await self.explain(ctx, refusal)
            # Discord can't answer a form with a form, so a button opens it again as it was typed.
            self._drafts[ctx.request.channel, ctx.request.user] = typed
            again = view([button(ctx.say(BET), "retype", table)])
            await self.dispatcher.notes.send(ctx, refusal.message, view=again)
            return
        self._drafts.pop((ctx.request.channel, ctx.request.user), None)
        if ctx.is_on_a_note:  # the form came from that button
            self.casino.tables.redraw(live)
            placed = msg("Your bet is on table {table}.", table=table)
            if link := self.presenter.link(live):
                placed = msg("Your bet is on [table {table}]({link}).", table=table, link=link)
            await ctx.update(content=ctx.say(placed), view=None)
        else:
            await self.presenter.answer_bet(ctx, live)
