"""A server's own name for chips."""

import unicodedata

from bot.engine.refusal import Refusal
from bot.words import msg

LONGEST_NAME = 20


def read_chips_name(typed: str) -> str:
    name = " ".join(typed.split())
    shows = any(unicodedata.category(letter)[0] in "LPS" for letter in name)
    # A digit in the name would make a bet such as "5 7s" ambiguous.
    if not shows or len(name) > LONGEST_NAME or any(c.isnumeric() or c < " " for c in name):
        raise Refusal(
            msg(
                "The chips' name takes 1 to {most} visible characters, and no digits.",
                most=LONGEST_NAME,
            )
        )
    return name
