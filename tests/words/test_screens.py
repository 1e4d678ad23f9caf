"""Every scene of tests/screens shows no bare English, and shows each reader the right language."""

import pytest

from bot.words import msg
from bot.words.catalogue import read
from cogs.context import Context
from tests.screens.stage import open_stage, scenes, screens
from tests.words.made_up import MEMBERS, SERVER, Reader, made_up
from tests.words.template import marked

SCENES = scenes()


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
    reader = Reader(monkeypatch)

    async def run(scene):
        async with open_stage() as club:
            async for _ in screens(scene, club):
                pass
            backend = club.env.backend
            members = [m for guild in backend.guilds.values() for m in guild.members.values()]
            names = [user.name for user in backend.users.values()] + [m.nick or "" for m in members]
        return [f"Bare English: {text}" for text in reader.bare(names)] + reader.misplaced

    return run


@pytest.mark.parametrize("name", SCENES)
async def test_a_scene_is_wholly_translated(name, problems):
    if found := await problems(SCENES[name]):
        pytest.fail("\n".join(found), pytrace=False)


async def test_a_bare_value_and_the_wrong_language_are_both_noticed(problems, monkeypatch):
    async def careless(ctx, *_, **__):
        text = ctx.say_publicly(msg("{name} leaves.", name="Bob the bold"))
        await private(ctx, text)

    async def scene(club):
        yield await club.ask(club.bob, "balance")

    private = Context.private
    monkeypatch.setattr(Context, "private", careless)
    assert await problems(scene) == [
        "Bare English: 'the bold' in 'Bob the bold leaves.'",
        "'Bob the bold leaves.' is private, but in the server's language",
    ]
