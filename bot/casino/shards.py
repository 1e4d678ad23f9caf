"""Which servers this process serves. A server's id decides which shard has it."""

from collections.abc import Collection
from typing import NamedTuple

from bot.store.places import PERSONAL


class Shards(NamedTuple):
    """`ids` are this process's shards, out of `total`."""

    total: int = 1
    ids: Collection[int] = (0,)

    @property
    def share(self) -> float:
        """Return this process's part of all the shards, and so of Discord's rate limit."""
        return len(self.ids) / self.total

    def of(self, guild: int) -> int:
        return (guild >> 22) % self.total

    @property
    def first(self) -> int:
        return min(self.ids)

    def hearing(self, guild: int) -> int:
        """Return the shard whose connection this process's tables in a server depend on."""
        return self.first if guild == PERSONAL else self.of(guild)

    def serves(self, guild: int) -> bool:
        return self.of(guild) in self.ids
