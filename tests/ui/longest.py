"""A round about as long as the rules allow."""

from bot.engine.commands import TakeHint
from bot.engine.transcript import round_lines
from tests.engine.game import Game


def longest_round():
    """Return seven seats' events. The first splits to four hands, and draws every ace."""
    suits = {rank: iter("SHDC" * 8) for rank in "A2789TJQK"}
    hand = "A" * 8 + "2" * 5  # on a two: up to soft 20, then hard 12 up to 20
    ranks = "2TTTJJJ" + "9" + "2QQQKKK" + "8" + "22" + hand * 4
    game = Game(" ".join(rank + next(suits[rank]) for rank in ranks), decks=8, max_bet=10**9)
    game.deal(7, main=10**9, pairs=10**9, trio=10**9)
    for move in ["split"] * 3 + (["hit"] * (len(hand) - 1) + ["stand"]) * 4:
        game.do(TakeHint(1, 1, game.table.version))
        game.press(move)
    game.stand_all()
    return round_lines(game.log, 1)
