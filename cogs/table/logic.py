"""What players do at tables, and which table that is."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.parsing.stakes import TypedBet, read_seed, read_stakes
from bot.casino.request import Request
from bot.casino.tables.games import Game, NextRound
from bot.casino.tables.live_table import NOBODY, LiveTable
from bot.casino.unseen_changes import check_seen
from bot.engine import CHIP, Bet, Refusal, Rules, commands
from bot.engine.bets import check_limits
from bot.engine.decide import check_not_closed, check_not_dealt, check_seat
from bot.engine.seals import coming_seal
from bot.store import Account, Fault, latest
from bot.store.commits import Broke
from bot.words import msg

_Betting = commands.PlaceBet | commands.ChangeBet


class Offer(NamedTuple):
    """What the bet form shows. `last` is the player's waiting bet, or else their last one."""

    rules: Rules
    balance: int
    last: Bet | None
    waits_for: int | None  # the round that their waiting bet is on


class Seating(Game):
    def __init__(self, casino: Casino) -> None:
        self._database = casino.database
        self._tables = casino.tables
        self._servers = casino.servers
        self._bank = casino.bank
        self._clock = casino.clock

    async def play(self, request: Request, typed: TypedBet) -> LiveTable:
        """Bet where the player sits, or else at an empty table, or else beside others.

        With no main bet typed, it is their last one if that is possible here, or else the least.
        """
        rules = await self._servers.rules_for_betting(request)
        account, here = await self._account(request), self._tables.memory.at(request.place)
        async with here.lock:
            sealed = await self._seeded_at(request, account, typed, rules)
            live = await self._choose(request, rules, sealed)
            await self._check_seen(live, account, rules)
            if not typed.main:
                last = await self._last_stake(live, account, rules, most=account.balance)
                typed = typed._replace(main=str(last // CHIP))
            bet = self._read_bet(live, account, typed, rules)
            await self._sit(live, request, account, commands.PlaceBet(bet, rules, alone=True))
        return live

    async def table(self, request: Request) -> LiveTable:
        """Return the player's table if they have chips or friends at it, or open one that waits."""
        async with self._tables.memory.at(request.place).lock:
            tables, now = await self._tables.undamaged(request.place), self._clock.now()
            mine = self._seated_at(tables, request)
            last = mine[0] if mine else await self._last_sat_at(tables, request)
            if last and not _is_free_for(last, request.user, now):
                return last
            rules = await self._servers.rules_for_betting(request)
            (await self._account(request)).check_welcome(now)
            live = await self._choose(request, rules, last)
            if _is_free_for(live, request.user, now):
                live.offered = rules
                async with self._tables.holding(live):
                    self._bank.check_open(request.guild)
                    account = await self._bank.enter(request)
                    gather = commands.Gather(account.id, rules)
                    await self._tables.seat(live, account, gather, request.interaction)
        return live

    async def offer_seat(self, request: Request, number: int) -> Offer:
        """Return what the bet form shows, or refuse before it is filled in vain."""
        live, rules = await self._for_betting(request, number)
        player, now = live.player_of(request.user), self._clock.now()
        check_seat(live.state, player, rules, now)
        account = await self._bank.preview(request)
        account.check_welcome(now)
        await self._check_seen(live, account, rules)
        rules, waiting = live.state.next_rules(rules), live.state.bet_of(player)
        if not waiting and account.balance < rules.min_bet * CHIP:
            raise Broke(rules.min_bet * CHIP, account.balance)
        last = waiting or await self._database.read(latest.bet, account)
        return Offer(rules, account.balance, last, live.state.next_seal.round if waiting else None)

    async def bet(
        self, request: Request, number: int, typed: TypedBet, round_: int | None = None
    ) -> LiveTable:
        """Bet at one table, in place of any waiting bet. With `round_`, only on that round."""
        live, rules = await self._for_betting(request, number)
        check_not_dealt(live.state, round_)
        account = await self._account(request)
        await self._check_seen(live, account, rules)
        bet = self._read_bet(live, account, typed, rules)
        await self._sit(live, request, account, commands.ChangeBet(bet, rules, round=round_))
        await self._vacate_others(live, request)
        return live

    async def join(self, request: Request, number: int) -> LiveTable:
        """Bet the player's last main stake if it is modest and allowed here, or else the least."""
        live, rules = await self._for_betting(request, number)
        account = await self._account(request)
        await self._check_seen(live, account, rules)
        bet = Bet(account.id, await self._last_stake(live, account, rules, account.balance // 10))
        await self._sit(live, request, account, commands.PlaceBet(bet, rules))
        await self._vacate_others(live, request)
        return live

    async def again(
        self, request: Request, number: int, after: int, main: int | None = None
    ) -> LiveTable:
        live, rules = await self._for_betting(request, number)
        player = live.player_of(request.user)
        known = live.players.get(player)  # read once: a deal may drop them during an await
        if known and known.name != request.name:
            await self._bank.enter(request)  # saves their new name
        # Someone who is still seated played their last round here, so memory says what is news.
        last, is_seated = live.state.round, live.state.seat(player, self._clock.now())
        if known and (known.has_news or not is_seated or (last and last.rules != rules)):
            await self._check_seen(live, await self._account(request), rules)
        self._bank.check_open(request.guild)
        again = commands.BetAgain(player, after, rules, main, live.seeds.get(player))
        await self._tables.apply(live, again, request.interaction)
        await self._vacate_others(live, request)
        return live

    async def leave(self, request: Request, number: int, keep_hand: bool = False) -> LiveTable:
        live = await self._tables.get(request.guild, request.channel, number)
        leave = commands.Leave(live.player_of(request.user), keep_hand)
        await self._tables.apply(live, leave, request.interaction)
        return live

    async def seats(self, request: Request) -> list[LiveTable]:
        """Return the tables in this channel where the player sits."""
        return self._seated_at(await self._tables.undamaged(request.place), request)

    async def staked_at(self, request: Request) -> LiveTable | None:
        """Return a table in this channel that has chips of the player's on it."""
        seats = await self.seats(request)
        return next((at for at in seats if at.player_of(request.user) in at.state.stakes), None)

    async def next_round(self, request: Request, table: int) -> NextRound:
        rules = await self._servers.rules_for_betting(request)
        live = await self._tables.get(request.guild, request.channel, table)
        account = await self._bank.look_up(request.guild, request.user)
        return NextRound(live, rules, account.id if account else 0)

    async def _for_betting(self, request: Request, number: int) -> tuple[LiveTable, Rules]:
        rules = await self._servers.rules_for_betting(request)
        live = await self._tables.get(request.guild, request.channel, number)
        if number > rules.tables and not live.state.deadline:
            raise Refusal(
                msg("This channel has fewer tables now. `/blackjack play` finds you a seat.")
            )
        check_not_closed(live.state)
        live.offered = rules
        return live, rules

    def _seated_at(self, tables: list[LiveTable], request: Request) -> list[LiveTable]:
        """Return where the player sits, tables with their chips on them first."""
        user, now = request.user, self._clock.now()
        mine = [live for live in tables if live.has_seated(user, now)]
        return sorted(mine, key=lambda live: live.player_of(user) not in live.state.stakes)

    async def _last_sat_at(self, tables: list[LiveTable], request: Request) -> LiveTable | None:
        """Return the player's last table here, if it is in use or still shows their round."""
        account = await self._bank.look_up(request.guild, request.user)
        if not account:
            return None
        number = await self._database.read(latest.table_in, account, request.channel)
        for live in tables:
            state = live.state
            is_over = state.gathering or state.closed
            shows_theirs = state.round and state.round.box(account.id) and not is_over
            if state.number == number and (shows_theirs or state.seated(self._clock.now())):
                return live
        return None

    async def _seeded_at(
        self, request: Request, account: Account, typed: TypedBet, rules: Rules
    ) -> LiveTable | None:
        """Return the table that a player's seed is meant for. Their seat may have lapsed."""
        tables = await self._tables.undamaged(request.place)
        for live in tables:
            if live.seeds and live.has_seed(account.id, coming_seal(live.state, rules)):
                return live
        return await self._last_sat_at(tables, request) if typed.seed else None

    async def _choose(
        self, request: Request, rules: Rules, preferred: LiveTable | None = None
    ) -> LiveTable:
        """Return the player's own table, or else an empty one, or else the least crowded."""
        tables, now = await self._tables.undamaged(request.place), self._clock.now()
        for live in self._seated_at(tables, request):
            if live.address.number <= rules.tables or live.state.deadline:
                return live
        shared = [live for live in tables if live.address.number <= rules.tables]
        if preferred and preferred in shared and not preferred.state.seated(now):
            return preferred
        for number in range(1, rules.tables + 1):
            known = self._tables.memory.at(request.place).tables.get(number)
            if known is None or (
                known.loaded and not known.state.seated(now) and not known.lock.locked()
            ):
                return await self._tables.get(*request.place.table(number))
        for live in sorted(shared, key=lambda live: len(live.state.seated(now))):
            with suppress(Refusal):
                check_seat(live.state, NOBODY, rules, now)
                return live
        raise Refusal(
            msg(
                "Every table in this channel is full. Try another channel or a thread, or wait: a "
                "seat frees up when a player misses a round."
            )
        )

    async def _last_stake(self, live: LiveTable, account: Account, rules: Rules, most: int) -> int:
        """Return the player's last main bet if it is allowed and at most `most`, or the least."""
        last = await self._database.read(latest.main_stake, account)
        coming = live.state.next_rules(rules)
        least = coming.min_bet * CHIP
        return last if least <= last <= min(coming.max_bet * CHIP, most) else least

    def _read_bet(self, live: LiveTable, account: Account, typed: TypedBet, rules: Rules) -> Bet:
        account.check_welcome(self._clock.now())
        state = live.state
        waiting, coming = state.bet_of(account.id), state.next_rules(rules)
        funds = account.balance + (waiting.total if waiting else 0)
        stakes = read_stakes(typed, funds, coming, live.settings)
        return Bet(account.id, *stakes, seed=read_seed(typed.seed))

    async def _account(self, request: Request) -> Account:
        """Return the player's account with their present name, but open no wallet yet."""
        account = await self._bank.look_up(request.guild, request.user)
        if not (account and account.has_wallet):
            return await self._bank.preview(request)
        return account if account.name == request.name else await self._bank.enter(request)

    async def _check_seen(self, live: LiveTable, account: Account, offered: Rules) -> None:
        """Every way to bet passes here, so that a manager's changes are shown first."""
        state, live.offered = live.state, offered
        last: Rules | None = None
        if state.live and state.live.box(account.id):
            last = state.live.rules
        elif account.played:
            last = await self._database.read(latest.rules_in, account, live.address.channel)
        # A player whose bet is waiting has already agreed to the next round's rules.
        rules = (last, state.next_rules(offered)) if last and not state.bet_of(account.id) else None
        check_seen(account, self._clock.now(), rules)

    async def _sit(
        self, live: LiveTable, request: Request, account: Account, command: _Betting
    ) -> None:
        command = replace(command, waiting=live.seeds.get(account.id))
        async with self._tables.holding(live):  # so that a seat which is free stays free
            self._bank.check_open(request.guild)
            if not account.has_wallet:  # a bet that will be refused must not open one
                bet, now = command.bet, self._clock.now()
                account.check_welcome(now)
                check_seat(live.state, account.id, command.rules, now)
                check_limits(bet, live.state.next_rules(command.rules))
                if bet.total > account.balance:
                    raise Broke(bet.total, account.balance)
                account = await self._bank.enter(request)
                command = replace(command, bet=replace(bet, player=account.id))
            await self._tables.seat(live, account, command, request.interaction)

    async def _vacate_others(self, chosen: LiveTable, request: Request) -> None:
        """Give up idle seats at the channel's other tables, so that nobody waits for them."""
        tables = self._tables.memory.at(request.place).tables.values()
        for live in self._seated_at([live for live in tables if live is not chosen], request):
            await self._free_seat(live, live.player_of(request.user))

    async def _free_seat(self, live: LiveTable, player: int) -> None:
        leave = commands.Leave(player)
        with suppress(Refusal, Fault):  # their new bet stands, whatever becomes of this
            if await self._tables.apply(live, leave, only_if=lambda now: player not in now.stakes):
                self._tables.redraw(live)


def _is_free_for(live: LiveTable, user: int, now: int) -> bool:
    """Say whether a table has no chips on it, and nobody else in a seat."""
    seated = {seat.player for seat in live.state.seated(now)}
    return not live.state.stakes and seated <= {live.player_of(user)}
