"""The interactions that have had their effect, so that none has it twice."""

from collections.abc import Collection

from bot.engine.refusal import Refusal
from bot.store.database import Transaction, marks

_KEEP_MS = 24 * 60 * 60 * 1000
_AT_ONCE = 500


class Redelivered(Refusal):
    """Discord sent an interaction again. It was answered the first time."""

    def __init__(self) -> None:
        super().__init__("")  # nobody reads it: the first delivery was answered


async def seen(tx: Transaction, ids: Collection[int]) -> set[int]:
    if not ids:
        return set()
    rows = await tx.run(f"SELECT id FROM interactions WHERE id IN ({marks(ids)})", *ids)
    return {row[0] for row in rows}


async def remember(tx: Transaction, ids: Collection[int], now: int) -> None:
    await tx.insert("interactions (id, at)", [(interaction, now) for interaction in ids])


async def claim(tx: Transaction, interaction: int, now: int) -> None:
    if await seen(tx, [interaction]):
        raise Redelivered
    await remember(tx, [interaction], now)


async def forget_old(tx: Transaction, now: int) -> bool:
    """Forget a few that are over a day old, and say whether more may be. Ids grow with time."""
    gone = await tx.run(
        "DELETE FROM interactions WHERE at < ?"
        f" AND id IN (SELECT id FROM interactions ORDER BY id LIMIT {_AT_ONCE}) RETURNING id",
        now - _KEEP_MS,
    )
    return len(gone) == _AT_ONCE
