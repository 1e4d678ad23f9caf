"""Messages in real languages, from small catalogues made here."""

import pytest
from babel import Locale, numbers

from bot.engine.money import chips
from bot.ui.text import currency
from bot.words import LANGUAGES, figure, language, listed, msg, msg_in, plural
from bot.words.catalogue import read
from tests.words.po_files import written


@pytest.fixture
def translate(install, tmp_path):
    def translate(code, entries, spoil=lambda text: text.encode()):
        path = tmp_path / f"{code}.po"
        path.write_bytes(spoil(written(code, entries)))
        install(code, read(path))

    return translate


def test_a_language_has_its_own_plurals_numbers_and_word_order(translate):
    entries = {
        ("", "{count} card", "{count} cards"): ("{count} карта", "{count} карты", "{count} карт"),
        ("", "chip", "chips"): ("фишка", "фишки", "фишек"),
        ("", "{name} won {amount} {unit}.", ""): ("**{amount}** {unit} для {name}.",),
        ("", "{first} and {last}", ""): ("{first} и {last}",),
        ("move", "Hit", ""): ("Ещё",),
    }
    translate("ru", entries, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"))
    say = language("ru")
    cards = [say(plural("{count} card", "{count} cards", count)) for count in (21, 3, 1005)]
    assert cards == ["21 карта", "3 карты", "1\xa0005 карт"]
    assert [say(msg_in("move", "Hit")), say(msg("Hit"))] == ["Ещё", "Hit"]

    def won(amount, unit="chips", name="Ann"):
        values = {"name": name, "amount": chips(amount), "unit": currency(unit)}
        return msg("{name} won {amount} {unit}.", **values)

    odd = won(125050, name=listed(["{amount}", "Hit 1,5"]))
    assert say(odd) == "**1\xa0250,5** фишки для {amount} и Hit 1,5."
    assert language("ja")(odd) == "{amount} and Hit 1,5 won 1,250.5 chips."
    units = [say(won(amount)).split()[-3] for amount in (0, 100_100, 2200, 1100)]
    assert units == ["фишек", "фишка", "фишки", "фишек"]
    assert say(won(100, "gems")) == "**1** gems для Ann."


@pytest.mark.parametrize("code", LANGUAGES)
def test_numbers_are_written_as_cldr_says(code):
    say, locale = language(code), Locale.parse(code)
    assert say(chips(-123456750)) == numbers.format_decimal(-1234567.5, locale=locale)
    for share in (0.125, -0.125):
        theirs = numbers.format_percent(share, locale=locale, decimal_quantization=False)
        assert say(figure(share, ".1%")) == theirs


def test_a_region_falls_back_on_its_language(translate):
    locales = "es-ES", "es-419", "es-MX", "pt-BR", "pt", "DE_at", "en-GB", "ja", None, "../de"
    codes = ["es", "es_419", "es", "pt_BR", "pt_BR", "de", "en", "en", "en", "en"]
    assert [language(locale).code for locale in locales] == codes
    translate("es", {("", "Car", ""): ("Coche",), ("", "Bet {n}", ""): ("Apuesta {n}",)})
    translate("es_419", {("", "Car", ""): ("Carro",)})
    texts = msg("Car"), msg("Bet {n}", n=chips(1250050))
    assert [*map(language("es-419"), texts)] == ["Carro", "Apuesta 12,500.5"]
    assert [*map(language("es-ES"), texts)] == ["Coche", "Apuesta 12.500,5"]


@pytest.mark.parametrize(
    "broken",
    ["{m}", "{n", "{n} }", "{n.real}", "{n:d}", "{n} {0}", "Nichts", " "],
)
def test_a_broken_entry_is_shown_in_english_and_spoils_no_other(translate, broken):
    entries = {("", "Bet {n}", ""): ("BROKEN",), ("", "Won", ""): ("Gewonnen",)}
    translate("de", entries, lambda text: text.replace("BROKEN", broken).encode())
    assert [*map(language("de"), [msg("Bet {n}", n=1), msg("Won")])] == ["Bet 1", "Gewonnen"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("UTF-8", "nope").encode(),
        lambda text: text.replace("n != 1", "n !! 1").encode(),
        lambda text: text.replace('msgid "a', '#, fuzzy\nmsgid "a').encode(),
        lambda text: text[: text.index("msgstr[1]")].encode(),
    ],
)
def test_a_damaged_file_or_an_unsure_entry_gives_english(translate, spoil):
    translate("de", {("", "a card", "cards"): ("eine Karte", "Karten")}, spoil)
    assert language("de")(plural("a card", "cards", 2)) == "cards"
