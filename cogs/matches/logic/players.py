"""What players do in a match: open it, join, start, bet, move, leave, and ask for a rematch."""

from bot.casino.casino import Casino
from bot.casino.parsing.amounts import needs_balance, parse_amount
from bot.casino.request import Request
from bot.casino.tables.games import Game, NextRound
from bot.casino.tables.live_table import LiveTable
from bot.casino.unseen_changes import check_seen
from bot.engine import CHIP, Move, Refusal, Stale, chips, commands
from bot.engine.money import MAX_BET
from bot.store import Address, Transaction, Wallets, interactions
from bot.words import joined, msg
from cogs.matches.logic import match as game
from cogs.matches.logic.match import COACH, LOBBY_MS, MOST_SEATS, Match, Seat, State
from cogs.matches.logic.referee import Referee, match_at
from cogs.matches.queries import matches

_FULL = msg("This match is full: it has {seats} seats.", seats=MOST_SEATS)
_YOUR_OWN = msg("Use `/blackjack match` to start your own match.")


class Players(Game):
    def __init__(self, casino: Casino, referee: Referee) -> None:
        self._database = casino.database
        self._tables = casino.tables
        self._servers = casino.servers
        self._bank = casino.bank
        self._clock = casino.clock
        self._referee = referee

    async def current(self, request: Request) -> LiveTable | None:
        """Return the newest unfinished match in this channel that the asker is still in."""
        for match in reversed(await self._unfinished_here(request)):
            if any(seat.user == request.user for seat in match.still_in):
                return await self._tables.get(*match.address)
        return None

    async def channels(self, guild: int) -> list[int]:
        found = await self._database.read(matches.unfinished, guild)
        return [match.channel for match in found]

    async def call_off(self, guild: int, channel: int | None) -> int:
        return await self._referee.call_off(guild, channel, State.CLOSED)

    async def read_ante(self, request: Request, typed: str) -> int:
        unit = (await self._servers.get(request.guild)).settings.unit
        balance = (await self._bank.preview(request)).balance
        ante = parse_amount(typed, balance=balance, ceiling=MAX_BET, unit=unit)
        if ante > MAX_BET:
            raise Refusal(msg("An ante can be at most {most}.", most=chips(MAX_BET)))
        return max(ante, CHIP) if needs_balance(typed, unit) else ante

    async def open(
        self,
        request: Request,
        hands: int,
        ante: int = 0,
        opponent: int | None = None,
        before: Match | None = None,
    ) -> LiveTable:
        """Open a lobby with the asker in its first seat. `before` makes it a rematch."""
        if opponent == request.user:
            raise Refusal(
                msg("You can't be your own opponent. Choose a friend, or press **Coach**.")
            )
        await self._check_open(request, ante)
        now, rematch_of = self._clock.now(), before.id if before else 0
        empty = Match(0, request.guild, request.channel, hands, ante, now, rematch_of)

        async def work(tx: Transaction, wallets: Wallets) -> Address:
            await interactions.claim(tx, request.interaction, now)
            coach = [Seat(COACH)] if before and before.has_coach else []
            lobby = _with_seats(empty, [await _seat_for(request, ante, wallets), *coach], now)
            # Somebody on a break is not pinged, and nobody is told why.
            if opponent and not (await wallets.preview(request.guild, opponent, "")).is_barred(now):
                lobby = lobby._replace(opponent=opponent)
            return await matches.add(tx, wallets, lobby)

        return await self._referee.take_on(request.guild, self._bank.with_wallets(now, work))

    async def join(self, request: Request, live: LiveTable) -> None:
        async with self._referee.changing(live) as match:
            if match.ended_at:
                raise Stale
            if match.state is State.PLAYING:
                raise Refusal(joined([msg("This match has started already."), _YOUR_OWN]))
            if match.seat_of(request.user):
                raise Refusal(msg("You already have a seat here. **Join** is for your friends."))
            if len(match.seats) >= MOST_SEATS:
                raise Refusal(joined([_FULL, _YOUR_OWN]))
            await self._check_open(request, match.ante)

            async def seated(wallets: Wallets) -> Match:
                seat = await _seat_for(request, match.ante, wallets)
                return _with_seats(match, [*match.seats, seat], wallets.now)

            await self._referee.save(live, seated, request.interaction)

    async def toggle_coach(self, request: Request, live: LiveTable) -> None:
        async with self._referee.changing(live) as match:
            _check_host(match, request)
            if match.ante:
                raise Refusal(msg("The coach has no wallet, so it can't play for an ante."))
            seats = match.people if match.has_coach else [*match.people, Seat(COACH)]
            if len(seats) > MOST_SEATS:
                raise Refusal(_FULL)
            new = _with_seats(match, seats, self._clock.now())
            await self._referee.save(live, new, request.interaction)

    async def start(self, request: Request, live: LiveTable) -> None:
        async with self._referee.changing(live) as match:
            _check_host(match, request)
            if len(match.seats) < 2:
                raise Refusal(
                    msg("A match needs two players. Wait for a friend to press **Join**.")
                )
            await self._referee.save(live, game.started(match), request.interaction)

    async def bet(self, request: Request, live: LiveTable, after: int, stake: int) -> int | None:
        """Pick the bet on the hand after hand `after`. Return it if it only replaces another."""
        async with self._referee.changing(live) as match:
            seat = _own_seat(match, request)
            if not match.takes_bets(live.state) or match.played != after:
                raise Stale
            pick = game.stake_for(seat.chips, stake)
            new = match.with_seat(seat._replace(pick=pick))
            if new.has_all_bets:
                await self._referee.deal(live, new, request.interaction)
                return None
            await self._referee.save_pick(live, new, request.interaction)
        return pick if seat.pick else None

    async def move(
        self, request: Request, live: LiveTable, move: Move, round_: int, version: int
    ) -> None:
        async with self._referee.changing(live) as match:
            play = commands.Play(_own_seat(match, request).stack, move, round_, version)
            await self._tables.step(live, play, request.interaction)

    async def leave(self, request: Request, live: LiveTable, may_forfeit: bool) -> bool:
        """Give up a seat. False: play has begun, and they have not agreed to forfeit."""
        async with self._referee.changing(live) as match:
            seat = _own_seat(match, request)
            if match.state is State.PLAYING and not may_forfeit:
                return False
            await self._referee.save(live, game.without(match, seat), request.interaction)
        return True

    async def rematch(self, request: Request, ended: LiveTable) -> tuple[LiveTable, bool]:
        """Open a match's rematch, or join it. Say too whether it is new."""
        match = match_at(ended)
        if not match.seat_of(request.user):
            raise Refusal(joined([msg("You were not in this match."), _YOUR_OWN]))
        if not match.ended_at:
            raise Stale
        async with self._tables.memory.at(ended.place).lock:  # so that two presses open one lobby
            here = await self._unfinished_here(request)
            if not (found := [other for other in here if other.rematch_of == match.id]):
                return await self.open(request, match.hands, match.ante, before=match), True
        live = await self._tables.get(*found[0].address)
        if not match_at(live).seat_of(request.user):
            await self.join(request, live)
        return live, False

    async def next_round(self, request: Request, table: int) -> NextRound:
        live = await self._tables.get(request.guild, request.channel, table)
        match = match_at(live)
        if match.state is not State.PLAYING:
            raise Refusal(msg("That match is over."))
        seat = match.seat_of(request.user)
        return NextRound(live, live.state.rules, seat.stack if seat and seat.is_in else 0)

    async def _unfinished_here(self, request: Request) -> list[Match]:
        here = request.guild, request.channel
        return await self._database.read_latest(matches.unfinished_in, *here)

    async def _check_open(self, request: Request, ante: int) -> None:
        await self._servers.rules_for_betting(request)
        if ante and request.is_personal:
            raise Refusal(
                msg("An ante works only in a server that has added me. Play without one.")
            )
        if ante and not (await self._servers.get(request.guild)).settings.gifts:
            raise Refusal(msg("Gifts are off in this server, so antes are too. Play without one."))
        self._bank.check_open(request.guild)


def _with_seats(lobby: Match, seats: list[Seat], now: int) -> Match:
    return lobby._replace(seats=tuple(seats), due=now + LOBBY_MS)


async def _seat_for(request: Request, ante: int, wallets: Wallets) -> Seat:
    """Return a new seat, or refuse someone who may not play or cannot pay."""
    enter = wallets.enter if ante else wallets.register
    account = await enter(request.guild, request.user, request.name)
    account.check_welcome(wallets.now)
    if ante:
        stopped = msg("No ante was taken: try again when you are ready.")
        check_seen(account, wallets.now, stopped=stopped)
        if ante > account.balance:
            amounts = {"ante": chips(ante), "balance": chips(account.balance)}
            raise Refusal(msg("The ante is {ante} and you have {balance}.", **amounts))
    return Seat(account.id, user=request.user, name=request.name)


def _check_host(match: Match, request: Request) -> None:
    if match.state is not State.LOBBY or not match.people:
        raise Stale
    if match.people[0].user != request.user:
        raise Refusal(msg("Only the player who opened this match can do that."))


def _own_seat(match: Match, request: Request) -> Seat:
    if match.ended_at:
        raise Stale
    if not (seat := match.seat_of(request.user)):
        raise Refusal(joined([msg("You are not in this match."), _YOUR_OWN]))
    if not seat.is_in:
        raise Refusal(msg("You are out of this match. You can press **Rematch** when it ends."))
    return seat
