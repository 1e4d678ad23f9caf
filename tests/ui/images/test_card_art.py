import io
from itertools import combinations

import pytest
from PIL import Image, ImageChops

from bot.cards import Card, Deck
from bot.ui.images.card_art import card_png
from bot.ui.images.card_emojis import EMOJI_NAMES


@pytest.fixture(scope="module")
def pictures():
    return {card: Image.open(io.BytesIO(card_png(card))) for card in EMOJI_NAMES.values()}


def inline(picture):
    """Return a picture as it shows in a line of text, in the light theme."""
    page = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    return page.convert("RGB").resize((22, 22), Image.Resampling.LANCZOS)


def test_every_picture_suits_an_emoji(pictures):
    for card, picture in pictures.items():
        assert (picture.format, picture.mode, picture.size) == ("PNG", "RGBA", (128, 128))
        assert len(card_png(card)) < 256 * 1024


def test_a_card_fills_the_height_and_most_of_the_width(pictures):
    for picture in pictures.values():
        left, top, right, bottom = picture.getchannel("A").getbbox()
        assert (top, bottom) == (0, 128)
        assert 100 < right - left < 128


def test_no_two_cards_blur_together_at_22_pixels(pictures):
    small = {card: inline(picture) for card, picture in pictures.items()}
    for one, other in combinations(small, 2):
        difference = ImageChops.difference(small[one], small[other]).convert("L")
        assert sum(difference.histogram()[64:]) >= 8, f"{one} looks like {other}"


def test_the_edge_shows_on_white(pictures):
    for picture in pictures.values():
        assert inline(picture).convert("L").getpixel((11, 0)) < 200


def test_only_hearts_and_diamonds_are_red(pictures):
    for card in Deck.standard():
        inks = {colour for count, colour in pictures[card].getcolors(128 * 128) if count > 500}
        assert any(red > green + 100 for red, green, _, _ in inks) == card.suit.is_red


def test_drawing_one_card_leaves_no_mark_on_the_next():
    first = card_png(Card.parse("AS"))
    card_png(None)
    card_png(Card.parse("KH"))
    assert card_png(Card.parse("AS")) == first
