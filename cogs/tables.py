"""Playing: `play`, `table`, `leave`, and the buttons on a table."""

from functools import partial

import discord
from discord import app_commands

from bot.casino.amounts import MAX_LENGTH
from bot.casino.games import MAX_SEED_LENGTH, TypedBet
from bot.casino.live import LiveTable
from bot.casino.visit import Visit
from bot.engine.chips import chips
from bot.engine.events import Forced
from bot.engine.hands import Move
from bot.engine.refusal import Refusal, Stale
from bot.engine.table import Table
from bot.store.commits import Broke
from bot.ui.advice import hint_embed
from bot.ui.bet_form import bet_form, read_form
from cogs.call import Call, Route
from cogs.section import COSTLY, Section, served

Amount = app_commands.Range[str, 1, MAX_LENGTH]


class Tables(Section):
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
        call: Call,
        bet: Amount,
        perfect_pairs: Amount | None = None,
        trio: Amount | None = None,
        seed: app_commands.Range[str, 1, MAX_SEED_LENGTH] | None = None,
    ) -> None:
        _check_access(call.interaction)
        typed = TypedBet(bet, perfect_pairs or "", trio or "", seed or "")
        live = await self.casino.games.play(call.visit, typed)
        note = _dealt_in_later(live, call)
        await self.desk.screens.bring_down(call.reply, live)
        if note:
            await call.reply.private(note)

    @app_commands.command(description="Show your table again, or open one that waits for friends")
    @served(COSTLY)
    async def table(self, call: Call) -> None:
        _check_access(call.interaction)
        await self.desk.screens.bring_down(call.reply, await self.casino.games.table(call.visit))

    @app_commands.command(
        description="Give up your seat, and take back a bet that is not dealt yet"
    )
    @served(1)
    async def leave(self, call: Call) -> None:
        notes: list[str] = []
        for live in await self.casino.games.seats(call.visit):
            # An interaction has its effect once, so only the first table can be told of it.
            visit = call.visit._replace(interaction=0) if notes else call.visit
            notes.append(await self._get_up(visit, live))
            self.desk.screens.redraw(live)
        if not notes:
            raise Refusal("You have no seat in this channel. `/blackjack play` gets you one.")
        await call.reply.private("\n".join(notes))

    async def _move(self, move: Move, call: Call, table: int, round_: int, version: int) -> None:
        try:
            live = await self.casino.games.move(call.visit, table, move, round_, version)
        except Stale:
            await self._redraw_stale(call, table)
        else:
            await self.desk.screens.answer(call.reply, live)

    async def _again(self, call: Call, table: int, round_: int, _: int) -> None:
        _check_access(call.interaction)
        try:
            live = await self.casino.games.again(call.visit, table, round_)
        except Broke as broke:
            raise Refusal(f"{broke} **Bet** takes a smaller stake.") from None
        except Stale:
            live = await self._redraw_stale(call, table)
            if live.player_of(call.visit.person.user) not in live.state.stakes and live.state.live:
                raise Refusal("That round was dealt without you. **Bet** joins the next.") from None
            return
        if await self.desk.screens.has_sunk(live):
            await self.desk.screens.bring_down(call.reply, live)
        else:
            await self.desk.screens.answer(call.reply, live)

    async def _open_form(self, call: Call, table: int, *_: int) -> None:
        _check_access(call.interaction)
        live, rules = await self.casino.games.offer_seat(call.visit, table)
        last = live.state.round
        box = last.box(live.player_of(call.visit.person.user) or 0) if last else None
        await call.reply.form(bet_form(table, rules, box.bet if box else None))

    async def _submit_form(self, call: Call, table: int) -> None:
        live = await self.casino.games.bet(call.visit, table, read_form(call.interaction.data))
        note = _dealt_in_later(live, call)
        await self.desk.screens.answer(call.reply, live)
        if note:
            await call.reply.private(note)

    async def _leave(self, call: Call, table: int, round_: int, _: int) -> None:
        live = await self.casino.tables.get(call.visit.guild, call.visit.channel, table)
        if live.state.seal.round != round_:  # cards have come since, and leaving would stand them
            await self._redraw_stale(call, table)
            if live.has_seated(call.visit.person.user, self.casino.clock.now()):
                raise Refusal(
                    "Cards came before that press, so you still have your seat. "
                    "`/blackjack leave` gives it up at any time."
                )
            return
        note = await self._get_up(call.visit, live)
        await self.desk.screens.answer(call.reply, live)
        await call.reply.private(note)

    async def _get_up(self, visit: Visit, live: LiveTable) -> str:
        """Leave a table, and say what became of the player's chips."""
        before, player = live.state, live.player_of(visit.person.user) or 0
        await self.casino.games.leave(visit, live.address.number)
        return _leaving(before, live.state, player)

    async def _hint(self, call: Call, table: int, round_: int, version: int) -> None:
        try:
            advice = await self.casino.coaching.hint(call.visit, table, round_, version)
        except Stale:
            await self._redraw_stale(call, table)
        else:
            await call.reply.private(embed=hint_embed(advice, await self.unit(call)))

    async def _redraw_stale(self, call: Call, table: int) -> LiveTable:
        live = await self.casino.tables.get(call.visit.guild, call.visit.channel, table)
        if not live.state.version:
            raise Refusal("That table is gone. `/blackjack play` opens a new one.")
        if self.desk.refusals.spend(call.visit.person.user):
            await self.desk.screens.answer(call.reply, live)
        else:
            await call.reply.acknowledge()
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


def _dealt_in_later(live: LiveTable, call: Call) -> str | None:
    state, player = live.state, live.player_of(call.visit.person.user)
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
