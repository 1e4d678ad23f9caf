"""Which servers this process serves. A server's id decides which shard has it."""

from collections.abc import Collection
from typing import NamedTuple

from bot.store import Place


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

    def hearing(self, place: Place) -> int:
        """Return the shard whose connection this process's tables at a place depend on."""
        return self.first if place.is_personal else self.of(place.guild)

    def serves(self, guild: int) -> bool:
        return self.of(guild) in self.ids
