import io

from PIL import Image

from bot.engine.rules import Rules
from bot.ui.images.strategy_chart import strategy_png

SPLIT, SURRENDER = (0x7F, 0xD6, 0xB0), (0xB3, 0x30, 0x3F)


def picture(rules):
    return Image.open(io.BytesIO(strategy_png(rules)))


def colours(image):
    return {colour for _, colour in image.getcolors(1 << 16)}


def test_it_is_an_upright_png_with_the_moves_that_the_rules_allow():
    full, bare = picture(Rules()), picture(Rules(max_hands=1, surrender=False))
    assert full.format == "PNG"
    assert full.width == bare.width < bare.height < full.height
    assert {SPLIT, SURRENDER} <= colours(full)
    assert not {SPLIT, SURRENDER} & colours(bare)


def test_with_indices_the_rows_that_have_them_are_no_longer_joined():
    counters = Image.open(io.BytesIO(strategy_png(Rules(), with_indices=True)))
    assert counters.height // 56 > picture(Rules()).height // 44


def test_it_changes_only_with_the_rules_that_it_shows():
    assert strategy_png(Rules(min_bet=25, seats=3)) == strategy_png(Rules())
    assert strategy_png(Rules(blackjack_pays="6:5")) != strategy_png(Rules())
