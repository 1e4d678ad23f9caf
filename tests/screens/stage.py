"""Finding scenes and running them, with no browser.

A scene is a public async generator in a file of `scenes/`. It acts in a fresh club
(tests/simulated.py) and yields each screen worth seeing: the result of a command or a press, which
may be a form or a private answer, or a message. A screen is taken as it is when it is yielded.

    async def gift(club):
        yield await club.ask(club.bob, "give", member=club.cy, amount="50")

The clock, the ids and the shuffles are the same on every run.
"""

import inspect
from contextlib import asynccontextmanager
from importlib import import_module
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import simcord
from simcord.backend.models import GuildEmoji

from bot.engine.fairness import SECRET_BYTES
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.simulated import open_club
from tests.stacked import Stacked

CARD_IDS = {name: 10**18 + place for place, name in enumerate(EMOJI_NAMES)}


class Screen(NamedTuple):
    source: object  # what the scene yielded, or the message that answered it
    message: object | None  # as SimCord stores it
    form: dict | None


def scenes(names=()):
    """Return scenes by `area.scene`. A name may be an area, a scene or both; none means all."""
    found = {}
    for path in sorted(Path(__file__).with_name("scenes").glob("[!_]*.py")):
        if names and all("." in name and not name.startswith(f"{path.stem}.") for name in names):
            continue
        module = import_module(f"tests.screens.scenes.{path.stem}")
        for name, scene in inspect.getmembers(module, inspect.isasyncgenfunction):
            if scene.__module__ == module.__name__ and not name.startswith("_"):
                found[f"{path.stem}.{name}"] = scene
    called = {full: {full, *full.split(".")} for full in found}
    if unknown := set(names).difference(*called.values()):
        raise LookupError(f"No scene is called {min(unknown)}. There are: {', '.join(scenes())}")
    return {full: found[full] for full in found if not names or called[full] & {*names}}


@asynccontextmanager
async def open_stage(browser=False):
    """Open a club whose cards are pictures and whose secrets are 1, 2, 3 and so on."""
    cards, secrets = Stacked(), count(1)
    cards.chance = cards.chance._replace(new_secret=lambda: next(secrets).to_bytes(SECRET_BYTES))
    with TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/cutcard.db"
        async with open_club(url, workers=False, cards=cards, browser=browser) as club:
            _add_card_art(club)
            club.env.backend.bot_user.name = "Cutcard"
            # SimCord counts ids afresh each millisecond, so those of start-up shift no later one.
            await club.env.advance_time(1)
            yield club


def _add_card_art(club):
    """Declare the emojis without drawing and uploading them, which takes seconds."""
    backend = club.env.backend
    for name, id_ in CARD_IDS.items():
        backend.application_emojis[id_] = GuildEmoji(id=id_, name=name, user_id=backend.bot_user.id)
    club.bot.cards.adopt({name: f"<:{name}:{id_}>" for name, id_ in CARD_IDS.items()})


async def screens(scene, club):
    """Run a scene, and yield a Screen for each thing that it shows."""
    async for shown in scene(club):
        if isinstance(shown, simcord.InteractionResult):
            if shown.modal:
                yield Screen(shown, None, shown.modal)
                continue
            shown = shown.followups[-1] if shown.followups else shown.response
        assert shown, f"{scene.__name__} yielded a press with no answer. Yield the message instead."
        channel = getattr(shown, "channel_id", None) or shown.channel.id
        yield Screen(shown, club.env.backend.get_message(channel, shown.id), None)
