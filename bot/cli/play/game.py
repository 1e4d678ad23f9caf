"""A game at a shared keyboard, and what each answer there asks of the engine."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.engine import CHIP, Bet, Chance, Move, Rules, Table, commands
from bot.engine.decide import Decision, decide
from bot.engine.events import BetPlaced
from bot.engine.transcript import Line

# No clock runs here. The engine is told a time that stands still while people think, and jumps
# an hour between rounds, so that each round is seated afresh in the order of its bets.
_ROUND_MS = 3_600_000
_BETS_CLOSE_MS = _ROUND_MS // 2


class Setup(NamedTuple):
    names: tuple[str, ...]
    chips: int
    rules: Rules


class Game(NamedTuple):
    """Everything that play depends on. Players are numbered from 1, in the order of their names."""

    setup: Setup
    table: Table
    balances: dict[int, int]
    log: Sequence[Line] = ()
    sitting_out: tuple[int, ...] = ()

    def name(self, player: int) -> str:
        return self.setup.names[player - 1]

    def can_bet(self, player: int) -> bool:
        return self.balances[player] >= self.setup.rules.min_bet * CHIP

    def usual_bet(self, player: int) -> Bet:
        """Return the player's last bet, or else the least."""
        for _, event in reversed(self.log):
            if isinstance(event, BetPlaced) and event.bet.player == player:
                return event.bet
        return Bet(player, self.setup.rules.min_bet * CHIP)

    @property
    def coming_round(self) -> int:
        return self.table.next_seal.round or 1

    @property
    def yet_to_bet(self) -> list[int]:
        answered = {*self.sitting_out, *(bet.player for bet in self.table.bets)}
        return [p for p in self.balances if p not in answered and self.can_bet(p)]

    @property
    def is_over(self) -> bool:
        return not (self.table.live or self.yet_to_bet)


def answer_bet(game: Game, bet: Bet | None, chance: Chance) -> tuple[Decision, tuple[int, ...]]:
    """Take the next player's bet, or with None let them sit out. The last answer brings the deal.

    Return the step, and who is sitting out after it.
    """
    player, *others = game.yet_to_bet
    rules, now = game.setup.rules, game.coming_round * _ROUND_MS
    step = Decision((), game.table)

    def then(command: commands.Command, at: int) -> Decision:
        events, table = decide(step.table, command, at, chance)
        return Decision(step.events + events, table)

    if bet and others and not game.table.bets:
        step = then(commands.Gather(player, rules), now)
    if bet:
        step = then(commands.PlaceBet(bet, rules), now)
    if others:
        return step, game.sitting_out if bet else (*game.sitting_out, player)
    if step.table.bets:
        step = then(commands.Expire(), now + _BETS_CLOSE_MS)
    return step, ()


def answer_move(game: Game, move: Move, chance: Chance) -> Decision:
    round_ = game.table.live
    assert round_
    play = commands.Play(round_.awaited[0].player, move, round_.number, game.table.version)
    return decide(game.table, play, round_.number * _ROUND_MS + _BETS_CLOSE_MS, chance)
