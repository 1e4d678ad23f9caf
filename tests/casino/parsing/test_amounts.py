import doctest
import random

import pytest

from bot.casino.parsing import amounts
from bot.casino.parsing.amounts import MAX_LENGTH, needs_balance, parse_amount
from bot.engine.money import CHIP, chips
from bot.engine.refusal import Refusal

BALANCE = 1_001 * CHIP + 50

# fmt: off
SPELLINGS = {
    0: ["0", "0.00", "0k"],
    10: ["10", " 10\n", "010", "+10", "10.0", "10.00", "10,00", "10.", "10!", "0.01k"],
    100: ["$100", "100 €", "₹ 100", "₨100", "＄１００", "100 chips", "100Chip", "\u200f100"],
    500: [".5k", "0,5k", "0.500k"],
    1_000: [
        "1,000", "1.000", "1 000", "1\u00a0000", "1\u202f000", "1\u2009000", "1'000", "1’000",
        "1_000", "1.000,00", "1,000.00", "1 000,0", "1K", "1 k", "1к", "1 thousand", "$1k",
        "１，０００", "１ｋ", "١٬٠٠٠", "١،٠٠٠", "۱۰۰۰", "१,०००", "1k chips",
    ],
    1_500: ["1.5k", "1,5k", "1.50k", "1.500", "١٫٥k", "١٫٥٠٠k"],
    2_000: ["2e3", "2E+03", "0.2e4"],
    2_010: ["2.01k", "2,01K"],
    100_000: ["1,00,000", "१,००,०००", "100.000", "0.1m"],
    1_000_000: ["1.000.000", "1,000,000", "10,00,000", "1m", "1 Million", "1 000k"],
    1_234_567: ["1234.567k", "1,234.567k", "1.234567m"],
    1_500_000_000: ["1.5b", "1,5 B", "1.5bn", "1.5 billion", "1.5e9"],
    9_007_199_254_740_993: ["9007199254740993", "9007199254740.993k"],
}
REFUSED = {
    "negative": ["-1", "−5", "– 5", "-$5", "$-5", "-1k", "-50%", "-all", "－５"],
    "whole number": ["55.5", "55,5", "0.500", "1.0005k", "1,000.50", "1234.567", "١٫٥٠٠", ".5"],
    "unclear": [
        "1.500k", "1,500k", "1.000m", "10 20", "1,2,3",
        "1.000.00", "1,000 000.000,0", "12'34", "0 100",
    ],
    "not an amount": [
        "", " ", "lots", "k", "%", "$", "chips", "1e", "e3", "1e-3", "1e100", "1e3k",
        "0x10", "inf", "nan", "10²", "²", "½", "1½",
        "1/2", "①", "Ⅿ", "5Ⅿ", "1kk", "1k5", "5k%", "10-20", "5+5", "50¢", "1..0", "100 coins",
        "half 10", "1, 000", "1,0000", "1000.000", "1,000.000",
    ],
}
# fmt: on


def cases(table):
    return [(text, key) for key, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "count"), cases(SPELLINGS))
def test_spellings_of_a_number(text, count):
    assert parse_amount(text, balance=BALANCE, ceiling=CHIP) == count * CHIP
    assert not needs_balance(text)


@pytest.mark.parametrize(("text", "cause"), cases(REFUSED))
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_amount(text, balance=BALANCE)


@pytest.mark.parametrize("text", ["all", "ALL", "max", "all in", "All-In!", "allin", "all chips"])
def test_all_is_the_balance_up_to_the_ceiling(text):
    assert needs_balance(text)
    assert parse_amount(text, balance=BALANCE) == 1_001 * CHIP
    assert parse_amount(text, balance=BALANCE, ceiling=200 * CHIP) == 200 * CHIP
    assert parse_amount(text, balance=BALANCE, ceiling=5_000 * CHIP) == 1_001 * CHIP


@pytest.mark.parametrize(
    ("text", "count"),
    cases(
        {
            500: ["half", "Half", "50%", "50 %", "５０％", "٥٠٪", "50 percent"],
            125: ["12.5%", "12,5%"],
            333: ["33.333%"],
            1_001: ["100%"],
            2_003: ["200%"],
            10_015: ["1,000%"],
            0: ["0%", "0.01%"],
        }
    ),
)
def test_shares_round_down_and_ignore_the_ceiling(text, count):
    assert needs_balance(text)
    assert parse_amount(text, balance=BALANCE, ceiling=CHIP) == count * CHIP


def test_percentages_are_exact():
    assert parse_amount("29%", balance=100 * CHIP) == 29 * CHIP  # 0.29 * 100 < 29 in floats


def test_half_of_one_chip_is_nothing():
    assert parse_amount("half", balance=CHIP) == 0


@pytest.mark.parametrize(
    ("unit", "text", "count"),
    [
        ("Gold Coins", "5 gold  coins", 5),
        ("coins", "1 coin", 1),
        ("coins", "5 chips", 5),
        ("🪙", "🪙 5", 5),
        ("marks", "5marks", 5),
        ("(c++)", "5k (c++)", 5_000),
        ("B", "5b", 5),
        ("n", "5 million", 5_000_000),
    ],
)
def test_the_servers_word_for_chips(unit, text, count):
    assert parse_amount(text, balance=0, unit=unit) == count * CHIP


def test_an_ambiguous_amount_is_shown_both_ways():
    with pytest.raises(Refusal, match="1,500 or 1,500,000"):
        parse_amount("1.500k", balance=0)


def test_length_limit():
    assert parse_amount("9" * MAX_LENGTH, balance=0) == (10**MAX_LENGTH - 1) * CHIP
    with pytest.raises(Refusal, match="at most 40 characters"):
        parse_amount("9" * (MAX_LENGTH + 1), balance=0)


def test_refusals_do_not_repeat_the_text():
    with pytest.raises(Refusal) as refusal:
        parse_amount("@everyone", balance=0)
    assert "everyone" not in str(refusal.value)


def test_what_the_bot_prints_reads_back_with_any_separator():
    rng = random.Random(1)
    for _ in range(500):
        amount = rng.randrange(10 ** rng.randint(1, 12)) * CHIP
        text = chips(amount).replace(",", rng.choice(",.' \u00a0"))
        assert parse_amount(text, balance=0) == amount


def test_any_text_is_refused_or_gives_whole_chips():
    rng = random.Random(2)
    pieces = [*"00159.,' -+$%km²٫٣", "000", "all", "half", "chips", "percent"]
    accepted = 0
    for _ in range(5_000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        try:
            amount = parse_amount(text, balance=BALANCE)
        except Refusal:
            continue
        accepted += 1
        assert type(amount) is int
        assert amount >= 0
        assert amount % CHIP == 0
        assert needs_balance(text) or amount == parse_amount(text, balance=0)
    assert accepted > 500


def test_documented_example():
    assert doctest.testmod(amounts) == (0, 1)
