"""A table: seats, bets, clocks and commitments around its rounds, and how events change it."""

from typing import NamedTuple

from bot.engine import events
from bot.engine.bets import Bet
from bot.engine.events import Event, Forced, PlayEvent, SeatEvent
from bot.engine.fairness import Seal
from bot.engine.round import Phase, Round, evolve_round, start_round
from bot.engine.rules import MOST_SECONDS, Rules

SEAT_LAPSE_MS = 60_000
PAUSE_MS = 15 * 60_000
_UNSEALED = Seal(0, "", b"")


class Seat(NamedTuple):
    player: int
    bet: Bet | None = None  # for the next round
    lapses: int | None = None  # when it is given up if no bet comes. None while in a round


class Turn(NamedTuple):
    """When a player's decision last changed and, while it is awaited, when `turn_seconds` end."""

    player: int
    version: int
    deadline: int | None


class Table(NamedTuple):
    """`version` counts the events so far. `rules` are the next round's; a round keeps its own."""

    channel: int
    number: int
    version: int = 0
    rules: Rules = Rules()
    rules_version: int = 0
    seats: tuple[Seat, ...] = ()
    next_seal: Seal = _UNSEALED
    gathering: bool = False  # the next deal waits its full time, for friends who may still join
    betting_since: int = 0
    paused_until: int | None = None
    live: Round | None = None  # the round in play
    ended: Round | None = None  # the last round, until the next is dealt
    seal: Seal = _UNSEALED
    turns: tuple[Turn, ...] = ()  # one for each box of the round in play, in the same order
    card_versions: tuple[int, ...] = ()  # when each card after the deal came
    ended_version: int = 0  # when the last round ended. 0 while one is in play
    overtaken: Round | None = None  # the round before, if this one was dealt as it ended
    voided: events.Voided | None = None  # by a reset or a restore, until the next deal
    closed: events.Closed | None = None  # a manager's closing, until somebody bets again

    @property
    def round(self) -> Round | None:
        """Return the round in play, or else the last one."""
        return self.live or self.ended

    @property
    def phase(self) -> Phase:
        if self.live:
            return self.live.phase
        return Phase.ENDED if self.ended and not (self.bets or self.gathering) else Phase.BETTING

    @property
    def bets(self) -> tuple[Bet, ...]:
        return tuple([seat.bet for seat in self.seats if seat.bet])

    def bet_of(self, player: int) -> Bet | None:
        """Return a player's bet on the next round."""
        for seat in self.seats:
            if seat.player == player:
                return seat.bet
        return None

    def seated(self, now: int) -> tuple[Seat, ...]:
        """Return the seats that have not lapsed."""
        return tuple([s for s in self.seats if s.bet or s.lapses is None or s.lapses > now])

    def seat(self, player: int, now: int) -> Seat | None:
        return next((seat for seat in self.seated(now) if seat.player == player), None)

    def next_rules(self, offered: Rules) -> Rules:
        """Return the next round's rules: those on offer, until its first bet has frozen them."""
        return self.rules if self.bets else offered

    def cards_since(self, version: int) -> int:
        """Count the cards of this round that a picture of that version did not show yet."""
        return sum([came > version for came in self.card_versions])

    @property
    def players(self) -> set[int]:
        """Return everyone whom a picture of the table may name."""
        rounds = [round_ for round_ in (self.round, self.overtaken) if round_]
        boxes = {box.player for round_ in rounds for box in round_.boxes}
        refunded = {r.player for end in (self.voided, self.closed) if end for r in end.refunds}
        return boxes | refunded | {seat.player for seat in self.seats}

    @property
    def stakes(self) -> dict[int, int]:
        """Return each player's chips on the table: undealt bets and unsettled stakes."""
        stakes = {bet.player: bet.total for bet in self.bets}
        for box in self.live.boxes if self.live else ():
            stakes[box.player] = stakes.get(box.player, 0) + box.staked
        return stakes

    @property
    def is_solo(self) -> bool:
        """Say whether a round is in play, and only one player has chips on the table."""
        if self.live is None or len(self.live.boxes) != 1:
            return False
        alone = self.live.boxes[0].player
        return not [seat for seat in self.seats if seat.bet and seat.player != alone]

    @property
    def move_seconds(self) -> int:
        """Return how long a player has for a move."""
        rules = self.live.rules if self.live else self.rules
        return rules.solo_seconds if self.is_solo else rules.turn_seconds

    @property
    def is_unhurried(self) -> bool:
        """Say whether playing alone gives a hand so much more time that it needs no countdown."""
        return bool(self.live and self.live.rules.turn_seconds < self.move_seconds == MOST_SECONDS)

    @property
    def moves_due(self) -> dict[int, int]:
        """Return when each awaited player runs out of time."""
        extra = (self.move_seconds - self.live.rules.turn_seconds) * 1000 if self.live else 0
        return {t.player: t.deadline + extra for t in self.turns if t.deadline is not None}

    @property
    def deadline(self) -> int | None:
        """Return when the table next acts by itself. None: nothing is at stake."""
        if self.live:
            due = min(self.moves_due.values(), default=0)  # nobody is awaited while it pays
        elif self.bets:
            due = self.betting_since + self.rules.bet_seconds * 1000
        else:
            return None
        return self.paused_until or due


def evolve(table: Table, event: Event) -> Table:
    """Apply an event without judging it."""
    if isinstance(event, PlayEvent):
        played = _played(table, event)
        return _seats_held(played) if isinstance(event, events.RoundEnded) else played
    version = table.version + 1
    match event:
        case events.TableOpened():
            return Table(table.channel, table.number, version, event.rules, version)
        case events.RulesChanged():
            return table._replace(version=version, rules=event.rules, rules_version=version)
        case events.Committed():
            return _sealed(table, event)
        case events.Paused():
            return table._replace(version=version, paused_until=event.at + PAUSE_MS)
        case events.Resumed():
            return _seats_held(_resumed(table, event.at))
        case events.Voided():
            cleared = Table(table.channel, table.number, version, table.rules, table.rules_version)
            return cleared._replace(voided=event)
        case events.Closed():
            return table._replace(version=version, closed=event)
        case events.Dealt():
            return _dealt(table, event)
    return _seats_held(_reseated(table, event))


def _seats_held(table: Table) -> Table:
    """Let no seat lapse before the time to bet is up, which would bring the deal forward."""
    if table.live or not table.bets:
        return table
    due = table.betting_since + table.rules.bet_seconds * 1000
    seats = [s._replace(lapses=due) if s.lapses and s.lapses < due else s for s in table.seats]
    return table._replace(seats=tuple(seats))


def _sealed(table: Table, event: events.Committed) -> Table:
    version, known = table.version + 1, table.next_seal
    first = known.version if known.round == event.round else version
    replaces = known.round == event.round and bool(known.commitment)
    why = replaces and not event.after_restart, event.after_restart
    seal = Seal(event.round, event.commitment, event.secret, first, event.scheme, *why)
    seats, ended = table.seats, table.ended_version
    if event.after_restart:
        seats = tuple([s._replace(bet=s.bet and s.bet.without_seed()) for s in seats])
    # A round's first seal of the present scheme is the last part of ending the round before.
    if ended and ended == table.version and not (replaces and known.scheme == event.scheme):
        ended = version
    return table._replace(version=version, next_seal=seal, seats=seats, ended_version=ended)


def _reseated(table: Table, event: SeatEvent) -> Table:
    since, gathering = table.betting_since, table.gathering
    if isinstance(event, events.Left):
        seats = tuple([seat for seat in table.seats if seat.player != event.player])
        gathering = gathering and bool(seats)
    elif isinstance(event, events.BetRefunded):
        seats = tuple(
            [s._replace(bet=None) if s.player == event.player else s for s in table.seats]
        )
    else:
        if isinstance(event, events.Gathered):
            new, gathering = Seat(event.player, None, event.at + SEAT_LAPSE_MS), True
        else:
            new, since = Seat(event.bet.player, event.bet), since if table.bets else event.at
        by_player = {seat.player: seat for seat in table.seated(event.at)}
        seats = tuple((by_player | {new.player: new}).values())
    at_stake = table.live or any(seat.bet for seat in seats)
    turns = table.turns
    if (
        isinstance(event, events.BetPlaced)
        and table.is_solo
        and event.bet.player not in table.stakes
    ):
        turns = _restarted(table, event.at)  # the lone player now keeps this one waiting
    return table._replace(
        version=table.version + 1,
        turns=turns,
        seats=seats,
        betting_since=since,
        gathering=gathering,
        closed=None if isinstance(event, events.Gathered | events.BetPlaced) else table.closed,
        paused_until=table.paused_until if at_stake else None,
    )


def _dealt(table: Table, event: events.Dealt) -> Table:
    round_ = start_round(event, table.rules)
    version = table.version + 1
    is_dealt_as_last_ended = (
        table.ended_version == table.version and table.betting_since == event.at
    )
    turns = tuple([Turn(bet.player, version, None) for bet in event.bets])
    return table._replace(
        version=version,
        seats=tuple([Seat(bet.player) for bet in event.bets]),
        gathering=False,
        betting_since=0,
        ended_version=0,
        paused_until=None,
        live=round_,
        ended=None,
        seal=table.next_seal,
        next_seal=Seal(event.round + 1, "", b"", version + 1),
        turns=_turns(turns, round_, version, event.at, None),
        card_versions=(),
        overtaken=table.ended if is_dealt_as_last_ended else None,
        voided=None,
    )


def _played(table: Table, event: PlayEvent) -> Table:
    if table.live is None:
        raise ValueError("no round is in play")
    version, round_ = table.version + 1, evolve_round(table.live, event)
    if isinstance(event, events.RoundEnded):
        lapses = event.at + SEAT_LAPSE_MS
        timed_out = [box.player for box in round_.boxes if box.forced is Forced.IDLE]
        kept = [seat for seat in table.seats if seat.bet or seat.player not in timed_out]
        return table._replace(
            version=version,
            live=None,
            ended=round_,
            seats=tuple([Seat(seat.player, seat.bet, lapses) for seat in kept if not table.closed]),
            turns=(),
            betting_since=event.at,
            paused_until=None,
            ended_version=version,
        )
    if not isinstance(event, events.Moved | events.Drew):
        return table._replace(version=version, live=round_)
    turns, card_versions = table.turns, table.card_versions
    if isinstance(event, events.Moved):
        turns = _turns(turns, round_, version, event.at, event.player)
    else:
        # A split hand's second card comes in the same step as a move, whose time it shares.
        due = next(turn.deadline or 0 for turn in turns if turn.player == event.player)
        turns = _turns(turns, round_, version, due - round_.rules.turn_seconds * 1000, event.player)
    if event.card:
        card_versions = (*card_versions, version)
    return table._replace(version=version, live=round_, turns=turns, card_versions=card_versions)


def _turns(
    turns: tuple[Turn, ...], round_: Round, version: int, at: int, mover: int | None
) -> tuple[Turn, ...]:
    """Renew the mover's turn and those of seats that have become awaited. The rest run on."""
    awaited = [box.player for box in round_.awaited]
    due = at + round_.rules.turn_seconds * 1000
    return tuple(
        [
            Turn(turn.player, version, due if turn.player in awaited else None)
            if turn.player == mover or (turn.player in awaited and turn.deadline is None)
            else turn
            for turn in turns
        ]
    )


def _resumed(table: Table, at: int) -> Table:
    return table._replace(
        version=table.version + 1,
        paused_until=None,
        betting_since=at,
        seats=tuple(s._replace(lapses=at + SEAT_LAPSE_MS) if s.lapses else s for s in table.seats),
        turns=_restarted(table, at),
    )


def _restarted(table: Table, at: int) -> tuple[Turn, ...]:
    """Give every awaited player the full time for their move."""
    due = at + (table.live.rules if table.live else table.rules).turn_seconds * 1000
    return tuple([turn._replace(deadline=due) if turn.deadline else turn for turn in table.turns])
