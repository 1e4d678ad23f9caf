"""Who is asking, and where."""

from typing import NamedTuple

from bot.store.account import Account
from bot.store.books import Books


class Person(NamedTuple):
    user: int
    name: str


class Visit(NamedTuple):
    """One interaction. `parent` is the channel that a thread belongs to."""

    guild: int
    channel: int
    parent: int | None
    person: Person
    interaction: int

    async def account(self, books: Books) -> Account:
        return await books.enter(self.guild, *self.person)
