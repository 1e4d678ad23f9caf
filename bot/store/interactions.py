"""The interactions that have had their effect, so that none has it twice."""

from collections.abc import Collection

from bot.engine import Refusal
from bot.store.database import Insert, Transaction, marks

_KEEP_MS = 24 * 60 * 60 * 1000
_AT_ONCE = 500


class Redelivered(Refusal):
    """Discord sent an interaction again. It was answered the first time."""

    def __init__(self) -> None:
        super().__init__("")  # nobody reads it: the first delivery was answered


def remembered(ids: Collection[int], now: int) -> Insert:
    """Return the rows that mark these interactions as done."""
    return Insert("interactions (id, at)", [(interaction, now) for interaction in ids])


async def claim(tx: Transaction, interaction: int, now: int) -> None:
    """Mark an interaction as done, or raise Redelivered if it is already."""
    if await tx.one("SELECT 1 FROM interactions WHERE id = ?", interaction):
        raise Redelivered
    await tx.insert(*remembered([interaction], now))


async def forget_old(tx: Transaction, now: int) -> bool:
    """Forget a few that are over a day old, and say whether more may be. Ids grow with time."""
    oldest = await tx.run(f"SELECT id, at FROM interactions ORDER BY id LIMIT {_AT_ONCE}")
    # A time far in the future was stored under a wrong clock.
    if gone := [interaction for interaction, at in oldest if abs(now - at) > _KEEP_MS]:
        await tx.run(f"DELETE FROM interactions WHERE id IN ({marks(gone)})", *gone)
    return len(gone) == _AT_ONCE
