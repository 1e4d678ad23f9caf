"""The words of amounts and durations in every language.

All of them are understood from everyone, so none may mean two things. That leaves out `j` (a French
day, a German year) and the Turkish `s` and `b`, which English has taken.
"""

import re
import unicodedata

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

# A final s is optional in all of these.
SECONDS = _words(
    "sek sekunde sekunden", "seg segundo", "seconde", "сек секунд секунды", "sn saniye"
)
MINUTES = _words("minuten", "minuto", "мин минута минуту минуты минут", "dk dakika")
HOURS = _words("std stunde stunden", "hora", "heure", "ч час часа часов", "sa saat")
DAYS = _words("tag tage tagen", "día", "jour journée", "д дн день дня дней сутки суток", "gün")
WEEKS = _words("woche wochen", "sem semana", "semaine", "нед неделя неделю недели недель", "hafta")
MONTHS = _words("monat monate monaten", "mes meses", "mois", "мес месяц месяца месяцев", "ay")
YEARS = _words("jahr jahre jahren", "año", "an année", "г год года лет", "yıl sene")
COUNTS = {
    1: _words("ein eine einen", "un una", "une", "um uma", "один одна одну одни", "bir"),
    2: _words("zwei", "dos", "deux", "dois duas", "два две двое", "iki"),
    3: _words("drei", "tres", "trois", "три трое", "üç"),
    4: _words("vier", "cuatro", "quatre", "quatro", "четыре", "dört"),
    5: _words("fünf", "cinco", "cinq", "пять", "beş"),
    6: _words("sechs", "seis", "шесть", "altı"),
    7: _words("sieben", "siete", "sept", "sete", "семь", "yedi"),
    8: _words("acht", "ocho", "huit", "oito", "восемь", "sekiz"),
    9: _words("neun", "nueve", "neuf", "nove", "девять", "dokuz"),
    10: _words("zehn", "diez", "dix", "dez", "десять", "on"),
    11: _words("elf", "once", "onze", "одиннадцать", "on_bir"),
    12: _words("zwölf", "doce", "douze", "doze", "двенадцать", "on_iki"),
}
HALF_OF = _words(
    "halbe halbes halben eine_halbe ein_halbes einen_halben",
    "media medio",
    "demi une_demi un_demi",
    "meia meio",
    "пол",
    "yarım",
)
# Russian leaves out "one": на неделю is for a week.
ONE_UNIT = _words("минута минуту час день сутки неделя неделю месяц год")
FOR = _words("für", "por durante", "pour pendant", "на")
AND = _words("und", "y", "et", "e", "и", "ve")


def any_of(*words: str) -> str:
    """Return a pattern for any of these, which tries the longest first."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
