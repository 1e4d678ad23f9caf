"""Turning barred players away from a table that has just been loaded."""

import pytest

from bot.engine.decide import turn_away
from tests.engine.game import Game


@pytest.mark.parametrize("barred", [[1, 2], [2, 1]])
def test_freeing_one_seat_does_not_deal_in_another_barred_player(barred):
    game = Game().deal(3)
    game.stand_all()
    game.again(2)
    game.again(3)
    assert not game.table.live  # the deal waits for player 1 alone
    _, table = turn_away(game.table, barred, game.now, game.chance)
    assert table.round.number == 2
    assert [box.player for box in table.round.boxes] == [3]
