"""Gathering every translatable text into a gettext template, with Babel."""

import re
from contextlib import redirect_stderr
from functools import cache
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from bot.host.slash_commands import CONTEXT, Translator
from bot.words import LANGUAGES
from tests.simulated import open_club

ROOT = Path(__file__).parents[2]
KEYWORDS = {"msg": (1,), "plural": (1, 2), "msg_in": ((1, "c"), 2)}


def sources():
    """Return the files whose words can reach Discord. The command line stays English."""
    files = sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/**/*.py")])
    return [path for path in files if ROOT / "bot/cli" not in path.parents]


@cache
def _found():
    # Babel warns of any f-string in a call, even as a value. A test checks that none is lost.
    with redirect_stderr(StringIO()):
        return {
            path: extract_from_file("python", path, KEYWORDS, ["Translators:"], None, True)
            for path in sources()
            if re.search(rf"\b({'|'.join(KEYWORDS)})\(", path.read_text(encoding="utf-8"))
        }


def marked():
    """Return a catalogue of the messages that the source marks."""
    catalogue = Catalog(project="Cutcard", charset="utf-8")
    for path, found in _found().items():
        for line, text, comments, context in found:
            place = path.relative_to(ROOT).as_posix(), line
            catalogue.add(text, None, [place], ["python-brace-format"], comments, context=context)
    for message in catalogue:
        message.flags.discard("python-format")  # Babel takes "25%, half" for one
    return catalogue


def descriptions(parts):
    """Yield what Discord shows of commands or options, other than their names."""
    for part in parts:
        yield part["description"]
        yield from (choice["name"] for choice in part.get("choices", ()))
        yield from descriptions(part.get("options", ()))


async def commands():
    """Return the slash commands as they are sent to Discord, with their translations."""
    with TemporaryDirectory() as folder:
        async with open_club(f"sqlite:///{folder}/cutcard.db", workers=False) as club:
            tree = club.bot.tree
            return [await c.get_translated_payload(tree, Translator()) for c in tree.get_commands()]


def template(commands):
    catalogue, names = marked(), {known.name for known in LANGUAGES.values()}
    for text in descriptions(commands):
        if re.search("[a-z]", text) and text not in names:
            catalogue.add(text, context=CONTEXT).flags.clear()
    return catalogue
