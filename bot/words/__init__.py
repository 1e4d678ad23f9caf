"""Private. What players and managers read, kept translatable until it is shown.

Code marks a whole English sentence with `msg`, `plural` or `msg_in`, and passes the `Message`
around. At the edge, a `Language` turns it into text:

>>> say = language("en-GB")
>>> say(plural("{name} has {count} chip.", "{name} has {count} chips.", 1200, name="Ann"))
'Ann has 1,200 chips.'
"""

from bot.words.language import ENGLISH, LANGUAGES, Language, language
from bot.words.message import (
    Figure,
    Message,
    Sentence,
    Text,
    either,
    figure,
    joined,
    listed,
    msg,
    msg_in,
    plural,
)

__all__ = [
    "ENGLISH",
    "LANGUAGES",
    "Figure",
    "Language",
    "Message",
    "Sentence",
    "Text",
    "either",
    "figure",
    "joined",
    "language",
    "listed",
    "msg",
    "msg_in",
    "plural",
]
