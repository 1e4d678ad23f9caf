"""What players do at tables, and which table that is."""

from contextlib import suppress
from typing import NamedTuple

from bot.casino.bank import Bank
from bot.casino.clock import Clock
from bot.casino.live_table import NOBODY, ChannelTables, LiveTable
from bot.casino.parsing.amounts import needs_balance, parse_amount
from bot.casino.request import Request
from bot.casino.servers import Servers
from bot.casino.table_runner import TableRunner
from bot.engine import commands
from bot.engine.bets import Bet, check_limits, limits
from bot.engine.chips import CHIP
from bot.engine.commands import Command
from bot.engine.decide import check_seat
from bot.engine.fairness import hash_seed
from bot.engine.hands import Move
from bot.engine.refusal import Refusal
from bot.engine.rules import Rules
from bot.store.account import Account
from bot.store.commits import Broke
from bot.store.faults import Fault
from bot.store.servers import Settings
from bot.store.tables import Player

MAX_SEED_LENGTH = 100


class TypedBet(NamedTuple):
    """A bet as the player typed it."""

    main: str
    pairs: str = ""
    trio: str = ""
    seed: str = ""


class Seating:
    def __init__(self, tables: TableRunner, servers: Servers, bank: Bank, clock: Clock) -> None:
        self._tables = tables
        self._servers = servers
        self._bank = bank
        self._clock = clock

    async def play(self, request: Request, typed: TypedBet) -> LiveTable:
        """Bet where the player sits, or else at an empty table, or else beside others."""
        rules = await self._servers.rules_for_betting(request)
        account = await self._bank.enter(request)
        room = self._tables.room(request.guild, request.channel)
        async with room.lock:
            live = await self._choose(room, request, rules)
            await self._place(live, request, account, typed, rules, alone=True)
        return live

    async def table(self, request: Request) -> LiveTable:
        """Return the player's table. Without one, open one whose first round waits for friends."""
        room = self._tables.room(request.guild, request.channel)
        async with room.lock:
            if mine := self._seated_at(await self._tables.working(room), request):
                return mine[0]
            rules = await self._servers.rules_for_betting(request)
            account = await self._bank.enter(request)
            account.check_welcome(self._clock.now())
            live = await self._choose(room, request, rules)
            if not live.state.seated(self._clock.now()):
                await self._sit(live, request, account, commands.Gather(account.id, rules))
        return live

    async def offer_seat(self, request: Request, number: int) -> tuple[LiveTable, Rules]:
        """Return a table and its next round's rules, or refuse before a form is filled in vain."""
        live, rules = await self._for_betting(request, number)
        check_seat(live.state, live.player_of(request.user), rules, self._clock.now())
        return live, live.state.next_rules(rules)

    async def bet(self, request: Request, number: int, typed: TypedBet) -> LiveTable:
        live, rules = await self._for_betting(request, number)
        await self._place(live, request, await self._bank.enter(request), typed, rules, alone=False)
        await self._vacate_others(live, request)
        return live

    async def again(self, request: Request, number: int, after: int) -> LiveTable:
        live, rules = await self._for_betting(request, number)
        player = live.player_of(request.user)
        if player and live.players[player].name != request.name:
            await self._bank.enter(request)
        self._bank.check_open(request.guild)
        again = commands.BetAgain(player, after, str(request.interaction), rules)
        await self._tables.apply(live, again, request.interaction)
        await self._vacate_others(live, request)
        return live

    async def move(
        self, request: Request, number: int, move: Move, round_: int, version: int
    ) -> LiveTable:
        live = await self._tables.get(request.guild, request.channel, number)
        play = commands.Play(live.player_of(request.user), move, round_, version)
        await self._tables.apply(live, play, request.interaction)
        return live

    async def leave(self, request: Request, number: int) -> LiveTable:
        live = await self._tables.get(request.guild, request.channel, number)
        leave = commands.Leave(live.player_of(request.user))
        await self._tables.apply(live, leave, request.interaction)
        return live

    async def seats(self, request: Request) -> list[LiveTable]:
        """Return the tables in this channel where the player sits."""
        room = self._tables.room(request.guild, request.channel)
        return self._seated_at(await self._tables.working(room), request)

    async def _for_betting(self, request: Request, number: int) -> tuple[LiveTable, Rules]:
        rules = await self._servers.rules_for_betting(request)
        live = await self._tables.get(request.guild, request.channel, number)
        if number > rules.tables and not live.state.deadline:
            raise Refusal("This channel has fewer tables now. `/blackjack play` finds you a seat.")
        return live, rules

    def _seated_at(self, tables: list[LiveTable], request: Request) -> list[LiveTable]:
        """Return where the player sits, tables with their chips on them first."""
        user, now = request.user, self._clock.now()
        mine = [live for live in tables if live.has_seated(user, now)]
        return sorted(mine, key=lambda live: live.player_of(user) not in live.state.stakes)

    async def _choose(self, room: ChannelTables, request: Request, rules: Rules) -> LiveTable:
        working, now = await self._tables.working(room), self._clock.now()
        for live in self._seated_at(working, request):
            if live.address.number <= rules.tables or live.state.deadline:
                return live
        for number in range(1, rules.tables + 1):
            known = room.tables.get(number)
            if known is None or (
                known.loaded and not known.state.seated(now) and not known.lock.locked()
            ):
                return await self._tables.get(room.guild, room.channel, number)
        shared = [live for live in working if live.address.number <= rules.tables]
        for live in sorted(shared, key=lambda live: len(live.state.seated(now))):
            with suppress(Refusal):
                check_seat(live.state, NOBODY, rules, now)
                return live
        raise Refusal(
            "Every table in this channel is full. Try another channel or a thread, or wait: "
            "a seat frees up as soon as its player misses a round."
        )

    async def _place(
        self,
        live: LiveTable,
        request: Request,
        account: Account,
        typed: TypedBet,
        rules: Rules,
        alone: bool,
    ) -> None:
        account.check_welcome(self._clock.now())
        if len(typed.seed) > MAX_SEED_LENGTH:
            raise Refusal(f"A seed can be at most {MAX_SEED_LENGTH} characters long.")
        frozen = live.state.next_rules(rules)
        main, pairs, trio = _read_stakes(typed, account.balance, frozen, live.settings)
        seed = hash_seed(typed.seed.strip())
        unannounced = not live.state.version or live.shown_round < live.state.next_seal.round
        bet = Bet(account.id, main, pairs, trio, str(request.interaction), seed, unannounced)
        check_limits(bet, frozen)
        await self._sit(live, request, account, commands.PlaceBet(bet, rules, alone))

    async def _sit(
        self, live: LiveTable, request: Request, account: Account, command: Command
    ) -> None:
        self._bank.check_open(request.guild)
        newcomer = account.id, Player(account.user_id, account.name, account.balance)
        await self._tables.apply(live, command, request.interaction, newcomer)

    async def _vacate_others(self, chosen: LiveTable, request: Request) -> None:
        """Give up idle seats at the channel's other tables, so that nobody waits for them."""
        room = self._tables.room(request.guild, request.channel)
        if len(room.tables) == 1:
            return
        for live in self._seated_at(list(room.tables.values()), request):
            player = live.player_of(request.user)
            if live is not chosen and player and player not in live.state.stakes:
                with suppress(Refusal, Fault):  # the bet stands, whatever becomes of this
                    await self._free_seat(live, player)
                    if live.state.seats:
                        self._tables.redraw(live)

    async def _free_seat(self, live: LiveTable, player: int) -> None:
        """Give up a seat, unless a bet that was queued ahead has put chips on it."""
        await self._tables.apply_if(
            live, lambda table: player not in table.stakes, commands.Leave(player)
        )


def _read_stakes(
    typed: TypedBet, balance: int, rules: Rules, settings: Settings
) -> tuple[int, int, int]:
    def read(text: str, funds: int) -> int:
        try:
            return parse_amount(
                text, balance=funds, ceiling=rules.max_bet * CHIP, unit=settings.unit
            )
        except Refusal as refusal:
            raise Refusal(f"{refusal} {limits(rules)}") from None

    pairs, trio = (read(text, balance) if text.strip() else 0 for text in (typed.pairs, typed.trio))
    # `all` and `half` mean what is left after the side bets.
    left = max(balance - pairs - trio, 0)
    main = read(typed.main, left)
    if needs_balance(typed.main) and left < rules.min_bet * CHIP:
        raise Broke(rules.min_bet * CHIP + pairs + trio, balance, settings)
    return main, pairs, trio
