"""The words of amounts and durations in every language.

All of them are understood from everyone, so none may mean two things. That leaves out `j` (a French
day, a German year) and the Turkish `s` and `b`, which English has taken.
"""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from bot.casino.parsing.numerals import simplify


def fold(text: str) -> str:
    """Simplify text and drop its accents. The Turkish I, İ, ı and i all become i."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", simplify(text)))
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def _words(*languages: str) -> tuple[str, ...]:
    """Take each language's words, separated by spaces. `_` is a space inside a phrase."""
    return tuple(fold(word.replace("_", " ")) for words in languages for word in words.split())


# In each list: English, German, Spanish, French, Portuguese, Russian, Turkish.
ALL = _words(
    "all all_in all-in allin max",
    "alles alle maximum",
    "todo todas máximo",
    "tout tapis",
    "tudo",
    "всё ва-банк ва_банк вабанк олл-ин макс максимум",
    "hepsi hepsini tümü tümünü tamamı maks",
)
HALF = _words(
    "half",
    "hälfte haelfte die_hälfte halb",
    "mitad la_mitad",
    "moitié la_moitié",
    "metade a_metade",
    "половина половину пол",
    "yarısı yarısını yarım yarı",
)
PERCENT = _words(
    "% percent prozent por_ciento pour_cent por_cento процент процента процентов yüzde"
)
CHIPS = _words("$ chips chip jetons jeton fichas ficha фишек фишки фишка фишку çip fiş")
# `mil` is a thousand in Spanish and Portuguese, but a million in English, so it is refused.
SCALES = {
    1_000: _words(
        "k thousand", "tsd tausend", "mil", "mille", "к тыс тысяча тысячи тысячу тысяч", "bin"
    ),
    1_000_000: _words(
        "m mil million",
        "mio millionen",
        "millón millones",
        "millions",
        "mi milhão milhões",
        "м млн миллион миллиона миллионов",
        "mn milyon",
    ),
    1_000_000_000: _words(
        "b bn billion",
        "mrd milliarde milliarden",
        "mil_m mil_millones",
        "md milliard milliards",
        "bi bilhão bilhões",
        "млрд миллиард миллиарда миллиардов",
        "mr milyar",
    ),
}


class TimeWords(NamedTuple):
    """One language's words for lengths of time."""

    units: dict[str, int]  # in seconds
    counts: dict[str, Fraction]
    before: tuple[str, ...]  # "for"
    between: str  # "and"
    one_unit: tuple[str, ...]  # units that can stand alone, and then mean one


_DAY = 24 * 60 * 60
_SECONDS = 1, 60, 60 * 60, _DAY, 7 * _DAY, 30 * _DAY, 365 * _DAY
_SYMBOLS = "s", "m min", "h", "d", "w", "mo", "y"  # these go with every language


def _time_words(
    units: str, counts: str, before: str, between: str, one_unit: str = ""
) -> TimeWords:
    """`|` parts the units from seconds to years, and the counts: a half, then one to twelve."""
    numbers = Fraction(1, 2), *map(Fraction, range(1, 13))
    by_unit = zip(_SECONDS, _SYMBOLS, units.split("|"), strict=True)
    by_count = zip(numbers, counts.split("|"), strict=True)
    return TimeWords(
        {word: seconds for seconds, symbols, own in by_unit for word in _words(symbols, own)},
        {word: number for number, own in by_count for word in _words(own)},
        _words(before),
        between,
        _words(one_unit),
    )


_ENGLISH = _time_words(
    "sec secs second seconds | mins minute minutes | hr hrs hour hours | day days"
    " | wk wks week weeks | mos mth mths month months | yr yrs year years",
    "half_a half_an | a an one | two | three | four | five | six | seven | eight | nine | ten"
    " | eleven | twelve",
    "for",
    "and",
)
TIME_WORDS = (
    _ENGLISH._replace(
        units=_ENGLISH.units | dict.fromkeys(_words("fortnight fortnights"), 14 * _DAY)
    ),
    _time_words(
        "sek sekunde sekunden | minute minuten | std stunde stunden | tag tage tagen"
        " | woche wochen | monat monate monaten | jahr jahre jahren",
        "halbe halbes halben eine_halbe ein_halbes einen_halben | ein eine einen | zwei | drei"
        " | vier | fünf | sechs | sieben | acht | neun | zehn | elf | zwölf",
        "für",
        "und",
    ),
    _time_words(
        "seg segundo segundos | mins minuto minutos | hs hrs hora horas | día días"
        " | sem semana semanas | mes meses | año años",
        "media medio | un una | dos | tres | cuatro | cinco | seis | siete | ocho | nueve | diez"
        " | once | doce",
        "por durante",
        "y",
    ),
    _time_words(
        "sec seconde secondes | mins minute minutes | heure heures | jour jours journée journées"
        " | sem semaine semaines | mois | an ans année années",
        "demi une_demi un_demi | un une | deux | trois | quatre | cinq | six | sept | huit | neuf"
        " | dix | onze | douze",
        "pour pendant",
        "et",
    ),
    _time_words(
        "seg segundo segundos | mins minuto minutos | hs hrs hora horas | dia dias"
        " | sem semana semanas | mês meses | ano anos",
        "meia meio | um uma | dois duas | três | quatro | cinco | seis | sete | oito | nove | dez"
        " | onze | doze",
        "por durante",
        "e",
    ),
    _time_words(
        "сек секунд секунды | м мин минута минуту минуты минут | ч час часа часов"
        " | д дн день дня дней сутки суток | нед неделя неделю недели недель"
        " | мес месяц месяца месяцев | г год года лет",
        "пол | один одна одну одни | два две двое | три трое | четыре | пять | шесть | семь"
        " | восемь | девять | десять | одиннадцать | двенадцать",
        "на",
        "и",
        one_unit="минута минуту час день сутки неделя неделю месяц год",
    ),
    _time_words(
        "sn saniye | dk dakika | sa saat | gün | hafta | ay | yıl sene",
        "yarım | bir | iki | üç | dört | beş | altı | yedi | sekiz | dokuz | on | on_bir | on_iki",
        "",
        "ve",
    ),
)


def any_of(*words: str) -> str:
    """Return a pattern for any of these, which tries the longest first."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
