"""Who is asked next at a shared keyboard, and what each answer asks of the engine."""

from bot.cli.play.save import Game
from bot.engine import CHIP, Bet, Chance, Move, Round, commands
from bot.engine.decide import Decision, decide
from bot.engine.hands import price
from bot.engine.round import legal_moves

# No clock runs here. The engine is told a time that stands still while people think, and jumps
# an hour between rounds, so that each round is seated afresh in the order of its bets.
_ROUND_MS = 3_600_000
_BETS_CLOSE_MS = _ROUND_MS // 2


def coming_round(game: Game) -> int:
    return game.table.next_seal.round or 1


def can_bet(game: Game, player: int) -> bool:
    return game.balances[player] >= game.setup.rules.min_bet * CHIP


def yet_to_bet(game: Game) -> list[int]:
    answered = {*game.sitting_out, *(bet.player for bet in game.table.bets)}
    return [player for player in game.balances if player not in answered and can_bet(game, player)]


def is_over(game: Game) -> bool:
    return not (game.table.live or yet_to_bet(game))


def costs(round_: Round) -> dict[Move, int]:
    """Return the legal moves of the seat that is awaited, and the chips that each takes."""
    box = round_.awaited[0]
    return {move: price(move, box.bet.main) for move in legal_moves(round_, box)}


def answer_bet(game: Game, bet: Bet | None, chance: Chance) -> tuple[Decision, tuple[int, ...]]:
    """Take the next player's bet, or with None let them sit out. The last answer brings the deal.

    Return the step, and who is sitting out after it.
    """
    player, *others = yet_to_bet(game)
    rules, now = game.setup.rules, coming_round(game) * _ROUND_MS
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
