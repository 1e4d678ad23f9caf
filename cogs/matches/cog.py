"""`match`, and the buttons of a match's message."""

from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.casino.tables.live_table import LiveTable
from bot.engine import Move, Refusal, Stale, chips
from bot.store import Kind, results
from bot.ui.access import check_access
from bot.ui.delivery.screen import Look
from bot.ui.routing import COSTLY, Amount, BaseCog, Context, Parts, Route, Waits, served
from bot.ui.shortcuts import MATCH
from bot.ui.table.cog import Handler, TableCog
from bot.words import joined, msg, msg_in
from cogs.matches.logic import coach
from cogs.matches.logic.match import MOST_HANDS, STAKES, USUAL_HANDS, State, stacks_at_last_hand
from cogs.matches.logic.players import Players
from cogs.matches.logic.referee import Referee, match_at
from cogs.matches.screens.buttons import PREFIX, stake_action
from cogs.matches.screens.review import coachs_advice, review
from cogs.matches.screens.table import paint


class Matches(TableCog):
    after_restore = msg(
        "That button is from before the host restored a backup, so it did nothing. Unfinished "
        "matches were cancelled, and antes were refunded. Use `/blackjack match` to start a new "
        "match."
    )

    def __init__(self, parts: Parts) -> None:
        self.referee = Referee(parts.casino)
        self.players = parts.casino.games[Kind.MATCH] = Players(parts.casino, self.referee)
        super().__init__(parts)

    def routes(self) -> dict[str, Route]:
        stakes = {stake_action(s): self.table_route(partial(self._bet, s)) for s in STAKES}
        return {
            **self.move_routes(PREFIX),
            **stakes,
            MATCH: Route(self._open, 0, COSTLY, Waits.ALWAYS),
            "m-join": self._lobby_route(self.players.join, points=1),
            "m-coach": self._lobby_route(self.players.toggle_coach, points=1),
            "m-start": self._lobby_route(self.players.start),
            "m-leave": self.table_route(self._leave, points=1),
            "m-forfeit": self.table_route(self._forfeit, 1),
            "m-rematch": self.table_route(self._rematch, points=1),
            "m-review": self.table_route(self._review, points=1, waits=Waits.NEVER),
        }

    async def find_table(self, ctx: Context, number: int) -> LiveTable:
        live = await self.casino.tables.get(ctx.request.guild, ctx.request.channel, number)
        match_at(live)
        return live

    @app_commands.command(description="Play a few hands against friends or the coach")
    @app_commands.describe(
        hands="How many hands. Default: 5",
        ante="Chips that each player puts in. The winner takes them all",
        opponent="A friend to challenge. The match starts when they join",
    )
    @served(COSTLY)
    async def match(
        self,
        ctx: Context,
        hands: app_commands.Range[int, 1, MOST_HANDS] = USUAL_HANDS,
        ante: Amount | None = None,
        opponent: discord.User | None = None,
    ) -> None:
        if opponent and opponent.bot:
            raise Refusal(
                msg("Bots can't join a match. Leave `opponent` out, and press **Coach**.")
            )
        amount = await self.players.read_ante(ctx.request, ante) if ante else 0
        await self._open(ctx, hands, amount, opponent.id if opponent else None)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.referee.call_off(channel.guild.id, channel.id, State.LOST)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self.referee.call_off(thread.guild_id, thread.thread_id, State.LOST)

    async def move(
        self, move: Move, ctx: Context, live: LiveTable, round_: int, version: int
    ) -> None:
        await self.players.move(ctx.request, live, move, round_, version)
        await self.presenter.answer(ctx, live)

    async def _open(
        self, ctx: Context, hands: int = USUAL_HANDS, ante: int = 0, opponent: int | None = None
    ) -> None:
        """Post a new lobby or, for someone who is in a match here, bring that one down."""
        await check_access(ctx.interaction)
        current = await self.players.current(ctx.request)
        live = current or await self.players.open(ctx.request, hands, ante, opponent)
        await self.presenter.answer_anew(ctx, live)
        if current and (hands != USUAL_HANDS or ante or opponent):
            await ctx.private(
                msg("You are already in this match. Press **Leave** before you start another.")
            )

    def _lobby_route(self, act: Handler, points: int = 0) -> Route:
        async def press(ctx: Context, live: LiveTable, *_: int) -> None:
            await act(ctx.request, live)
            await self.presenter.answer(ctx, live)

        return self.table_route(press, points=points)

    async def _bet(self, stake: int, ctx: Context, live: LiveTable, after: int, _: int) -> None:
        if changed := await self.players.bet(ctx.request, live, after, stake):
            # The table looks the same as before, so only a note can show that the press counted.
            note = msg("Your secret bet is now **{amount}**.", amount=chips(changed))
            await self.dispatcher.notes.send(ctx, note, is_passing=True)
        else:
            await self.presenter.answer(ctx, live)

    async def _leave(self, ctx: Context, live: LiveTable, *_: int) -> None:
        if await self.players.leave(ctx.request, live, may_forfeit=False):
            await self.presenter.answer(ctx, live)
            return
        yes = msg_in("button", "Leave the match")
        ante = match_at(live).ante
        lost = msg("Your ante of {amount} stays in the pot.", amount=chips(ante)) if ante else None
        question = joined([msg("**Leave this match?** You will be out, and can't win."), lost])
        await ctx.private(**ctx.confirmation(question, yes, "m-forfeit", live.address.number))

    async def _forfeit(self, ctx: Context, live: LiveTable) -> None:
        said = msg("You have left the match.")
        try:
            await self.players.leave(ctx.request, live, may_forfeit=True)
        except Stale:  # this message is not the table, and must not be drawn as it
            said = msg("That match is over.")
        self.casino.tables.redraw(live)
        await ctx.update(content=ctx.say(said), view=None)

    async def _rematch(self, ctx: Context, ended: LiveTable, *_: int) -> None:
        await check_access(ctx.interaction)
        live, is_new = await self.players.rematch(ctx.request, ended)
        if is_new:
            await self.presenter.answer_anew(ctx, live)
        else:
            self.casino.tables.redraw(live)
            await ctx.acknowledge()

    async def _review(self, ctx: Context, live: LiveTable, *_: int) -> None:
        match, user = match_at(live), ctx.request.user
        if not match.played:
            raise Refusal(msg("No hand of this match was finished."))
        played, advice = [], None
        if seat := match.seat_of(user):
            hands = range(1, match.played + 1)
            played = await self.casino.database.read(results.results, seat.stack, hands)
            if stacks := stacks_at_last_hand(match, seat):
                stake = await self.casino.quick_worker.run(coach.last_bet, *stacks)
                advice = coachs_advice(stake, *stacks)
        await ctx.private(**review(match, user, played, advice, ctx.say))


def _is_last_hand(live: LiveTable) -> bool:
    match = match_at(live)
    return live.state.seal.round == match.hands and not match.ended_at


def setup(parts: Parts) -> list[BaseCog]:
    marks = "m-leave", "m-rematch"
    parts.presenter.looks[Kind.MATCH] = Look(partial(paint, parts.cards), marks, _is_last_hand)
    return [Matches(parts)]
