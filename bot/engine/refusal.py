"""Saying no to a request, for a reason that the person can fix."""

from bot.words import Text, msg


class Refusal(Exception):
    """A request that changed nothing. `message` tells the person what is wrong and what to do.

    What only the command line can meet may be plain English. The rest is a translatable message.
    """

    def __init__(self, message: Text) -> None:
        super().__init__(message)
        self.message = message


class Stale(Refusal):
    """A press on a picture that no longer shows this player's decision."""

    def __init__(self) -> None:
        super().__init__(msg("The table had moved on, so nothing happened."))
