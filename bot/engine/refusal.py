"""Saying no."""


class Refusal(Exception):
    """A request that changed nothing. Its text tells the person what is wrong and what to do."""


class Stale(Refusal):
    """A press on a picture that no longer shows this player's decision."""

    def __init__(self) -> None:
        super().__init__("The table had moved on, so that press did nothing.")
