"""Checking a table's events, a whole log or one round, by dealing each round again."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bot.cards import Card
from bot.engine import codec, dealer, events
from bot.engine.bets import Bet, check_limits
from bot.engine.events import Event, PlayEvent
from bot.engine.fairness import Seal, commit_to, committed_draws
from bot.engine.hands import Move
from bot.engine.money import chips
from bot.engine.refusal import Refusal
from bot.engine.round import Round, evolve_round, legal_moves, next_shoe, start_round
from bot.engine.rules import Rules
from bot.engine.shoe import Draw, Shoe
from bot.engine.side_bets import SIDE_BETS
from bot.engine.transcript import Line, round_lines

_AMOUNTS = {"main", "stake", "staked", "returned", *SIDE_BETS}


class Mismatch(Exception):
    """The record contradicts itself. The text says where."""


class Replaced(NamedTuple):
    """A seal that never dealt its round, because of a restart or else a change of the rules."""

    commitment: str
    by_restart: bool


class Checked(NamedTuple):
    """A round that holds up."""

    channel: int
    table: int
    round: Round
    seal: Seal
    replaced: tuple[Replaced, ...]  # its earlier seals
    dealt_at: int
    # The round that had this shoe fresh, if that one and all since have been checked.
    fresh_in: int | None


class Voiding(NamedTuple):
    """A reset or a restore. It voided any round in play, and withdrew any waiting commitment."""

    seq: int
    event: events.Voided
    voided: int | None
    withdrawn: events.Committed | None


class _DealtRound(NamedTuple):
    """A round that has been dealt, kept until its secret is revealed."""

    seq: int
    event: events.Dealt
    rules: Rules
    committed: events.Committed
    replaced: tuple[Replaced, ...]
    played: list[Line]


class Verifier:
    """Takes one table's events in order. A `whole` log has no gaps; a transcript has."""

    def __init__(self, channel: int, table: int, whole: bool) -> None:
        self._channel = channel
        self._table = table
        self._whole = whole
        self._seq = 0
        self._rules: Rules | None = None
        self._previous: Event | None = None
        self._coming = 0  # the next round's number, once it is known
        self._scheme = 1
        self._next: events.Committed | None = None
        self._replaced: tuple[Replaced, ...] = ()
        self._bets: dict[int, Bet] = {}
        self._last: Round | None = None
        self._fresh_in: int | None = None
        self._dealt: _DealtRound | None = None
        self.voidings: list[Voiding] = []

    @property
    def unfinished(self) -> int | None:
        """Return the round in play, whose cards cannot be checked until its secret is out."""
        return self._dealt.event.round if self._dealt else None

    def feed(self, line: Line) -> Checked | None:
        """Take the next event. Return the round that it finishes, if any."""
        seq, event = line
        try:
            self._check_order(seq, event)
            if not isinstance(event, PlayEvent):
                self._check_table_event(seq, event)
                return None
        except Refusal as refusal:
            raise self._wrong(seq, str(refusal)) from None
        finally:
            self._previous = event
        if not self._dealt:
            raise self._wrong(seq, "no round is in play")
        self._dealt.played.append(line)
        if isinstance(event, events.RoundEnded):
            return self._check_round(self._dealt, event)
        return None

    def finish(self) -> events.Committed | None:
        """Check where a whole log stops. Return any commitment that waits, still unproved."""
        if not (self._next or self._dealt):
            raise self._wrong(self._seq, "a commitment should follow, but the log stops")
        if self._dealt:
            self._check_in_play(self._dealt)
        return self._next

    def _check_order(self, seq: int, event: Event) -> None:
        opens = isinstance(event, events.TableOpened)
        if seq <= self._seq or (self._whole and self._seq and seq != self._seq + 1):
            raise Refusal(f"event {self._seq + 1} should come next")
        if opens and self._seq:
            raise Refusal("the table was open already")
        if self._whole and not self._seq and not opens:
            raise Refusal("a table's log should start with its opening")
        is_due = self._whole and not (opens or self._next or self._dealt)
        if is_due and not isinstance(event, events.Committed):
            raise Refusal("the commitment to the next round should come here")
        self._seq = seq

    def _check_table_event(self, seq: int, event: Event) -> None:
        match event:
            case events.TableOpened() | events.RulesChanged():
                if self._bets:
                    raise Refusal("the rules changed after a bet")
                self._rules = event.rules
            case events.Committed():
                self._check_commitment(seq, event)
            case events.BetPlaced(bet=bet):
                if not self._rules:
                    raise Refusal("this bet comes before the rules")
                if bet.player in self._bets:
                    raise Refusal(f"player {bet.player} has a bet already")
                try:
                    check_limits(bet, self._rules)
                except Refusal:
                    raise Refusal(f"player {bet.player}'s bet is outside the limits") from None
                self._bets[bet.player] = bet
            case events.BetRefunded():
                refunded = self._bets.pop(event.player, None)
                if not refunded or refunded.total != event.amount:
                    raise Refusal(f"player {event.player} had not bet {chips(event.amount)}")
            case events.Left() if event.player in self._bets:
                raise Refusal(f"player {event.player} leaves without their bet")
            case events.Dealt():
                self._check_deal(seq, event)
            case events.Voided():
                self._check_voiding(seq, event)

    def _check_voiding(self, seq: int, event: events.Voided) -> None:
        if not self._whole:
            raise Refusal("a reset or a restore is no part of a round")
        stakes = Counter({bet.player: bet.total for bet in self._bets.values()})
        if self._dealt:
            stakes.update(
                {box.player: box.staked for box in self._check_in_play(self._dealt).boxes}
            )
        if [(refund.player, refund.amount) for refund in event.refunds] != sorted(stakes.items()):
            raise Refusal("the refunds are not what was at stake")
        self.voidings.append(Voiding(seq, event, self.unfinished, self._next))
        self._bets, self._dealt, self._last, self._next = {}, None, None, None

    def _check_commitment(self, seq: int, event: events.Committed) -> None:
        due = self._coming or (1 if seq == 2 else event.round)
        if event.after_restart:
            in_turn = event.scheme > 1 and bool(self._next) and not self._dealt
            self._bets = {player: bet.without_seed() for player, bet in self._bets.items()}
        elif event.scheme == 1:  # it comes with the deal before
            late = self._dealt and not isinstance(self._previous, events.Dealt)
            in_turn = self._scheme == 1 and not (self._next or self._bets or late)
        elif self._next:
            in_turn = self._scheme > 1 and not self._bets
            in_turn &= isinstance(self._previous, events.RulesChanged) or not self._whole
        else:
            in_turn = not self._dealt
        if not in_turn or event.round != due or not due:
            raise Refusal(f"the commitment to round {event.round} is out of turn")
        if not re.fullmatch("[0-9a-f]{64}", event.commitment):
            raise Refusal("the commitment is not a SHA-256 in lower-case hex")
        if event.secret and self._rules and (self._whole or event.scheme == 1):
            shoe = next_shoe(self._last, self._rules)
            self._check_seal(seq, event, event.secret, self._rules, shoe)
        if self._next:
            self._replaced += (Replaced(self._next.commitment, event.after_restart),)
        else:
            self._replaced = ()
        self._next, self._coming, self._scheme = event, event.round, event.scheme

    def _check_deal(self, seq: int, event: events.Dealt) -> None:
        rules, shoe = self._rules, event.shoe
        if self._dealt or not rules or not self._next or self._next.round != event.round:
            raise Refusal(f"round {event.round} is dealt out of turn, or with no commitment")
        if not 0 < len(event.bets) <= rules.seats:
            raise Refusal(f"the table does not seat {len(event.bets)}")
        for bet in event.bets:
            placed = self._bets.pop(bet.player, None)
            if placed is None:
                raise Refusal(f"player {bet.player} is dealt in without a bet")
            if placed != bet:
                now, then = (codec.encode(events.BetPlaced(b, 0))["bet"] for b in (bet, placed))
                raise Refusal(f"player {bet.player}'s {_difference(now, then, 'was placed as')}")
        if self._bets:
            raise Refusal(f"player {min(self._bets)} bet but was not dealt in")
        if (self._whole or event.round == 1) and shoe != next_shoe(self._last, rules):
            raise Refusal("the shoe is not what the rules and the round before make it")
        is_spent = shoe.is_past_cut(rules) and shoe != Shoe.fresh(rules.decks)
        if max(shoe.counts) > rules.decks or is_spent:
            raise Refusal("the rules allow no such shoe")
        self._dealt = _DealtRound(seq, event, rules, self._next, self._replaced, [])
        self._next, self._coming = None, event.round + 1

    def _check_round(self, dealt: _DealtRound, ended: events.RoundEnded) -> Checked:
        number, rules, shoe = dealt.event.round, dealt.rules, dealt.event.shoe
        seal = self._check_seal(self._seq, dealt.committed, ended.secret, rules, shoe)
        draw = committed_draws(seal, rules, shoe, dealt.event.bets)
        due = dealer.deal(number, dealt.event.at, rules, shoe, dealt.event.bets, draw)
        self._compare(Line(dealt.seq, dealt.event), due)
        round_ = start_round(due, rules)
        for line in dealt.played:
            duty = dealer.next_duty(round_, draw, ended.at, ended.secret)
            round_ = self._step(round_, line, duty, draw)
        self._last, self._dealt = round_, None
        if shoe == Shoe.fresh(rules.decks):
            self._fresh_in = number
        where = self._channel, self._table
        return Checked(*where, round_, seal, dealt.replaced, dealt.event.at, self._fresh_in)

    def _check_in_play(self, dealt: _DealtRound) -> Round:
        """Check all that needs no secret: that the cards were in the shoe, and the moves legal."""
        event, cut_short = dealt.event, "the round was over, but its end is missing"
        if event.hole:
            raise self._wrong(dealt.seq, f"the hole card shows, so {cut_short}")
        if len(event.cards) != 2 * len(event.bets) + 1:
            raise self._wrong(dealt.seq, "the number of cards does not fit the seats")
        moves = [e for _, e in dealt.played if isinstance(e, events.Moved | events.Drew)]
        shown = [*event.cards, *[move.card for move in moves if move.card]]
        try:
            event.shoe.without(*shown[: event.shoe.size - dealt.rules.peek])  # up to any refill
        except ValueError as error:
            raise self._wrong(dealt.seq, str(error)) from None

        def draw(_: Shoe, drawn: int) -> Card:
            return shown[drawn % len(shown)]  # past the end only for a hit that shows no card

        round_ = start_round(replace(event, shoe=Shoe.of(shown)), dealt.rules)
        for line in dealt.played:
            if round_.awaited:
                round_ = self._step(round_, line, dealer.next_duty(round_, draw, 0, b""), draw)
        if not round_.awaited:
            raise self._wrong(self._seq, cut_short)
        return round_

    def _step(self, round_: Round, line: Line, duty: PlayEvent | None, draw: Draw) -> Round:
        event = duty or self._judge(round_, line, draw)
        self._compare(line, event)
        return evolve_round(round_, event)

    def _judge(self, round_: Round, line: Line, draw: Draw) -> PlayEvent:
        event = line.event
        if not isinstance(event, events.Moved | events.Hinted):
            raise self._wrong(line.seq, "a player's move should come here")
        box = round_.box(event.player)
        if not box or not (moves := legal_moves(round_, box)):
            raise self._wrong(line.seq, f"it is not player {event.player}'s turn")
        if isinstance(event, events.Hinted):
            if not round_.rules.hints:
                raise self._wrong(line.seq, "hints were off")
            return event
        if event.move not in moves:
            raise self._wrong(line.seq, f"player {box.player} could not {event.move} here")
        if event.forced and event.move not in (Move.STAND, Move.DECLINE):
            raise self._wrong(line.seq, f"the table cannot {event.move} for a player")
        moved = dealer.judge(round_, box, event.move, draw, event.at, event.missed)
        return replace(moved, forced=event.forced) if event.forced else moved

    def _check_seal(
        self, seq: int, event: events.Committed, secret: bytes, rules: Rules, shoe: Shoe
    ) -> Seal:
        """Check a commitment against all that it covers."""
        seal = Seal(event.round, event.commitment, secret, scheme=event.scheme)
        if commit_to(self._channel, self._table, seal, rules, shoe) != event.commitment:
            what = "secret" if event.scheme == 1 else "secret, with the shoe and the rules,"
            where = f"this round and table of channel {self._channel}"
            raise self._wrong(seq, f"the {what} does not match the commitment for {where}")
        return seal

    def _compare(self, line: Line, due: Event) -> None:
        if line.event != due:
            found = _difference(codec.encode(line.event), codec.encode(due), "should be")
            raise self._wrong(line.seq, found)

    def _wrong(self, seq: int, what: str) -> Mismatch:
        number = self.unfinished or self._coming
        round_ = f", round {number}" if number else ""
        return Mismatch(f"table {self._table}{round_}, event {seq}: {what}")


def verify_round(channel: int, table: int, lines: Sequence[Line]) -> Checked:
    """Check the events of one finished round. There may be no others among them."""
    verifier = Verifier(channel, table, whole=False)
    finished = [checked for line in lines if (checked := verifier.feed(line))]
    if not finished:
        raise Mismatch(f"table {table}, event {lines[-1].seq}: the round's end should follow")
    number = finished[0].round.number
    own = round_lines(lines, number) or ()
    if extra := [line.seq for line in lines if line not in own]:
        raise Mismatch(f"table {table}, round {number}, event {extra[0]}: it does not belong")
    return finished[0]


def _difference(found: dict[str, Any], due: dict[str, Any], verb: str) -> str:
    key = next(key for key in found | due if found.get(key) != due.get(key))
    was, should = found.get(key), due.get(key)
    if key in _AMOUNTS:
        was, should = chips(was or 0), chips(should or 0)
    was, should = (ascii(value or "nothing").strip("'")[:80] for value in (was, should))
    return f"`{key}` is {was}, but {verb} {should}"
