"""`tournament`, Play, and the buttons of an entrant's own table."""

from collections.abc import Awaitable, Callable
from functools import partial

from discord import app_commands

from bot.casino.parsing.amounts import MAX_LENGTH
from bot.casino.parsing.stakes import MAIN_BET, read_stakes
from bot.engine.chips import CHIP, chips
from bot.engine.hands import Move
from bot.engine.refusal import Refusal, Stale
from bot.ui import forms
from bot.ui.buttons import view
from bot.ui.delivery.posts import made_at
from bot.ui.routing.cog import COSTLY, BaseCog, Parts, served
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Route
from bot.ui.routing.time_to_see import Waits
from bot.ui.table.bet_form import how_much, read_form
from bot.words import msg
from cogs.tournaments.logic.entrants import Entrants, Seat
from cogs.tournaments.screens import standings as screens
from cogs.tournaments.screens.private_tables import PrivateTables
from cogs.tournaments.screens.table import PREFIX, allowed, last_stake


class Tournament(BaseCog):
    def __init__(self, parts: Parts, entrants: Entrants, tables: PrivateTables) -> None:
        super().__init__(parts)
        self.entrants = entrants
        self._tables = tables

    def routes(self) -> dict[str, Route]:
        def at_table(
            handler: Callable[..., Awaitable[None]], numbers: int = 3, waits: Waits = Waits.ALWAYS
        ) -> Route:
            return Route(partial(self._press, handler), numbers, waits=waits)

        return {PREFIX + move: at_table(partial(self._move, move)) for move in Move} | {
            screens.PLAY: Route(self._play, 1, points=1),
            screens.STANDINGS: Route(self._standings, 1, points=1, waits=Waits.ALWAYS),
            "t-again": at_table(self._deal),
            "t-half": at_table(self._set_stake, 3, Waits.UNLESS_REPEATED),
            "t-twice": at_table(self._set_stake, 3, Waits.UNLESS_REPEATED),
            "t-bet": at_table(self._open_form, 2),
            "t-stake": at_table(self._submit_form, 2, Waits.NEVER),
        }

    @app_commands.command(description="See the tournament and your place in it, or past winners")
    @served(COSTLY)
    async def tournament(self, ctx: Context) -> None:
        guild, now, say = ctx.request.guild, self.casino.clock.now(), ctx.say
        embeds, buttons, text = [], [], None
        if current := await self.entrants.current(guild):
            unit = await self.unit(ctx)
            embeds.append(screens.standings_embed(current, unit, now, say, ctx.request.user))
            buttons = screens.play_button(current.tournament, now, say)
        else:
            text = msg(
                "No tournament is on. A manager can start one: `/blackjack-admin tournament`"
            )
        is_on = current and current.tournament.starts_at <= now
        if not is_on and (past := await self.entrants.past(guild)):
            embeds.append(screens.past_embed(past, say))
            buttons.append(screens.last_standings_button(past[0].tournament, say))
        await ctx.private(text, embeds=embeds, view=view(buttons))

    async def _play(self, ctx: Context, _: int) -> None:
        """Enter whichever tournament is on. The button's number may be wrong after a restore."""
        await self._tables.answer(ctx, await self.entrants.enter(ctx.request), anew=True)
        ctx.game = "tournament"

    async def _standings(self, ctx: Context, number: int) -> None:
        standings = await self.entrants.standings(ctx.request.guild, number)
        unit, now = await self.unit(ctx), self.casino.clock.now()
        embed = screens.standings_embed(standings, unit, now, ctx.say, ctx.request.user)
        await ctx.private(embed=embed)

    async def _press(
        self, handler: Callable[..., Awaitable[None]], ctx: Context, number: int, *rest: int
    ) -> None:
        pressed = ctx.interaction.message
        if pressed and self.casino.last_restore.came_after(made_at(pressed.id)):
            raise Refusal(
                msg(
                    "That button is from before the host restored a backup, so it did nothing. "
                    "`/blackjack tournament` brings you back."
                )
            )
        seat = await self.entrants.seat(ctx.request, number)
        try:
            await handler(ctx, seat, *rest)
        except Stale:
            if self.dispatcher.tolerates_refusal(ctx):
                await self._tables.answer(ctx, seat)
            else:
                await ctx.acknowledge()

    async def _move(self, move: Move, ctx: Context, seat: Seat, round_: int, version: int) -> None:
        await self.entrants.move(ctx.request, seat, move, round_, version)
        await self._tables.answer(ctx, seat)

    async def _deal(self, ctx: Context, seat: Seat, after: int, main: int) -> None:
        self._check_may_bet(seat, after)
        await self.entrants.deal(seat, after, main)
        await self._tables.answer(ctx, seat)
        if note := self.casino.tables.dropped_seeds.take(ctx.request, seat.stack):
            await ctx.private(note)

    async def _set_stake(self, ctx: Context, seat: Seat, after: int, main: int) -> None:
        """Change the stake on Deal. No chip moves, and nothing is saved."""
        self._check_may_bet(seat, after)
        await self._tables.answer(ctx, seat, main)

    async def _open_form(self, ctx: Context, seat: Seat, after: int) -> None:
        self._check_may_bet(seat, after)
        say, last = ctx.say, str(allowed(seat, last_stake(seat)) // CHIP)
        limits = say(how_much(seat.tournament.rules))
        field = forms.Field("main", say(MAIN_BET), limits, last, longest=MAX_LENGTH)
        title = say(msg("Bet · stack {amount}", amount=chips(seat.player.balance)))
        await ctx.form(forms.form(title, "t-stake", seat.tournament.id, after, fields=[field]))

    async def _submit_form(self, ctx: Context, seat: Seat, after: int) -> None:
        typed, rules = read_form(ctx.interaction.data), seat.tournament.rules
        main, *_ = read_stakes(typed, seat.player.balance, rules, seat.live.settings)
        await self._deal(ctx, seat, after, main)

    def _check_may_bet(self, seat: Seat, after: int) -> None:
        """Raise `Stale` if the button is outdated, which has the table drawn as it is now."""
        table, is_running = seat.live.state, seat.tournament.is_running(self.casino.clock.now())
        if table.live or table.seal.round != after or not is_running:
            raise Stale
