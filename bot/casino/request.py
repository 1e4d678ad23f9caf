"""Who is asking, and where."""

from typing import NamedTuple

from bot.store import Account, Place, Wallets


class Person(NamedTuple):
    """Someone whom a command names, such as the receiver of a gift."""

    user: int
    name: str


class Request(NamedTuple):
    """One interaction, as the casino sees it. `parent` is the channel that a thread belongs to."""

    guild: int
    channel: int
    parent: int | None
    user: int
    name: str
    interaction: int

    @property
    def place(self) -> Place:
        return Place(self.guild, self.channel)

    @property
    def is_personal(self) -> bool:
        return self.place.is_personal

    async def account(self, wallets: Wallets) -> Account:
        return await wallets.enter(self.guild, self.user, self.name)
