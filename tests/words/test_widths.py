"""The table's widest lines and buttons, which no scene shows, stay on one line in each language.

If one wraps, the buttons move under the player's finger.
"""

import pytest

from bot.engine.money import CHIP, chips
from bot.words import LANGUAGES, language, msg, msg_in
from tests.words.fitting import font, lines_taken

# The space beside two or three large cards at 390 px, for a text that is measured at 24 px. Each is
# just over the widest text that SimCord is known to draw there on one line.
MOST_WIDTH = {2: 190, 3: 152}


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_hands_total_fits_beside_its_large_cards(code):
    say, soft = language(code), msg_in("a hand's total", "soft {total}", total=20)
    for cards, words in (
        (2, msg("You: blackjack!")),
        (3, msg("You {total}", total=soft)),
        (3, msg("Dealer {total}", total=20)),
    ):
        assert font(24, "Bold").getlength(say(words)) <= MOST_WIDTH[cards], say(words)


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_largest_usual_stake_keeps_its_buttons_in_one_row(code):
    say = language(code)
    for first in (
        msg_in("button", "Again {stake}", stake=chips(10_000 * CHIP)),
        msg_in("button", "Deal {stake}", stake=chips(500 * CHIP)),
    ):
        assert lines_taken([say(first), "½", "×2", say(msg_in("button", "Bet"))]) == 1, say(first)
