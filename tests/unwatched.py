"""A casino with no Discord in front of it, whose tables always count as on show."""

from bot.casino.casino import Casino
from bot.casino.clock import Clock
from bot.casino.shards import Shards
from tests.stacked import seeded_chance


def unwatched_casino(database, now, chance=None):
    return Casino(database, Clock(now), chance or seeded_chance(), Shards(), _show)


async def _show(_live):
    return True
