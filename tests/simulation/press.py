"""One interaction, and what has become of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.casino.visit import Visit


@dataclass(eq=False)
class Press:
    """`call` takes a casino and a visit. `round` and `version` are the pressed picture's."""

    kind: str
    visit: Visit
    call: Callable = field(repr=False)
    at: int = 0
    table: int = 0
    round: int = 0
    version: int = 0
    legal: bool = False
    target: int = 0
    until: int = 0
    deliveries: int = 0
    saved: bool = False
    acknowledged: bool = False
    amount: int = 0

    @property
    def who(self):
        return self.visit.guild, self.visit.person.user

    @property
    def whom(self):
        return self.visit.guild, self.target
