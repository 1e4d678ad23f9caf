"""Messages and the list of commands in real languages, from small catalogues made here."""

from babel.messages import Catalog

from bot.engine.chips import chips
from bot.words import language, listed, msg, msg_in, plural
from cogs.translator import CONTEXT
from tests.simulated import open_club


def catalogue(code, *entries):
    made = Catalog(locale=code, fuzzy=False)
    for context, english, translation in entries:
        made.add(english, translation, context=context)
    return made


def test_a_language_has_its_own_plurals_separators_and_word_order(install):
    install(
        "pl",
        catalogue(
            "pl",
            (
                None,
                ("{count} card", "{count} cards"),
                ("{count} karta", "{count} karty", "{count} kart"),
            ),
            (None, "{name} won {amount}.", "{amount} dla: {name}."),
            (None, "{first} and {last}", "{first} i {last}"),
            ("move", "Hit", "Dobierz"),
            ("between thousands", ",", " "),
            ("before decimals", ".", ","),
        ),
    )
    say = language("pl")
    cards = [say(plural("{count} card", "{count} cards", count)) for count in (1, 3, 1005)]
    assert cards == ["1 karta", "3 karty", "1 005 kart"]
    won = msg("{name} won {amount}.", name=listed(["{amount}", "Hit 1,5"]), amount=chips(125050))
    assert say(won) == "1 250,5 dla: {amount} i Hit 1,5."
    assert [say(msg_in("move", "Hit")), say(msg("Hit"))] == ["Dobierz", "Hit"]
    assert language("de")(won) == "{amount} and Hit 1,5 won 1,250.5."


async def test_descriptions_go_up_translated_and_again_only_when_they_change(install, tmp_path):
    def translate(text):
        entries = (CONTEXT, "Play blackjack", text), (CONTEXT, "blackjack", "vinte-e-um")
        install("pt", catalogue("pt", *entries))

    def synced():
        sent = [request.json for request in club.env.http_requests if request.method == "PUT"]
        assert not any(command["name_localizations"] for body in sent for command in body)
        return [body[0]["description_localizations"] for body in sent]

    translate("Jogar")
    async with open_club(f"sqlite:///{tmp_path / 'cutcard.db'}", workers=False) as club:
        await club.restart()
        assert synced() == [{"pt-BR": "Jogar"}]
        translate("x" * 101)
        await club.restart()
        assert synced() == [{"pt-BR": "Jogar"}, {"pt-BR": "x" * 100}]
