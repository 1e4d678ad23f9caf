"""One interaction, and what has become of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.casino.request import Request


@dataclass(eq=False)
class Press:
    """`call` takes a casino and a request. `round` and `version` are the pressed picture's.

    In the shop, `round` is how often the picture had the `item` as bought.
    """

    kind: str
    request: Request
    call: Callable = field(repr=False)
    at: int = 0
    table: int = 0
    round: int = 0
    version: int = 0
    legal: bool = False
    target: int = 0
    until: int = 0
    item: tuple = ()
    deliveries: int = 0
    saved: bool = False
    acknowledged: bool = False
    amount: int = 0

    @property
    def who(self):
        return self.request.guild, self.request.user

    @property
    def whom(self):
        return self.request.guild, self.target
