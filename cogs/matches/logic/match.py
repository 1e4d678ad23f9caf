"""The game itself, as pure functions over frozen values: bets, who is out, and who has won."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.engine import CHIP, Box, Round, Rules, Table
from bot.engine.events import Forced
from bot.store import Address

STACK = 1000 * CHIP
STAKES = (50 * CHIP, 100 * CHIP, 250 * CHIP, 500 * CHIP)
USUAL_HANDS, MOST_HANDS = 5, 20
MOST_SEATS = 7
BET_SECONDS = 30
LOBBY_MS = 5 * 60_000
COACH = 0  # in place of a player's number
_MOST_IDLE_HANDS = 2


class State(StrEnum):
    """These words are stored. The last five say why a match was called off."""

    LOBBY = "lobby"
    PLAYING = "playing"
    ENDED = "ended"
    LAPSED = "lapsed"
    EMPTY = "empty"  # nobody was left
    CLOSED = "closed"  # by a manager's `close` or `reset`
    UNDONE = "undone"  # by the host: a restore, or a server's erasure
    LOST = "lost"  # its channel was out of reach, or its log damaged


class Status(StrEnum):
    """These words are stored."""

    IN = "in"
    BROKE = "broke"
    IDLE = "idle"
    LEFT = "left"
    BANNED = "banned"  # a manager's act costs nobody chips, so their ante has gone back


class Seat(NamedTuple):
    """The migration that makes `match_seats` explains its fields, up to `prize`."""

    player: int
    stack: int = 0
    chips: int = STACK
    chips_before: int = STACK
    pick: int = 0
    idle: int = 0
    status: Status = Status.IN
    out_after: int = 0
    place: int = 0
    prize: int = 0
    user: int | None = None  # the coach and an erased player have no user or name
    name: str | None = None
    is_banned: bool = False
    break_until: int = 0
    wins: int = 0  # once the match has ended: in all that these players have had together

    @property
    def is_in(self) -> bool:
        return self.status is Status.IN

    @property
    def is_coach(self) -> bool:
        return self.player == COACH

    @property
    def played_on(self) -> bool:
        """Say whether they neither left nor were put out for being idle."""
        return self.status in (Status.IN, Status.BROKE)

    def is_barred(self, now: int) -> bool:
        """Say whether they are banned, on a break or erased."""
        return self.is_banned or self.break_until > now or not (self.user or self.is_coach)


class Match(NamedTuple):
    """The migration that makes `matches` explains its fields, up to `turned`.

    Once play has begun, `due` is when bets close. That is kept in memory only, so that everyone
    has their full time after a restart.
    """

    id: int
    guild: int
    channel: int
    hands: int
    ante: int
    opened_at: int
    rematch_of: int = 0
    opponent: int | None = None
    state: State = State.LOBBY
    version: int = 0
    due: int = 0
    played: int = 0
    ended_at: int | None = None
    margin: int = 0
    turned: int = 0
    seats: tuple[Seat, ...] = ()
    rivals: tuple[Seat, ...] = ()  # in a rematch's lobby: the people of the match before
    unseen_since: int = 0  # when bets were first due while nobody could see the table

    @property
    def address(self) -> Address:
        return Address.of_match(self.guild, self.channel, self.id)

    @property
    def in_the_pot(self) -> set[int]:
        """Return the players who have paid the ante, and not had it back for a ban."""
        return {seat.player for seat in self.seats if seat.status is not Status.BANNED}

    @property
    def pot(self) -> int:
        return self.ante * len(self.in_the_pot)

    @property
    def people(self) -> list[Seat]:
        """Return the seats but for the coach's. In a lobby, the first is the one who starts it."""
        return [seat for seat in self.seats if not seat.is_coach]

    @property
    def has_coach(self) -> bool:
        return any(seat.is_coach for seat in self.seats)

    @property
    def still_in(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.is_in]

    @property
    def is_alone(self) -> bool:
        """Say whether only the coach is kept waiting."""
        return sum(seat.is_in for seat in self.people) <= 1

    @property
    def is_last_hand(self) -> bool:
        return self.played + 1 == self.hands

    @property
    def is_decided(self) -> bool:
        return self.state is State.PLAYING and (self.played >= self.hands or len(self.still_in) < 2)

    @property
    def awaited_rivals(self) -> list[Seat]:
        here = {seat.player for seat in self.seats}
        return [seat for seat in self.rivals if seat.player not in here]

    @property
    def has_everyone(self) -> bool:
        """Say whether a lobby's opponent has joined, or a rematch has all of its players again."""
        is_back = self.rematch_of and not self.awaited_rivals
        has_accepted = self.opponent and self.seat_of(self.opponent)
        return len(self.seats) > 1 and bool(is_back or has_accepted)

    @property
    def has_all_bets(self) -> bool:
        return all(seat.pick for seat in self.people if seat.is_in)

    @property
    def finishers(self) -> list[Seat]:
        """Return the seats of a match that has ended, best first."""
        return sorted(self.seats, key=lambda seat: seat.place)

    @property
    def winners(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.place == 1]

    @property
    def is_won_from_last(self) -> bool:
        """Say whether the winner had the smallest stack of those who played the last hand."""
        winner, *others = self.finishers
        stacks = [seat.chips_before for seat in others if seat.played_on and seat.chips_before]
        return bool(self.turned) and winner.chips_before <= min(stacks, default=0)

    def takes_bets(self, table: Table) -> bool:
        return self.state is State.PLAYING and not (table.live or self.is_decided)

    def seat_of(self, user: int) -> Seat | None:
        return next((seat for seat in self.seats if seat.user == user), None)

    def with_seat(self, changed: Seat) -> "Match":
        seats = [changed if seat.player == changed.player else seat for seat in self.seats]
        return self._replace(seats=tuple(seats))


def table_rules(channel: Rules) -> Rules:
    """Return a channel's rules as a match has them."""
    return replace(
        channel,
        min_bet=STAKES[0] // CHIP,
        max_bet=STAKES[-1] // CHIP,
        seats=MOST_SEATS,
        pace="together",
        hints=False,
        side_bets=False,
    )


def stake_for(chips: int, stake: int) -> int:
    """Return the bet that a stake's button makes: every whole chip, if the stack is smaller."""
    return min(stake, chips // CHIP * CHIP)


def started(lobby: Match) -> Match:
    return lobby._replace(state=State.PLAYING, opponent=None, due=0, rivals=())


def without(match: Match, leaver: Seat) -> Match:
    """Give up a seat in a lobby, or forfeit a match that has begun."""
    if match.state is State.LOBBY:
        return match._replace(seats=tuple([s for s in match.seats if s.player != leaver.player]))
    status = Status.BANNED if leaver.is_banned else Status.LEFT
    return match.with_seat(leaver._replace(status=status, out_after=match.played, pick=0))


def after_hand(match: Match, round_: Round) -> Match:
    """Take on a finished hand: the new stacks, and who is out."""
    seats = [_after_hand(seat, round_.box(seat.stack), round_.number) for seat in match.seats]
    return match._replace(played=round_.number, seats=tuple(seats))


def _after_hand(seat: Seat, box: Box | None, hand: int) -> Seat:
    chips = seat.chips + (box.net if box else 0)
    if not (box and seat.is_in):
        return seat._replace(chips=chips, chips_before=seat.chips)
    is_idle = box.forced is Forced.IDLE or not (seat.pick or _has_moved(box))
    idle = seat.idle + 1 if is_idle and not seat.is_coach else 0
    seat = seat._replace(chips=chips, chips_before=seat.chips, pick=0, idle=idle)
    if chips < STAKES[0]:
        return seat._replace(status=Status.BROKE, out_after=hand)
    return seat._replace(status=Status.IDLE, out_after=hand) if idle >= _MOST_IDLE_HANDS else seat


def _has_moved(box: Box) -> bool:
    first = box.hands[0]
    return not box.forced and bool(first.last or first.split or len(first.cards) > 2)


def was_abandoned(match: Match, round_: Round) -> bool:
    """Say whether a hand was stood because nobody could see it for a quarter of an hour."""
    boxes = [round_.box(seat.stack) for seat in match.still_in]
    return any(box and box.forced is Forced.AWAY for box in boxes)


def standings(seats: Iterable[Seat]) -> list[tuple[int, Seat]]:
    """Return seats with their places, best first. Equal ones share a place, in order of joining."""
    ordered = sorted(seats, key=_standing, reverse=True)
    values = [_standing(seat) for seat in ordered]
    return [(values.index(_standing(seat)) + 1, seat) for seat in ordered]


def _standing(seat: Seat) -> tuple[bool, int, int]:
    return seat.is_in, seat.out_after, seat.chips


def stacks_at_last_hand(match: Match, mine: Seat) -> tuple[int, tuple[int, ...]] | None:
    """Return a seat's stack and its rivals' before the last hand, if that was played by both."""
    played = [seat for seat in match.seats if seat.is_in or seat.out_after == match.hands]
    if match.played < match.hands or mine not in played:
        return None
    others = tuple([seat.chips_before for seat in played if seat != mine])
    return (mine.chips_before, others) if others else None


def finished(match: Match, now: int) -> Match:
    """Give a decided match its places, and share out the pot."""
    if not match.still_in:
        return called_off(match, State.EMPTY, now)
    places = standings(match.seats)
    winners = [seat for place, seat in places if place == 1]
    share, odd = divmod(match.pot, len(winners))
    for place, seat in places:
        prize = share + (winners.index(seat) < odd) if place == 1 else 0
        match = match.with_seat(seat._replace(place=place, prize=prize, pick=0))
    beaten = [seat for _, seat in places[1:] if seat.played_on]
    margin = winners[0].chips - max(seat.chips for seat in beaten) if beaten else 0
    turned = margin > 0 and winners[0].chips_before < max(seat.chips_before for seat in beaten)
    return match._replace(state=State.ENDED, ended_at=now, margin=margin, turned=int(turned))


def called_off(match: Match, why: State, now: int) -> Match:
    seats = tuple([seat._replace(pick=0) for seat in match.seats])
    return match._replace(state=why, ended_at=now, opponent=None, seats=seats)
