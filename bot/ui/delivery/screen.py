"""What is remembered of a table's message while the table is in memory."""

import asyncio

from bot.engine.rules import Rules
from bot.ui.delivery.answer import Answer
from bot.words import Text


class Screen:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.begun = 0  # how many drawings have begun
        self.shown = 0  # which of them last arrived
        self.version = 0
        self.rules: Rules | None = None  # on offer in the latest drawing
        self.mid_round = False
        self.unsure = False  # a request was given up on, and may yet land on a newer picture
        self.round = 0  # the latest that was on screen
        self.looked = 0  # when Discord was last asked what lies below the message
        self.is_buried = False
        self.hint: tuple[int, Text] | None = None  # with the version of the decision that it is for
        self.stake: tuple[int, int] | None = None  # on Again, with the round that it follows
        self.command: Answer | None = None  # set if the message is the answer to a command
        # Set when the channel could not be searched after a kill: a message with a later id than
        # this may be the table's own, whose id was never saved.
        self.unknown_after: int | None = None
