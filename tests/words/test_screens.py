"""Every scene of tests/screens shows no bare English, and shows each reader the right language.

The same run tells whether each real translation of it fits Discord's limits and a phone.
The server has renamed its chips to an emoji, so no screen may still say "chips".
"""

from functools import partial

import pytest

from bot.store import servers
from bot.store.places import PERSONAL
from bot.ui.routing.context import Context
from bot.ui.text import currency
from bot.words import Language, msg
from bot.words.catalogue import read
from tests.screens.stage import open_stage, scenes, screens
from tests.words.fitting import misfits
from tests.words.made_up import MEMBERS, SERVER, Reader, in_english, made_up
from tests.words.po_files import TRANSLATED, written
from tests.words.retelling import Retelling
from tests.words.template import marked

SCENES = scenes()
CHIPS = r"(?i)\bchips?\b"
COIN = f"<:coin:{10**18 - 1}>"


async def _rename_chips(guild, tx):
    for place in (guild, PERSONAL):  # personal wallets too, or their screens would rightly say it
        await servers.save_settings(tx, place, servers.Settings(unit=COIN))


def _where_no_emoji_shows(screen):
    if screen.form:
        return str(screen.form)
    return str(
        [screen.message.components, [embed.get("footer") for embed in screen.message.embeds]]
    )


@pytest.fixture(scope="module")
def catalogues(tmp_path_factory):
    template, folder = marked(), tmp_path_factory.mktemp("locales")
    for locale in (MEMBERS, SERVER):
        (folder / locale).write_text(made_up(template, locale), encoding="utf-8")
    return {path.name: read(path) for path in folder.iterdir()}


@pytest.fixture
def problems(catalogues, install, monkeypatch):
    """Return a function that runs a scene in the made-up languages, and lists what was wrong."""
    for locale, catalogue in catalogues.items():
        install(locale, catalogue)
    retelling, unfit = Retelling(monkeypatch, in_english), set()

    def measure(body):
        for code in TRANSLATED:
            found = misfits(body, retelling.retold(body, Language(code)))
            unfit.update(f"In {code}, {misfit}" for misfit in found)

    reader = Reader(monkeypatch, measure)

    async def run(scene):
        async with open_stage() as club:
            await club.database.write(partial(_rename_chips, club.guild.id))
            async for screen in screens(scene, club):
                assert COIN not in _where_no_emoji_shows(screen)
            backend = club.env.backend
            members = [m for guild in backend.guilds.values() for m in guild.members.values()]
            names = [user.name for user in backend.users.values()] + [m.nick or "" for m in members]
            names += [r.name for guild in backend.guilds.values() for r in guild.roles.values()]
        bare = [f"Bare English: {text}" for text in reader.bare(names)]
        chips = [f"Not the server's currency: {line!r}" for line in reader.saying(CHIPS)]
        return bare + chips + reader.misplaced + sorted(unfit)

    return run


@pytest.mark.parametrize("name", SCENES)
async def test_a_scene_is_wholly_translated(name, problems):
    if found := await problems(SCENES[name]):
        pytest.fail("\n".join(found), pytrace=False)


async def test_a_bare_value_the_word_chips_and_the_wrong_language_are_noticed(
    problems, monkeypatch
):
    async def careless(ctx, *_, **__):
        text = ctx.say_publicly(msg("{name} splits.", name="Bob the bold"))
        await private(ctx, text)
        await private(ctx, ctx.say(currency("chips")))

    async def scene(club):
        yield await club.ask(club.bob, "balance")

    private = Context.private
    monkeypatch.setattr(Context, "private", careless)
    assert await problems(scene) == [
        "Bare English: 'the bold' in 'Bob the bold splits.'",
        "Not the server's currency: 'chips'",
        "'Bob the bold splits.' is private, but in the server's language",
    ]


async def test_a_translation_that_does_not_fit_is_noticed(problems, install, tmp_path):
    async def scene(club):
        table = await club.play(club.bob, cards="10♠ 9♥ 8♣ 7♦")
        await club.press(club.bob, table, "Stand")
        yield await club.press(club.bob, table, "Bet")

    entries = {
        ("move", "Hit", ""): ("Noch eine Karte bitte",),
        ("a field of the bet form", "Bet", ""): ("x" * 46,),
    }
    (path := tmp_path / "de.po").write_text(written("de", entries), encoding="utf-8")
    install("de", read(path))
    too_long, too_wide = [found for found in await problems(scene) if found.startswith("In de")]
    assert "has 46 characters, and Discord takes 45" in too_long
    assert "['Noch eine Karte bitte', 'Stand', 'Double', 'Split'] take more lines" in too_wide
