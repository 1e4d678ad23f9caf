"""Gathering every translatable text into a gettext template, with Babel."""

import asyncio
import sys
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from cogs.translator import CONTEXT
from tests.simulated import open_club

ROOT = Path(__file__).parents[2]
KEYWORDS = {"msg": (1,), "plural": (1, 2), "msg_in": ((1, "c"), 2)}


def sources():
    """Return the files whose words can reach Discord. The command line stays English."""
    files = sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/**/*.py")])
    return [path for path in files if ROOT / "bot/cli" not in path.parents]


def marked():
    """Return a catalogue of the messages that the source marks."""
    catalogue = Catalog(project="Cutcard", charset="utf-8")
    for path in sources():
        # Babel warns of any f-string in a call, even as a value. A test checks that none is lost.
        with redirect_stderr(StringIO()):
            found = extract_from_file("python", path, KEYWORDS, ["Translators:"], None, True)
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


async def template():
    catalogue = marked()
    with TemporaryDirectory() as folder:
        async with open_club(f"sqlite:///{folder}/cutcard.db", workers=False) as club:
            tree = club.bot.tree
            commands = [command.to_dict(tree) for command in tree.get_commands()]
    for text in descriptions(commands):
        catalogue.add(text, context=CONTEXT).flags.clear()
    return catalogue


if __name__ == "__main__":
    write_po(sys.stdout.buffer, asyncio.run(template()), width=100)
