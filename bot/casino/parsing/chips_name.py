"""A server's own name for chips: a word or two, or one of the server's emojis."""

import re
import unicodedata
from collections.abc import Mapping

from bot.engine import Refusal
from bot.words import msg

LONGEST_NAME = 20
LONGEST_TYPED = 60  # an emoji, as Discord sends it
EMOJI = re.compile(r"<a?:(?P<name>\w{2,32}):(?P<id>[0-9]{15,20})>", re.ASCII)
_SHORT_CODE = re.compile(r":\w{2,32}:", re.ASCII)  # what a form sends instead


def names_emoji(typed: str) -> bool:
    return bool(_SHORT_CODE.search(typed))


def as_typed(unit: str) -> str:
    """Write a name as a manager would type it into a form."""
    return f":{emoji['name']}:" if (emoji := EMOJI.fullmatch(unit)) else unit


def read_chips_name(typed: str, emojis: Mapping[str, str]) -> str:
    """`emojis` are the server's, by name. They matter only if `names_emoji(typed)`."""
    name = " ".join(typed.split())
    if EMOJI.fullmatch(name) or _SHORT_CODE.fullmatch(name):
        if (emoji := emojis.get(name.strip(":"), name)) in emojis.values():
            return emoji
        raise Refusal(
            msg(
                "That emoji is not from this server, so I can't show it. Use an emoji from this "
                "server, a standard emoji or a word. Nothing was saved."
            )
        )
    shows = any(unicodedata.category(letter)[0] in "LPS" for letter in name)
    # A digit in the name would make a bet such as "5 7s" ambiguous.
    if not shows or len(name) > LONGEST_NAME or any(c.isnumeric() or c < " " for c in name):
        raise Refusal(
            msg(
                "The currency's name needs 1 to {most} visible characters, and no digits. You can "
                "also use one of this server's emojis on its own.",
                most=LONGEST_NAME,
            )
        )
    return name
