"""Finding the players who have rounds still to be graded."""

from typing import NamedTuple

from bot.store.database import Transaction


class Place(NamedTuple):
    """A player's place in the order of grading. Player 0 comes before all of a server's."""

    guild: int = 0
    player: int = 0


async def next_after(tx: Transaction, place: Place) -> Place | None:
    row = await tx.one(
        "SELECT guild, id FROM players WHERE graded < played AND (guild, id) > (?, ?)"
        " ORDER BY guild, id LIMIT 1",
        *place,
    )
    return Place(*row) if row else None
