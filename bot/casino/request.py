"""Who is asking, and where."""

from typing import NamedTuple

from bot.store.account import Account
from bot.store.wallets import Wallets


class Person(NamedTuple):
    user: int
    name: str


class Request(NamedTuple):
    """One interaction. `parent` is the channel that a thread belongs to."""

    guild: int
    channel: int
    parent: int | None
    person: Person
    interaction: int

    async def account(self, wallets: Wallets) -> Account:
        return await wallets.enter(self.guild, *self.person)
