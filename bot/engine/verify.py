"""Checking a table's events, a whole log or one round, by dealing each round again."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from bot.engine import codec, dealer, events
from bot.engine.bets import Bet, check_limits
from bot.engine.chips import chips
from bot.engine.events import Event, PlayEvent
from bot.engine.fairness import Seal, commit_to, committed_draws
from bot.engine.hands import Move
from bot.engine.refusal import Refusal
from bot.engine.round import Round, evolve_round, next_shoe, start_round
from bot.engine.rules import Rules
from bot.engine.shoe import Draw, Shoe
from bot.engine.transcript import Line

_AMOUNTS = {"main", "pairs", "trio", "stake", "staked", "returned"}


class Mismatch(Exception):
    """The record contradicts itself. The text names the spot."""


class Checked(NamedTuple):
    """A round that holds up. `continuous`: its shoe was checked against the round before."""

    round: Round
    commitment: str
    secret: bytes
    next_commitment: str
    continuous: bool

    @property
    def announced(self) -> bool:
        return not any(bet.unannounced for bet in self.round.bets)


class Verifier:
    """Takes one table's events in order. A `whole` log has no gaps; a transcript has."""

    def __init__(self, channel: int, table: int, whole: bool) -> None:
        self._channel = channel
        self._table = table
        self._whole = whole
        self._seq = 0
        self._rules: Rules | None = None
        self._next: events.Committed | None = None
        self._bets: dict[int, Bet] = {}
        self._last: Round | None = None
        self._dealt: _Pending | None = None

    @property
    def unfinished(self) -> int | None:
        """Return the round in play, which cannot be checked until its secret is out."""
        return self._dealt.event.round if self._dealt else None

    def feed(self, line: Line) -> Checked | None:
        """Take the next event. Return the round that it finishes, if any."""
        seq, event = line
        opens = isinstance(event, events.TableOpened) and not self._seq
        if seq <= self._seq or (self._whole and seq != self._seq + 1 and not opens):
            raise self._wrong(seq, f"event {self._seq + 1} should come next")
        if isinstance(event, events.TableOpened) and self._seq:
            raise self._wrong(seq, "the table was open already")
        self._seq = seq
        if isinstance(event, PlayEvent):
            if not self._dealt:
                raise self._wrong(seq, "no round is in play")
            self._dealt.played.append(line)
            return (
                self._check_round(self._dealt, event)
                if isinstance(event, events.RoundEnded)
                else None
            )
        try:
            self._between(seq, event)
        except Refusal as refusal:
            raise self._wrong(seq, str(refusal)) from None
        return None

    def _between(self, seq: int, event: Event) -> None:
        match event:
            case events.TableOpened() | events.RulesChanged():
                if self._bets:
                    raise Refusal("the rules changed after a bet")
                self._rules = event.rules
            case events.Committed():
                if self._next or (self._dealt and event.round != self._dealt.event.round + 1):
                    raise Refusal(f"the commitment to round {event.round} is out of turn")
                self._next = event
            case events.BetPlaced(bet=bet):
                if not self._next or not self._rules or bet.player in self._bets:
                    raise Refusal("this bet is a second one, or comes before the commitment")
                self._bets[bet.player] = bet
            case events.BetRefunded():
                refunded = self._bets.pop(event.player, None)
                if not refunded or refunded.total != event.amount:
                    raise Refusal(f"player {event.player} had not bet {chips(event.amount)}")
            case events.Dealt():
                self._close_bets(seq, event)

    def _close_bets(self, seq: int, event: events.Dealt) -> None:
        if self._dealt or not self._rules or not self._next or self._next.round != event.round:
            raise Refusal(f"round {event.round} is dealt out of turn, or with no commitment")
        if not 0 < len(event.bets) <= self._rules.seats:
            raise Refusal(f"the table does not seat {len(event.bets)}")
        for bet in event.bets:
            placed = self._bets.pop(bet.player, None)
            if placed is None:
                raise Refusal(f"player {bet.player} is dealt in without a bet")
            if placed != bet:
                now, then = (codec.encode(events.BetPlaced(b, 0))["bet"] for b in (bet, placed))
                raise Refusal(f"player {bet.player}'s {_difference(now, then, 'was placed as')}")
            check_limits(bet, self._rules)
        if self._bets:
            raise Refusal(f"player {min(self._bets)} bet but was not dealt in")
        self._dealt = _Pending(seq, event, self._rules, self._next.commitment, [])
        self._next = None

    def _check_round(self, dealt: "_Pending", ended: events.RoundEnded) -> Checked:
        number, rules, shoe = dealt.event.round, dealt.rules, dealt.event.shoe
        if commit_to(self._channel, self._table, number, ended.secret) != dealt.commitment:
            raise self._wrong(self._seq, "the secret does not match the round's commitment")
        if not self._next:
            raise self._wrong(self._seq, "the commitment to the next round is missing")
        continuous = self._whole or number == 1
        if continuous and shoe != next_shoe(self._last, rules):
            raise self._wrong(dealt.seq, "the shoe is not what the round before left")
        if max(shoe.counts) > rules.decks or (
            shoe.is_past_cut(rules) and shoe != Shoe.fresh(rules.decks)
        ):
            raise self._wrong(dealt.seq, "the rules allow no such shoe")
        seal = Seal(number, dealt.commitment, ended.secret)
        draw = committed_draws(seal, rules, shoe, dealt.event.bets)
        due = dealer.deal(number, dealt.event.at, rules, shoe, dealt.event.bets, draw)
        self._compare(Line(dealt.seq, dealt.event), due)
        round_ = start_round(due, rules)
        for line in dealt.played:
            duty = dealer.next_duty(round_, draw, ended.at, ended.secret)
            event = duty or self._judge(round_, line, draw)
            self._compare(line, event)
            round_ = evolve_round(round_, event)
        self._last, self._dealt = round_, None
        return Checked(round_, dealt.commitment, ended.secret, self._next.commitment, continuous)

    def _judge(self, round_: Round, line: Line, draw: Draw) -> PlayEvent:
        event = line.event
        if not isinstance(event, events.Moved | events.Hinted):
            raise self._wrong(line.seq, "a player's move should come here")
        box = round_.box(event.player)
        if not box:
            raise self._wrong(line.seq, f"player {event.player} is not in the round")
        if isinstance(event, events.Hinted):
            return event
        if event.forced and event.move not in (Move.STAND, Move.DECLINE):
            raise self._wrong(line.seq, f"the table cannot {event.move} for a player")
        try:
            moved = dealer.judge(round_, box, event.move, draw, event.at, event.missed)
        except Refusal:
            raise self._wrong(
                line.seq, f"player {box.player} could not {event.move} here"
            ) from None
        return replace(moved, forced=event.forced)

    def _compare(self, line: Line, due: Event) -> None:
        if line.event != due:
            found = _difference(codec.encode(line.event), codec.encode(due), "should be")
            raise self._wrong(line.seq, found)

    def _wrong(self, seq: int, what: str) -> Mismatch:
        number = self.unfinished or (self._next.round if self._next else None)
        round_ = f", round {number}" if number else ""
        return Mismatch(f"table {self._table}{round_}, event {seq}: {what}")


class _Pending(NamedTuple):
    """A round that has been dealt, kept until its secret is revealed."""

    seq: int
    event: events.Dealt
    rules: Rules
    commitment: str
    played: list[Line]


def verify_round(channel: int, table: int, lines: Iterable[Line]) -> Checked:
    """Check the events of one finished round."""
    verifier = Verifier(channel, table, whole=False)
    checked = [done for line in lines if (done := verifier.feed(line))]
    if len(checked) != 1 or verifier.unfinished:
        raise Mismatch(f"table {table}: a transcript holds exactly one round, to its end")
    return checked[0]


def _difference(found: dict[str, Any], due: dict[str, Any], verb: str) -> str:
    key = next(key for key in found | due if found.get(key) != due.get(key))
    was, should = found.get(key), due.get(key)
    if key in _AMOUNTS:
        was, should = chips(was or 0), chips(should or 0)
    return f"`{key}` is {was or 'nothing'}, but {verb} {should or 'nothing'}"
