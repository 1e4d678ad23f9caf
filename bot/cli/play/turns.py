"""What each answer at the shared keyboard asks of the engine."""

from bot.cli.play.save import Game
from bot.engine import Bet, Chance, Move, commands
from bot.engine.decide import Decision, decide

# No clock runs here. The engine is told a time that stands still while people think, and jumps
# an hour between rounds, so that each round is seated afresh in the order of its bets.
_ROUND_MS = 3_600_000
_BETS_CLOSE_MS = _ROUND_MS // 2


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
