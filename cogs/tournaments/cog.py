"""The two `tournament` commands, for players and for managers, and their buttons."""

from functools import partial

import discord
from discord import app_commands

from bot.casino.parsing import durations
from bot.casino.parsing.amounts import MAX_LENGTH
from bot.casino.parsing.stakes import MAIN_BET, read_stakes
from bot.casino.tables.live_table import LiveTable
from bot.engine import CHIP, Refusal, Stale, chips
from bot.store import Kind
from bot.ui import forms
from bot.ui.access import check_access
from bot.ui.buttons import button, view
from bot.ui.delivery.screen import Look
from bot.ui.roles import RoleCog
from bot.ui.routing import COSTLY, Amount, BaseCog, Context, Owner, Parts, Route, Waits, served
from bot.ui.routing.managers import CONFIRMATION_SECONDS
from bot.ui.table.bet_form import how_much, read_form
from bot.ui.table.cog import TableCog
from bot.ui.time_zones import TimeZone, suggest_time_zones
from bot.words import Message, joined, msg, msg_in
from bot.words.times import countdown
from cogs.tournaments.logic import organiser
from cogs.tournaments.logic.director import Director
from cogs.tournaments.logic.entrants import Entrants, Seat
from cogs.tournaments.logic.organiser import MOST_HANDS, Terms
from cogs.tournaments.queries import schedule
from cogs.tournaments.queries import standings as places
from cogs.tournaments.queries.entries import OVER
from cogs.tournaments.screens import standings as screens
from cogs.tournaments.screens.announcer import Announcer
from cogs.tournaments.screens.table import PREFIX, next_stake, paint

Length = app_commands.Range[str, 1, durations.MAX_LENGTH]

_HOW_TO_START = msg(
    "To start a tournament, say how long it lasts: `/blackjack-admin tournament duration:2d`"
)


class Tournament(TableCog):
    """An entrant's button ids hold the tournament's number, in place of the table's."""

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
        embeds, buttons, text = [], [], None
        if current := await self.casino.database.read(places.read, guild):
            unit = await self.unit(ctx)
            embeds.append(screens.standings_embed(current, unit, now, say, ctx.request.user))
            buttons = screens.play_button(current.tournament, now, say)
        else:
            text = msg(
                "No tournament is on. A manager can start one: `/blackjack-admin tournament`"
            )
        is_on = current and current.tournament.starts_at <= now
        if not is_on and (past := await self.casino.database.read(places.past_winners, guild)):
            embeds.append(screens.past_embed(past, say))
            label = say(msg_in("button", "Last standings"))
            buttons.append(button(label, screens.STANDINGS, past[0].tournament.id))
        await ctx.private(text, embeds=embeds, view=view(buttons))

    async def _play(self, ctx: Context, _: int) -> None:
        """Enter whichever tournament is on. The button's number may be wrong after a restore."""
        await self.presenter.answer_anew(ctx, (await self.entrants.enter(ctx.request)).live)
        ctx.game = "tournament"

    async def _standings(self, ctx: Context, number: int) -> None:
        standings = await self.casino.database.read(places.read, ctx.request.guild, number)
        if not standings:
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
        stake = next_stake(seat, self.presenter.screen(live))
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


class AdminTournament(RoleCog):
    role_action = "t-role"

    def __init__(self, parts: Parts, director: Director) -> None:
        super().__init__(parts)
        self.director = director

    def routes(self) -> dict[str, Route]:
        return super().routes() | {
            "t-stop-ask": self.guarded(self._ask, 2),
            "t-stop": self.guarded(self._stop, 2, waits=Waits.ALWAYS),
        }

    @app_commands.command(description="Start a tournament. Use no options to end or cancel one")
    @app_commands.describe(
        duration="How long it lasts: 2h, 2 days or 1 week",
        hands="How many hands each player gets. Default: 20",
        starts_in="How long until it starts: 3h or 2 days. Default: now",
        weekly="Repeat every week, at the same time",
        first_prize="What first place wins, paid into their wallet",
        second_prize="What second place wins",
        third_prize="What third place wins",
        role="A role that passes to each new winner",
        stack="What everyone starts with. Default: 1,000",
        min_bet="The smallest bet. Default: 1% of the stack",
        max_bet="The largest bet. Default: half the stack",
        time_zone="The time zone for a weekly tournament. It is saved for this server",
    )
    @app_commands.autocomplete(time_zone=suggest_time_zones)
    @served(1)
    async def tournament(
        self,
        ctx: Context,
        duration: Length | None = None,
        hands: app_commands.Range[int, 1, MOST_HANDS] | None = None,
        starts_in: Length | None = None,
        weekly: bool = False,
        first_prize: Amount | None = None,
        second_prize: Amount | None = None,
        third_prize: Amount | None = None,
        role: discord.Role | None = None,
        stack: Amount | None = None,
        min_bet: Amount | None = None,
        max_bet: Amount | None = None,
        time_zone: TimeZone | None = None,
    ) -> None:
        prizes, amounts = (first_prize, second_prize, third_prize), (stack, min_bet, max_bet)
        role_id = role.id if role else None
        terms = Terms(duration, hands, starts_in, weekly, prizes, role_id, *amounts, time_zone)
        if terms == Terms():
            await self._show(ctx)
            return
        if not duration:
            raise Refusal(joined([msg("No tournament was started."), _HOW_TO_START]))
        await check_access(ctx.interaction)
        if role:
            await organiser.check(self.casino, ctx.request, terms)  # before any question about it
            await self.offer_role(ctx, role, partial(self._start, terms=terms))
        else:
            await ctx.private(await self._start(ctx, terms))

    async def _start(self, ctx: Context, terms: Terms) -> Message:
        made = await organiser.start(self.casino, ctx.request, terms)
        self.director.attend(made)
        said = msg("The tournament has started, and ends {when}.", when=countdown(made.ends_at))
        if terms.starts_in:
            said = msg("The tournament starts {when}.", when=countdown(made.starts_at))
        zone = (await self.casino.servers.get(made.guild)).settings.time_zone
        repeats = msg(
            "It repeats at the same time each week, in the time zone {zone}. You can change the "
            "time zone with `/blackjack-admin settings`.",
            zone=f"`{zone}`",
        )
        manage = msg("To end or cancel it, use `/blackjack-admin tournament` with no options.")
        return joined([said, repeats if terms.weekly else None, manage])

    async def _show(self, ctx: Context) -> None:
        current = await self.casino.database.read(places.read, ctx.request.guild)
        now = self.casino.clock.now()
        if not current:
            await ctx.private(joined([msg("No tournament is on."), _HOW_TO_START]))
            return
        say, which = ctx.say, (*self.owner(ctx), current.tournament.id)
        can_end = current.tournament.is_running(now)
        buttons = [
            button(say(msg_in("button", "End now")), "t-stop-ask", *which, 0, enabled=can_end),
            button(say(msg_in("button", "Cancel tournament")), "t-stop-ask", *which, 1),
        ]
        embed = screens.standings_embed(current, await self.unit(ctx), now, say)
        await ctx.private(embed=embed, view=view(buttons))

    async def _ask(self, ctx: Context, _: Owner, number: int, cancel: int) -> None:
        found = await self.casino.database.read(schedule.get, ctx.request.guild, number)
        if cancel:
            label = msg_in("button", "Cancel permanently")
            question = msg("**Cancel the tournament?** It will have no winner and pay no prizes.")
            series = msg("It will not repeat next week either.")
        else:
            label = msg_in("button", "End permanently")
            question = msg(
                "**End the tournament now?** Hands in play get a minute, then the places are "
                "final and the prizes are paid."
            )
            series = msg("Next week's tournament will still happen.")
        text = joined([question, series if found and found.repeat_ms else None])
        keep = msg_in("button", "Keep it")
        which = *self.owner(ctx, CONFIRMATION_SECONDS), number, cancel
        await ctx.private(**ctx.confirmation(text, label, "t-stop", *which, no=keep))

    async def _stop(self, ctx: Context, _: Owner, number: int, cancel: int) -> None:
        self.director.attend(await organiser.stop(self.casino, ctx.request, number, bool(cancel)))
        done = msg("The tournament is ending. The winners will be posted in about a minute.")
        if cancel:
            done = msg("The tournament is cancelled.")
        await ctx.update(content=ctx.say(done), view=None)


def setup(parts: Parts) -> list[BaseCog]:
    casino = parts.casino
    director = Director(casino, Announcer(parts.client, casino))
    entrants = casino.games[Kind.TOURNAMENT] = Entrants(casino, director)
    look = Look(partial(paint, entrants, parts.cards, casino.clock))
    parts.presenter.looks[Kind.TOURNAMENT] = look
    return [Tournament(parts, entrants), AdminTournament(parts, director)]
