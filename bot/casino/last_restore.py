"""When the casino last came back from a backup."""

from bot.store import Database
from bot.store.backups import restores


class LastRestore:
    """Rounds after the backup are numbered again, so an older button may name a new round."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._reopened_at = 0

    async def load(self, now: int) -> None:
        """Call it before anything is posted, once the clock follows Discord's."""
        self._reopened_at = await self._database.write(lambda tx: restores.reopened_at(tx, now))

    def came_after(self, at: int) -> bool:
        return at < self._reopened_at
