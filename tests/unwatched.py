"""A casino with no Discord in front of it, whose tables always count as on show."""

from bot.casino.casino import Casino
from bot.casino.clock import Clock
from bot.casino.shards import Shards
from tests.stacked import seeded_chance


class NoDiscord:
    async def show(self, _live):
        return True

    def has_drawn(self, _live):
        return True

    async def is_alive(self, _shard):
        return True

    def is_behind(self):
        return False

    def is_deleted(self, _guild, _channel):
        return False

    def parent_of(self, _guild, _thread):
        return None


def unwatched_casino(database, now, chance=None):
    return Casino(database, Clock(now), chance or seeded_chance(), Shards(), NoDiscord())
