"""A manager's `tournament`: starting one, and ending or cancelling it."""

from functools import partial

import discord
from discord import app_commands

from bot.casino.parsing.durations import MAX_LENGTH
from bot.engine import Refusal
from bot.ui.access import check_access
from bot.ui.buttons import button, view
from bot.ui.roles import RoleCog
from bot.ui.routing import Amount, Context, Owner, Parts, Route, Waits, served
from bot.ui.routing.managers import CONFIRMATION_SECONDS
from bot.ui.time_zones import TimeZone, suggest_time_zones
from bot.words import Message, joined, msg, msg_in
from bot.words.times import countdown
from cogs.tournaments.logic import organiser
from cogs.tournaments.logic.director import Director
from cogs.tournaments.logic.organiser import MOST_HANDS, USUAL_HANDS, Terms
from cogs.tournaments.queries import schedule, standings
from cogs.tournaments.screens.standings import standings_embed

Length = app_commands.Range[str, 1, MAX_LENGTH]

_HOW_TO_START = msg(
    "To start a tournament, say how long it lasts: `/blackjack-admin tournament duration:2d`"
)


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
        prizes = first_prize or "", second_prize or "", third_prize or ""
        if not duration:
            if any((hands, starts_in, weekly, *prizes, role, stack, min_bet, max_bet, time_zone)):
                raise Refusal(joined([msg("No tournament was started."), _HOW_TO_START]))
            await self._show(ctx)
            return
        await check_access(ctx.interaction)
        terms = Terms(
            duration=duration,
            hands=hands or USUAL_HANDS,
            starts_in=starts_in or "",
            weekly=weekly,
            stack=stack or "",
            min_bet=min_bet or "",
            max_bet=max_bet or "",
            prizes=prizes,
            role=role.id if role else None,
            time_zone=time_zone or "",
        )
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
        current = await self.casino.database.read(lambda tx: standings.read(tx, ctx.request.guild))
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
        embed = standings_embed(current, await self.unit(ctx), now, say)
        await ctx.private(embed=embed, view=view(buttons))

    async def _ask(self, ctx: Context, _: Owner, number: int, cancel: int) -> None:
        found = await self.casino.database.read(
            lambda tx: schedule.get(tx, ctx.request.guild, number)
        )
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
