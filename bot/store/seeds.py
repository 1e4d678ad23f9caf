"""Seeds that players have set for a table's next round."""

from bot.engine.bets import WaitingSeed
from bot.store.database import Transaction

_AT = "channel = ? AND table_no = ?"


async def load(tx: Transaction, channel: int, number: int) -> dict[int, WaitingSeed]:
    """Return a table's seeds by player. Some may be for a seal that has been used since."""
    rows = await tx.run(f"SELECT player, seal, seed FROM seeds WHERE {_AT}", channel, number)
    return {player: WaitingSeed(seal, seed) for player, seal, seed in rows}


async def save(tx: Transaction, channel: int, number: int, player: int, seed: WaitingSeed) -> None:
    """Replace the player's seed, and clear away everyone's for earlier seals."""
    await tx.run(
        f"DELETE FROM seeds WHERE {_AT} AND (player = ? OR seal <> ?)",
        *(channel, number, player, seed.seal),
    )
    await tx.insert(
        "seeds (player, channel, table_no, seal, seed)",
        [(player, channel, number, seed.seal, seed.seed)],
    )
