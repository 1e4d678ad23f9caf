"""Where play happens. A `Place` answers what differs from one kind of place to another.

Only this module knows how a place is stored, which is in a table's server, channel and number:

- All DMs, groups and servers that lack the bot count as one more server, `PERSONAL`. So each person
  has one wallet there, with the default settings and rules, and no managers.
- A table's number gives its kind. A tournament's tables have the tournament's id for a channel.
  A match has one table, in its real channel, whose number holds the match's id.
"""

from enum import IntEnum
from typing import NamedTuple

PERSONAL = 2**22 - 1  # in place of a server's id. No id of Discord's is this small
_TWIN_BIT = 1 << 62


class Kind(IntEnum):
    """Each value is the first of the numbers that this kind's tables have."""

    ORDINARY = 1
    TOURNAMENT = 101
    MATCH = 1_000_000

    @staticmethod
    def of(table: int) -> "Kind":
        if table < Kind.TOURNAMENT:
            return Kind.ORDINARY
        return Kind.TOURNAMENT if table < Kind.MATCH else Kind.MATCH


class Place(NamedTuple):
    """A server's channel, a personal chat, a tournament, or the matches of a channel or chat."""

    guild: int
    channel: int
    kind: Kind = Kind.ORDINARY

    @staticmethod
    def personal(channel: int, is_in_a_server: bool) -> "Place":
        """A server can add or remove the bot, so its channel keeps its personal tables apart."""
        return Place(PERSONAL, twin(channel) if is_in_a_server else channel)

    @property
    def is_personal(self) -> bool:
        """Say whether the bot is no member here. The players are then strangers to each other."""
        return self.guild == PERSONAL

    @property
    def is_ordinary(self) -> bool:
        """Say whether players stake their wallets, by the channel's rules as managers change them.

        Elsewhere they stake a free stack, by rules that were fixed when their game began.
        """
        return self.kind is Kind.ORDINARY

    @property
    def is_private(self) -> bool:
        """Say whether only its own player may see a table."""
        return self.kind is Kind.TOURNAMENT

    @property
    def is_reached_by_token(self) -> bool:
        """Say whether only an interaction's token, not the channel, can edit a table's message."""
        return self.is_personal or self.is_private

    def table(self, number: int) -> "Address":
        return Address(self.guild, self.channel, number)


class Address(NamedTuple):
    """Which table."""

    guild: int
    channel: int
    number: int

    def __str__(self) -> str:
        return f"table {self.number} in channel {self.channel}"

    @property
    def place(self) -> Place:
        return Place(self.guild, self.channel, Kind.of(self.number))

    @staticmethod
    def of_match(guild: int, channel: int, match: int) -> "Address":
        return Address(guild, channel, Kind.MATCH + match)

    @property
    def game(self) -> int:
        """Return the id of the tournament or match that a table is part of."""
        if self.place.kind is Kind.MATCH:
            return self.number - Kind.MATCH
        return self.channel


def twin(channel: int) -> int:
    """Return the number under which a server's channel keeps its personal tables."""
    return channel ^ _TWIN_BIT
