"""Judging commands: each becomes events, or a refusal that a player can read."""

from typing import NamedTuple

from bot.cards import Card
from bot.engine import commands, dealer, events
from bot.engine.bets import Bet, WaitingSeed, check_limits
from bot.engine.commands import Command
from bot.engine.events import Event, Forced
from bot.engine.fairness import SCHEME, Chance, Seal
from bot.engine.hands import Move
from bot.engine.money import chips
from bot.engine.refusal import Refusal, Stale
from bot.engine.round import Box, Phase, Round, next_shoe
from bot.engine.rules import Rules
from bot.engine.seals import commitment_for, seeded
from bot.engine.shoe import Draw, Shoe
from bot.engine.table import Table, evolve
from bot.words import joined, msg

_HOW_TO_JOIN = msg("Press **Join** to sit here, or use `/blackjack play` for a table of your own.")


class Decision(NamedTuple):
    """The events that a command leads to, and the table as they leave it."""

    events: tuple[Event, ...]
    table: Table


def decide(
    table: Table, command: Command, now: int, chance: Chance, old_secret: bool = False
) -> Decision:
    """Judge a command at time `now`, and play on until a player or a clock is awaited.

    `old_secret` says that the next round's secret is from before the bot started. Any command that
    changes the table then replaces that secret first.
    """
    step = _Step(table, now, chance, old_secret)
    resealing = len(step.events)
    match command:
        case commands.Play():
            step.play(command)
        case commands.BetAgain():
            step.bet_again(command)
        case commands.PlaceBet():
            step.place_bet(command.bet, command.rules, command.waiting, command.alone)
        case commands.ChangeBet():
            check_not_dealt(table, command.round)
            step.refund(command.bet.player)
            step.place_bet(command.bet, command.rules, command.waiting)
        case commands.Gather():
            step.gather(command)
        case commands.Open():
            step.adopt(command.rules)
        case commands.DealTo():
            step.deal_to(command)
        case commands.TakeHint():
            step.take_hint(command)
        case commands.Leave():
            step.leave(command.player, command.keep_hand)
        case commands.Expire():
            step.expire()
        case commands.Void() if table.stakes:
            step.void(events.Voided)
        case commands.Close() | commands.Void():
            step.close()
        case commands.CloseAfterRound():
            step.close_after_round()
        case commands.Pause() if table.deadline and not table.paused_until:
            step.emit(events.Paused(now))
        case commands.Resume() if table.deadline:
            step.emit(events.Resumed(now))
    if len(step.events) == resealing:
        return Decision((), table)
    step.play_on()
    return Decision(tuple(step.events), step.table)


def reseal(table: Table, chance: Chance) -> Decision:
    """Replace the next round's secret, as it is from before the bot started, and do no more."""
    step = _Step(table, 0, chance, old_secret=True)
    return Decision(tuple(step.events), step.table)


def reopen(table: Table, round_number: int, chance: Chance) -> Decision:
    """Start a table afresh at a later round, where its log cannot be read."""
    step = _Step(table, 0, chance)
    step.emit(events.TableOpened(table.rules))
    step.commit_to(round_number)
    return Decision(tuple(step.events), step.table)


def restart(table: Table, now: int, chance: Chance) -> Decision:
    """Refund a restored table's stakes and seal its next round with a fresh shoe."""
    step = _Step(table, now, chance)
    step.void(events.Restored)
    return Decision(tuple(step.events), step.table)


def turn_away(
    table: Table, players: list[int], now: int, chance: Chance, old_secret: bool = False
) -> Decision:
    """Start the clocks again, refund these players and free their seats. Dealt hands play on.

    It is one step, or freeing one seat could start a deal that takes in the next player's bet.
    """
    step = _Step(table, now, chance, old_secret)
    if table.deadline:
        step.emit(events.Resumed(now))
    for player in players:
        if step.table.seat(player, now):  # an idle seat may have lapsed just now
            step.leave(player, keep_hand=True)
    step.play_on()
    return Decision(tuple(step.events), step.table)


def check_not_closed(table: Table) -> None:
    if table.closed and table.live:
        raise Refusal(
            msg(
                "A manager has closed table {table}, so you can't bet there. Hands in play can be "
                "finished.",
                table=table.number,
            )
        )
    if table.closed:
        raise Refusal(
            msg(
                "A manager has closed table {table}. `/blackjack play` starts a new game.",
                table=table.number,
            )
        )


def check_not_dealt(table: Table, round_number: int | None) -> None:
    """Refuse to change a bet on a round that has been dealt since."""
    if round_number is not None and table.next_seal.round != round_number:
        raise Refusal(msg("The cards were already dealt, so nothing more was bet."))


def check_seat(table: Table, player: int, rules: Rules, now: int) -> None:
    """Refuse a player for whom the next round has no seat."""
    if table.live:
        check_not_closed(table)
    seat, seats = table.seat(player, now), table.next_rules(rules).seats
    others = [bet for bet in table.bets if bet.player != player]
    if len(others) >= seats or (not seat and len(table.seated(now)) >= seats):
        raise Refusal(
            msg(
                "Table {table} is full. Use `/blackjack play` to look for a free table here, or "
                "try another channel or a thread.",
                table=table.number,
            )
        )


class _Step:
    """One command's events so far, and the table after them."""

    def __init__(self, table: Table, now: int, chance: Chance, old_secret: bool = False) -> None:
        self.before = self.table = table
        self.now = now
        self.chance = chance
        self.events: list[Event] = []
        self._draws: Draw | None = None
        if old_secret and table.version and not table.live:  # a round's end makes a new one anyway
            self.commit_to(table.next_seal.round)

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.table = evolve(self.table, event)

    def commit_to(self, number: int, secret: bytes = b"") -> None:
        """Seal the next round, with a new secret unless one is given.

        Only a restart can be why a new secret replaces one that was waiting.
        """
        seal, waiting = Seal(number, "", secret or self.chance.new_secret()), self.table.next_seal
        commitment = commitment_for(self.table, seal, self.table.rules)
        if commitment != waiting.commitment:
            after_restart = bool(waiting.commitment and not secret)
            self.emit(events.Committed(number, commitment, seal.secret, SCHEME, after_restart))

    def gather(self, command: commands.Gather) -> None:
        others = [seat for seat in self.table.seated(self.now) if seat.player != command.player]
        if others or self.table.stakes:
            in_use = msg("Table {table} is in use.", table=self.table.number)
            raise Refusal(joined([in_use, _HOW_TO_JOIN]))
        self.adopt(command.rules)
        self.emit(events.Gathered(command.player, self.now))

    def place_bet(
        self, bet: Bet, rules: Rules, seed: WaitingSeed | None, alone: bool = False
    ) -> None:
        if not alone:
            check_not_closed(self.table)
        if waiting := self.table.bet_of(bet.player):
            raise Refusal(
                msg(
                    "You already have {amount} on the next round at table {table}. Press **Bet** "
                    "on the table to change your bet, or **Leave** to take it back.",
                    amount=chips(waiting.total),
                    table=self.table.number,
                )
            )
        check_seat(self.table, bet.player, rules, self.now)
        self.adopt(rules)
        check_limits(bet, self.table.rules)
        empty = not self.table.seated(self.now)
        self.emit(events.BetPlaced(seeded(bet, seed, self.before, self.table.next_seal), self.now))
        if alone and empty:
            self._deal()

    def deal_to(self, command: commands.DealTo) -> None:
        if self.table.live:
            raise Stale
        for bet, seed in command.bets:
            self.place_bet(bet, command.rules, seed)
        self._deal()

    def bet_again(self, command: commands.BetAgain) -> None:
        last, waiting = self.table.ended, self.table.bet_of(command.player)
        if not last or last.number != command.after or waiting:
            raise Stale
        box = last.box(command.player)
        if not box:
            no_bet = msg("You weren't in that round, so there is no bet to repeat.")
            raise Refusal(joined([no_bet, _HOW_TO_JOIN]))
        main = box.bet.main if command.main is None else command.main
        bet = Bet(box.player, main, box.bet.sides)
        self.place_bet(bet, command.rules, command.waiting)

    def refund(self, player: int) -> None:
        if bet := self.table.bet_of(player):
            self.emit(events.BetRefunded(player, bet.total))

    def play(self, command: commands.Play) -> None:
        round_, box = self._decision(command)
        missed = self.table.cards_since(command.version)
        self.emit(dealer.judge(round_, box, command.move, self._draw, self.now, missed))

    def take_hint(self, command: commands.TakeHint) -> None:
        round_, box = self._decision(command)
        if not round_.rules.hints:
            raise Refusal(msg("Hints are off at this table. **Review** works after the round."))
        dealer.require_turn(round_, box)
        self.emit(events.Hinted(command.player))

    def leave(self, player: int, keep_hand: bool) -> None:
        if not self.table.seat(player, self.now):
            raise Refusal(
                msg(
                    "You have no seat at table {table}. Press **Join** to sit down.",
                    table=self.table.number,
                )
            )
        self.refund(player)
        if not (keep_hand and self.table.live and self.table.live.box(player)):
            self.emit(events.Left(player))

    def void(self, event: type[events.Voided]) -> None:
        stakes, coming = sorted(self.table.stakes.items()), self.table.next_seal.round
        self.emit(event(self.now, tuple([events.Refund(*stake) for stake in stakes])))
        self.commit_to(coming)

    def close(self) -> None:
        for seat in self.table.seated(self.now):
            self.leave(seat.player, keep_hand=False)

    def close_after_round(self) -> None:
        seats = self.table.seated(self.now)
        if seats and not self.table.closed:
            refunds = tuple([events.Refund(bet.player, bet.total) for bet in self.table.bets])
            for seat in seats:
                self.leave(seat.player, keep_hand=True)
            self.emit(events.Closed(self.now, refunds))

    def expire(self) -> None:
        deadline, round_ = self.table.deadline, self.table.live
        if deadline is None or deadline > self.now:
            return
        if self.table.paused_until:
            self.close()
        elif not round_:
            self._deal()
        else:
            idle = [player for player, due in self.table.moves_due.items() if due <= self.now]
            for player in idle:
                self.refund(player)  # their bet on the next round, which would wait for them too
            # An idle player stands on every split hand at once.
            while (live := self.table.live) and live.phase is round_.phase:
                if not self._force(live, idle, Forced.IDLE):
                    break
                self._do_duties()

    def play_on(self) -> None:
        """Do all that needs no one: the dealer's duties, absent players' stands, the next deal."""
        while self.events:
            self._do_duties()
            if round_ := self.table.live:
                present = [seat.player for seat in self.table.seats]
                away = [box.player for box in round_.boxes if box.player not in present]
                if not (away and self._force(round_, away, Forced.AWAY)):
                    return
            elif self._bets_are_in():
                self._deal()
            else:
                return

    def adopt(self, rules: Rules) -> None:
        """Open the table if it is new. The next round's rules follow until its first bet."""
        if not self.table.version:
            self.emit(events.TableOpened(rules))
            self.commit_to(1)
        elif rules is not self.table.rules and rules != self.table.rules and not self.table.bets:
            self.emit(events.RulesChanged(rules))
            if (seal := self.table.next_seal).secret and seal.scheme == SCHEME:
                self.commit_to(seal.round, seal.secret)

    def _decision(self, press: commands.Play | commands.TakeHint) -> tuple[Round, Box]:
        round_ = self.table.live
        if not round_ or round_.number != press.round:
            raise Stale
        if not (box := round_.box(press.player)):
            if self.table.bet_of(press.player):
                raise Refusal(msg("You are not in this round. You will be dealt in when it ends."))
            raise Refusal(joined([msg("These are someone else's cards."), _HOW_TO_JOIN]))
        turn = self.table.turns[round_.boxes.index(box)]
        if not turn.version <= press.version <= self.table.version:
            raise Stale
        return round_, box

    def _bets_are_in(self) -> bool:
        bets = len(self.table.bets)
        if bets >= self.table.rules.seats:
            return True
        return bets > 0 and not self.table.gathering and bets == len(self.table.seated(self.now))

    def _deal(self) -> None:
        rules, bets, seal = self.table.rules, self.table.bets, self.table.next_seal
        shoe = next_shoe(self.table.ended, rules)
        self._draws = self.chance.draws(seal, rules, shoe, bets)
        self.emit(dealer.deal(seal.round, self.now, rules, shoe, bets, self._draws))

    def _draw(self, shoe: Shoe, drawn: int) -> Card:
        if self._draws is None:
            round_, seal = self.table.live, self.table.seal
            assert round_
            self._draws = self.chance.draws(seal, round_.rules, round_.opening_shoe, round_.bets)
        return self._draws(shoe, drawn)

    def _do_duties(self) -> None:
        while (round_ := self.table.live) and (
            duty := dealer.next_duty(round_, self._draw, self.now, self.table.seal.secret)
        ):
            self.emit(duty)
            if isinstance(duty, events.RoundEnded):
                self.commit_to(round_.number + 1)

    def _force(self, round_: Round, players: list[int], why: Forced) -> bool:
        """Stand or decline for the first of these players who is awaited, if any is."""
        move = Move.DECLINE if round_.phase is Phase.INSURANCE else Move.STAND
        for box in round_.awaited:
            if box.player in players:
                self.emit(events.Moved(box.player, move, self.now, forced=why))
                return True
        return False
