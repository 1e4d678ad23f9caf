"""Who reads which language."""

from simcord import interactions

from tests.cogs.panel import setup
from tests.simulated import buttons, private, text


def speaking(monkeypatch, **locales):
    plain = interactions.base_payload

    def payload(*args, **options):
        record, data = plain(*args, **options)
        return record, data | locales

    monkeypatch.setattr(interactions, "base_payload", payload)


async def test_a_server_reads_its_setting_and_a_member_their_own_language(club, monkeypatch):
    assert "Language: Deutsch" in private(await club.manage("settings", language="de"))
    await club.restart()
    gift = await club.ask(club.cy, "give", member=club.ann, amount="die Hälfte")
    assert "500 Chips geschenkt" in text(gift.response)
    table = await club.play(club.bob, "1.000", cards="10♠ 9♥ 8♣ 7♦")
    assert "Einsatz 1.000" in text(table)
    assert "You have 500 chips" in private(await club.ask(club.cy, "balance"))
    assert "Language: Deutsch" in private(await club.manage("ledger"))

    panel = await setup(club)
    await panel.choose("Choose a language", "automatic")
    speaking(monkeypatch, locale="de")
    await club.press(club.bob, table, "Halten")
    assert "Review" in buttons(club.now(table))
    assert "Du hast 1.500 Chips" in private(await club.ask(club.ann, "balance"))

    speaking(monkeypatch, locale="ja", guild_locale="de")
    gift = await club.ask(club.cy, "give", member=club.ann, amount="1")
    assert " 1 Chip geschenkt" in text(gift.response)
    assert "You have 499 chips" in private(await club.ask(club.cy, "balance"))
    await club.manage("settings", language="en")
    gift = await club.ask(club.cy, "give", member=club.ann, amount="2")
    assert " 2 chips, and has" in text(gift.response)


async def test_the_default_name_for_chips_is_offered_translated_and_stays_so(club, monkeypatch):
    speaking(monkeypatch, locale="fr")
    panel = await setup(club)
    assert "'jetons'" in str((await panel.press("Monnaie")).modal)
    await panel.fill("Monnaie", daily_chips="50")
    speaking(monkeypatch, locale="es-ES")
    assert "50 fichas" in private(await club.ask(club.bob, "daily"))
