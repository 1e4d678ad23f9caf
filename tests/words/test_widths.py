"""The table's widest lines and buttons, which no scene shows, stay on one line in each language.

If one wraps, the buttons move under the player's finger.
"""

from itertools import cycle, product

import pytest

from bot.engine.money import CHIP, chips
from bot.ui.table.seats import DOT, fits_a_line
from bot.words import LANGUAGES, joined, language, msg, msg_in, plural
from tests.words.fitting import font, lines_taken

# The space beside two or three large cards at 390 px, for a text that is measured at 24 px. Each is
# just over the widest text that SimCord is known to draw there on one line.
MOST_WIDTH = {2: 190, 3: 152}
LINE, EMOJI = 270, 17.5  # an embed's width at 390 px, and an emoji's in its text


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


def width(result):
    """Measure a result line, which starts with an emoji and has bold parts."""
    parts = zip(result[1:].split("**"), cycle(["Regular", "Bold"]))
    return EMOJI + sum(font(14, weight).getlength(part) for part, weight in parts)


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_result_and_any_remark_that_is_shown_fit_one_line(code):
    say = language(code)
    remarks = [
        *map(msg, ["first win!", "best win!", "dealer bust", "doubled"]),
        plural("{count} in a row", "{count} in a row", 4),
        plural("{count} round", "{count} rounds", 100),
    ]
    results = ["**Won {amount}**", "**Push**, bet returned", "**Broke even**", "**Lost {amount}**"]
    results += ["**Bust, lost {amount}**", "**Gave up {amount}**"]
    shown = set()
    for result, stake, balance in product(results, [5, 100, 1000], [90_000, 110_000, 1_243_750]):
        outcome = joined(["🏆", msg(result, amount=chips(stake * CHIP))])
        parts = [outcome, msg("balance {balance}", balance=chips(balance))]
        assert width(line := say(joined(parts, DOT))) <= LINE, line
        for remark in remarks if result == results[0] else ():
            if fits_a_line(line := say(joined([*parts, remark], DOT))):
                assert width(line) <= LINE, line
                shown.add(say(remark))
    assert len(shown) == len(remarks)


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_footer_fits_one_line_before_a_shuffle_too(code):
    decks = plural("{count} deck", "{count} decks", 6)
    terms = [msg("Round {round}", round=123), decks, msg("pays {odds}", odds="3:2")]
    for left in plural("{count} card left", "{count} cards left", 308), msg("shuffle next"):
        footer = language(code)(joined([*terms, left], DOT))
        assert font(12, "Regular").getlength(footer) <= LINE, footer
