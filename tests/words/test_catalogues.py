"""The translations that ship. `scripts/words check` says the same, and CONTRIBUTING.md more."""

import asyncio

import pytest

from bot.host.slash_commands import CONTEXT
from bot.words import Language, plural
from bot.words.catalogue import LOCALES, read
from tests.loopback.limits import check_commands
from tests.process.in_process import venue_in_process
from tests.words import __main__ as tool
from tests.words import po_files
from tests.words.checks import flaws, misnamed_buttons
from tests.words.po_files import TRANSLATED, key_of, load, written
from tests.words.template import commands, template


@pytest.fixture(scope="module")
def registered():
    return asyncio.run(commands())


@pytest.fixture(scope="module")
def messages(registered):
    return {key_of(message): message for message in template(registered) if message.id}


@pytest.mark.parametrize("code", TRANSLATED)
def test_each_catalogue_is_whole_and_sound(code, messages, caplog):
    assert tool.check(code, messages) == []
    read(LOCALES / f"{code}.po")
    assert caplog.messages == []


def test_the_commands_keep_to_discords_limits_with_every_translation(registered):
    assert registered[0]["description_localizations"]["de"] == "Blackjack spielen"
    check_commands(registered)


@pytest.mark.parametrize(
    ("key", "forms", "flaw"),
    [
        (("", "Won {n}", ""), ["Выигрыш {m}"], "placeholders"),
        (("", "Won {n}", ""), ["Выигрыш {n} {"], "placeholders"),
        (("", "a card", "{count} cards"), ["{count} карта", "{count} карт"], "needs 3"),
        (("", "a card", "{count} cards"), ["карта", "{count} карты", "{count} карт"], "placeh"),
        (("", "Use `/blackjack play`", ""), ["`/блэкджек play`"], "backticks"),
        (("", "**Won**", ""), ["**Выигрыш*"], "markdown"),
        (("", "[here]({link})", ""), ["[здесь] ({link})"], "links"),
        (("", "## Count", ""), ["Счёт"], "starts a line"),
        ((CONTEXT, "Play", ""), ["я" * 101], "101 characters"),
        (("", "Try 100, 2.5k, half or all.", ""), ["100, 2,5k, треть или всё."], "'треть'"),
        (("millions", "{number}m", ""), ["{number} лям"], "typed back"),
        (("", "Late surrender", ""), ["Поздний отказ"], "must say 'сдаться'"),
    ],
)
def test_a_flaw_is_noticed(key, forms, flaw):
    (found,) = flaws("ru", key, forms)
    assert flaw in found


def test_a_sentence_must_name_a_button_by_its_label():
    button, sentence = ("move", "Stand", ""), ("", "**Stand** stops.", "")
    assert not list(misnamed_buttons({button: ["Стоп"], sentence: ["**Стоп** — хватит."]}))
    (found,) = misnamed_buttons({button: ["Стоп"], sentence: ["**Хватит** — стоп."]})
    assert "must call the button **Стоп**" in found


def test_zero_takes_the_plural_in_brazil():
    chips = [Language("pt_BR")(plural("chip", "chips", count)) for count in (0, 1, 2)]
    assert chips == ["fichas", "ficha", "fichas"]


def test_a_language_is_listed_answered_and_checked(messages, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(po_files, "LOCALES", tmp_path)
    monkeypatch.setattr(tool, "NUMBERS", tmp_path / "work" / "numbers.json")
    hit, decks, old = ("move", "Hit", ""), ("", "{count} deck", "{count} decks"), ("", "Old", "")
    some = {key: messages[key] for key in (hit, decks)}
    po_files.save("fr", {old: ["Vieux"]})
    assert [problem[:11] for problem in tool.check("fr", some)] == ["fr: 2 missi", "fr: 1 stale"]
    tool.todo("fr", some)
    assert "\n0 Hit  ## move\n" in capsys.readouterr().out
    refused = tool.merge("fr", some, "0 Carte {x}\r\n1 {count} jeu || {count} jeux\n7 Quoi")
    assert [line[:5] for line in refused] == ["0 'Hi", "Not a"]
    assert load("fr") == {decks: ("{count} jeu", "{count} jeux", "{count} jeux")}
    assert tool.merge("fr", some, "0 Carte") == tool.check("fr", some) == []


async def test_a_change_of_translations_alone_is_registered(install, tmp_path, caplog):
    def translate(text):
        (tmp_path / "es.po").write_text(written("es", {(CONTEXT, "Play blackjack", ""): [text]}))
        install("es", read(tmp_path / "es.po"))

    async def after_restart():
        await venue.restart()
        await venue.until(lambda: venue.bot.command_ids)
        (play,) = [command for command in venue.discord.commands if command["name"] == "blackjack"]
        assert not play.get("name_localizations")
        return [play["description_localizations"][locale] for locale in ("es-ES", "es-419")]

    caplog.set_level("INFO", "bot.host.slash_commands")
    translate("Jugar")
    async with venue_in_process(tmp_path, translated=True) as venue:
        await venue.until(lambda: venue.bot.command_ids)
        assert await after_restart() == ["Jugar", "Jugar"]
        assert caplog.messages.count("Slash commands updated") == 1
        translate("x" * 101)
        assert await after_restart() == ["x" * 100] * 2
        assert caplog.messages.count("Slash commands updated") == 2
