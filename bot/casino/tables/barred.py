"""Finding players who are banned or on a break, and whose seat could not be freed at the time.

A kill or a failed commit can come between saving the ban and freeing the seat. The table is loaded
again after either, so loading looks for such seats.
"""

from bot.store import Address, Transaction, Wallets, tables
from bot.store.tables import Stored


async def load(tx: Transaction, address: Address, now: int) -> tuple[Stored, list[int]]:
    """Return a table, and the barred players who have an undealt bet or an idle seat."""
    stored, wallets = await tables.load(tx, address, now), Wallets(tx, now)
    playing = stored.state.live
    seats = [
        s for s in stored.state.seated(now) if s.bet or not (playing and playing.box(s.player))
    ]
    await wallets.load([seat.player for seat in seats])
    barred = [a.id for a in wallets.accounts.values() if a.banned or a.break_until > now]
    return stored, sorted(barred)
