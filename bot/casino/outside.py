"""What the casino must ask of the world in front of it, which is Discord."""

from typing import Protocol

from bot.casino.tables.live_table import LiveTable


class Outside(Protocol):
    async def show(self, live: LiveTable) -> bool:
        """Put a table's newest state on screen, tell `Visibility` how that went, and say so."""

    def has_drawn(self, live: LiveTable) -> bool:
        """Say whether a table has been drawn since it came into memory."""

    async def is_alive(self, shard: int) -> bool:
        """Say whether a shard that seems connected really is."""

    def is_behind(self) -> bool:
        """Say whether presses pile up, or have lately been dropped."""

    def is_deleted(self, guild: int, channel: int) -> bool: ...

    def parent_of(self, guild: int, thread: int) -> int | None: ...
