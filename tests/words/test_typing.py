"""Amounts and lengths of time, typed in each language."""

from itertools import chain

import pytest

from bot.casino.parsing import vocabulary
from bot.casino.parsing.amounts import needs_balance, parse_amount
from bot.casino.parsing.durations import parse_duration
from bot.engine.money import CHIP, chips
from bot.engine.refusal import Refusal
from bot.ui.text import currency
from bot.words import LANGUAGES, figure, language, msg

HOUR, DAY = 3600, 86400
AMOUNTS = {
    1000: "alles|alle|Todo|tapis|TUDO|всё|все|ва-банк|HEPSİ|HEPSI|tümü|tumu|all",
    500: "Hälfte|die halfte|la mitad|moitié|metade|половина|YARISI|yarısı|%50|yüzde 50|50 Prozent",
    2500: "2,5k|2,5 тыс.|2,5 Tsd. Chips|2,5 bin|2.500 fichas|2 500 фишек|2.500 ÇİP|2,5к",
    1_500_000: "1,5 Mio.|1,5 millones|1,5 млн|1,5 milhão|1,5 milyon|1,5 M",
    2 * 10**9: "2 Mrd.|2 mil M|2 Md|2 bi|2 млрд|2 milyar|2b",
}
DURATIONS = {
    HOUR // 2: "eine halbe Stunde|media hora|une demi-heure|meia hora|полчаса|YARIM SAAT|30 dk",
    3 * HOUR // 2: "1,5 Stunden|1ч 30м",
    7 * DAY: "неделя|На неделю",
    36 * HOUR: "1 Tag und 12 Std.|1 día y 12 horas|1 jour et 12 h|1 dia e 12h|1д12ч|1 gün 12 saat",
    14 * DAY: "für zwei Wochen|dos semanas|pendant 2 semaines|duas semanas|на две недели|İki hafta",
    180 * DAY: "6 Monate|seis meses|6 mois|6 месяцев|ALTI AY",
    365 * DAY: "ein Jahr|un año|un an|um ano|1 год|bir yıl|a year",
}


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_printed_amount_can_be_typed_back(code):
    say = language(code)
    for count in (1, 2, 5, 999, 1000, 1001, 12_500, 100_000, 1_234_567, 10**12):
        for exact, step in (count * CHIP, CHIP), (count * CHIP - 50, 1), (count * CHIP + 1, 1):
            amount = chips(exact)
            for printed in (amount, msg("{amount} {unit}", amount=amount, unit=currency("chips"))):
                assert parse_amount(say(printed), balance=0, step=step) == exact
    assert parse_amount(say(figure(0.125, ".1%")), balance=1000 * CHIP) == 125 * CHIP


@pytest.mark.parametrize("count", AMOUNTS)
def test_amounts_in_words(count):
    for typed in AMOUNTS[count].split("|"):
        assert parse_amount(typed, balance=1000 * CHIP) == count * CHIP, typed
        assert needs_balance(typed) == (count <= 1000), typed


@pytest.mark.parametrize("seconds", DURATIONS)
def test_durations_in_words(seconds):
    for typed in DURATIONS[seconds].split("|"):
        assert parse_duration(typed) == seconds, typed


def test_a_word_with_two_meanings_is_not_guessed_at():
    with pytest.raises(Refusal, match="could be 5,000 or 5,000,000"):
        parse_amount("5 mil", balance=0)
    with pytest.raises(Refusal, match="not an amount"):
        parse_amount("%5k", balance=0)
    with pytest.raises(Refusal, match="not a length of time"):
        parse_duration("1j")
    units = {pair for words in vocabulary.TIME_WORDS for pair in words.units.items()}
    assert len(units) == len(dict(units))
    words = [*vocabulary.ALL, *vocabulary.HALF, *chain(*vocabulary.SCALES.values())]
    assert [word for word in words if words.count(word) > 1] == ["mil", "mil"]


@pytest.mark.parametrize("unit", ["Mio", "mil", "bin", "todo", "Полтинники"])
def test_a_servers_name_for_chips_wins_over_a_word_of_another_language(unit):
    assert parse_amount(f"5 {unit}", balance=0, unit=unit) == 5 * CHIP
    assert not needs_balance(f"5 {unit}", unit)
