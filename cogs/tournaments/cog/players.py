"""`tournament`, Play, and the buttons of an entrant's own table."""

from functools import partial

from discord import app_commands

from bot.casino.parsing.amounts import MAX_LENGTH
from bot.casino.parsing.stakes import MAIN_BET, read_stakes
from bot.casino.tables.live_table import LiveTable
from bot.engine import CHIP, Refusal, Stale, chips
from bot.ui import forms
from bot.ui.buttons import button, view
from bot.ui.routing import COSTLY, Context, Parts, Route, Waits, served
from bot.ui.table.bet_form import how_much, read_form
from bot.ui.table.cog import TableCog
from bot.words import msg, msg_in
from cogs.tournaments.logic.entrants import Entrants, Seat
from cogs.tournaments.queries import standings as places
from cogs.tournaments.queries.entries import OVER
from cogs.tournaments.screens import standings as screens
from cogs.tournaments.screens.table import PREFIX, allowed, last_stake


class Tournament(TableCog):
    """The ids of an entrant's buttons name the tournament, where an ordinary table's name it."""

    works_anywhere = False
    after_restore = msg(
        "That button is from before the host restored a backup, so it did nothing. Use "
        "`/blackjack tournament` to go back."
    )

    def __init__(self, parts: Parts, entrants: Entrants) -> None:
        super().__init__(parts)
        self.entrants = entrants

    def routes(self) -> dict[str, Route]:
        return self.move_routes(PREFIX) | {
            screens.PLAY: Route(self._play, 1, points=1, waits=Waits.ALWAYS),
            screens.STANDINGS: Route(self._standings, 1, points=1, waits=Waits.ALWAYS),
            "t-again": self.table_route(self._deal),
            "t-half": self.table_route(self._set_stake, waits=Waits.UNLESS_REPEATED),
            "t-twice": self.table_route(self._set_stake, waits=Waits.UNLESS_REPEATED),
            "t-bet": self.table_route(self._open_form, 2),
            "t-stake": self.table_route(self._submit_form, 2, waits=Waits.NEVER),
        }

    async def find_table(self, ctx: Context, number: int) -> LiveTable:
        return (await self.entrants.seat(ctx.request, number)).live

    @app_commands.command(description="See the tournament and your place in it, or past winners")
    @served(COSTLY)
    async def tournament(self, ctx: Context) -> None:
        guild, now, say = ctx.request.guild, self.casino.clock.now(), ctx.say
        embeds, buttons, text, read = [], [], None, self.casino.database.read
        if current := await read(partial(places.read, guild=guild)):
            unit = await self.unit(ctx)
            embeds.append(screens.standings_embed(current, unit, now, say, ctx.request.user))
            buttons = screens.play_button(current.tournament, now, say)
        else:
            text = msg(
                "No tournament is on. A manager can start one: `/blackjack-admin tournament`"
            )
        is_on = current and current.tournament.starts_at <= now
        if not is_on and (past := await read(partial(places.past_winners, guild=guild))):
            embeds.append(screens.past_embed(past, say))
            label = say(msg_in("button", "Last standings"))
            buttons.append(button(label, screens.STANDINGS, past[0].tournament.id))
        await ctx.private(text, embeds=embeds, view=view(buttons))

    async def _play(self, ctx: Context, _: int) -> None:
        """Enter whichever tournament is on. The button's number may be wrong after a restore."""
        await self.presenter.answer_anew(ctx, (await self.entrants.enter(ctx.request)).live)
        ctx.game = "tournament"

    async def _standings(self, ctx: Context, number: int) -> None:
        read = partial(places.read, guild=ctx.request.guild, number=number)
        if not (standings := await self.casino.database.read(read)):
            raise Refusal(OVER)
        unit, now = await self.unit(ctx), self.casino.clock.now()
        embed = screens.standings_embed(standings, unit, now, ctx.say, ctx.request.user)
        await ctx.private(embed=embed)

    async def _deal(self, ctx: Context, live: LiveTable, after: int, main: int) -> None:
        await self.entrants.deal(self._seat_for_betting(live, after), after, main)
        await self.presenter.answer(ctx, live)

    async def _set_stake(self, ctx: Context, live: LiveTable, after: int, main: int) -> None:
        """Change the stake on Deal. No chip moves, and nothing is saved."""
        self._seat_for_betting(live, after)
        self.presenter.screen(live).set_stake(live.state, main)
        await self.presenter.answer(ctx, live)

    async def _open_form(self, ctx: Context, live: LiveTable, after: int) -> None:
        seat, say = self._seat_for_betting(live, after), ctx.say
        stake = allowed(seat, self.presenter.screen(live).stake(live.state) or last_stake(seat))
        limits = say(how_much(seat.tournament.rules))
        field = forms.Field("main", say(MAIN_BET), limits, str(stake // CHIP), longest=MAX_LENGTH)
        title = say(msg("Bet · stack {amount}", amount=chips(seat.player.balance)))
        await ctx.form(forms.form(title, "t-stake", seat.tournament.id, after, fields=[field]))

    async def _submit_form(self, ctx: Context, live: LiveTable, after: int) -> None:
        seat, typed = self._seat_for_betting(live, after), read_form(ctx.interaction.data)
        main, *_ = read_stakes(typed, seat.player.balance, seat.tournament.rules, live.settings)
        await self._deal(ctx, live, after, main)

    def _seat_for_betting(self, live: LiveTable, after: int) -> Seat:
        """Raise `Stale` unless a bet on the round after round `after` can still be made."""
        seat, table = self.entrants.seat_at(live), live.state
        is_running = seat.tournament.is_running(self.casino.clock.now())
        if table.live or table.seal.round != after or not is_running:
            raise Stale
        return seat
