from dataclasses import replace

import pytest

from bot.engine.rules import Rules
from bot.engine.shoe import CARDS, Shoe, after_draw
from tests.engine.game import Game, cards


def shoes(game, rounds):
    """Yield each round's shoe, as it started and as it ended."""
    for _ in range(rounds):
        game.bet()
        game.stand_all()
        yield game.round.opening_shoe, game.round.shoe


@pytest.mark.parametrize("decks", range(1, 9))
def test_a_table_starts_with_whole_decks(decks):
    assert Game(decks=decks).deal().round.opening_shoe.counts == (decks,) * 52


def test_cards_are_picked_from_the_sorted_remainder():
    shoe = Shoe.of(cards("2♣ K♠ A♥ K♠"))
    assert tuple(map(shoe.card_at, range(4))) == cards("K♠ K♠ A♥ 2♣")
    assert shoe.without(*cards("K♠ A♥")) == Shoe.of(cards("K♠ 2♣"))
    with pytest.raises(ValueError, match="no A♥ left"):
        shoe.without(*cards("A♥ A♥"))


@pytest.mark.parametrize(("penetration", "dealt"), [(0, 0), (50, 26), (75, 39), (90, 47)])
def test_the_cut_card_ends_the_shoe_after_the_round(penetration, dealt):
    expected = Shoe.fresh(1)
    for opening, closing in shoes(Game(decks=1, penetration=penetration), 60):
        assert opening == expected
        is_spent = 52 - closing.size >= dealt or closing.size > opening.size
        expected = Shoe.fresh(1) if is_spent else closing


def test_another_number_of_decks_brings_a_fresh_shoe_and_another_rule_does_not():
    game = Game()
    [(_, left)] = shoes(game, 1)
    game.rules = replace(game.rules, hit_soft_17=True)
    assert next(shoes(game, 1))[0] == left
    game.rules = Rules(decks=2)
    assert next(shoes(game, 1))[0] == Shoe.fresh(2)


def test_a_shoe_that_runs_out_takes_back_the_discards_but_not_the_cards_on_the_table():
    game = Game(decks=1, penetration=90).deal(7)
    while True:
        game.stand_all()
        if game.round.refilled:
            break
        for player in range(1, 8):
            game.again(player)
    drawn, opening = game.round.drawn, game.round.opening_shoe
    assert len(drawn) > opening.size
    assert Shoe.of(drawn[: opening.size]) == opening
    assert Shoe.of(drawn).counts == tuple(1 - left for left in game.round.shoe.counts)
    for player in range(1, 8):
        game.again(player)
    assert game.round.opening_shoe == Shoe.fresh(1)


def test_with_no_discards_either_a_fresh_deck_is_added():
    assert after_draw(Shoe.of(CARDS[49:50]), CARDS[:50], 1) == Shoe.of(CARDS[50:])
    round_ = Game(decks=1).deal().round
    rest = [card for card in CARDS if card not in round_.drawn]
    assert round_.take(*rest).shoe == Shoe.fresh(1)
    assert round_.take(*rest, CARDS[0]).shoe == Shoe.of(CARDS[1:])
    assert round_.take(*rest, *CARDS).shoe == Shoe.fresh(1)
