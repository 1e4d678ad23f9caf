"""Choosing how a table reaches the screen: through its channel, or by tokens alone."""

from typing import Any

import discord

from bot.casino.casino import Casino
from bot.casino.last_restore import LastRestore
from bot.casino.tables.live_table import LiveTable
from bot.store.places import PERSONAL
from bot.ui.delivery.drawing import Drawing
from bot.ui.delivery.personal_messages import PersonalMessages
from bot.ui.delivery.table_messages import TableMessages
from bot.ui.images.card_emojis import CardEmojis


class Messages:
    def __init__(
        self, client: discord.Client, casino: Casino, emojis: CardEmojis, last_restore: LastRestore
    ) -> None:
        self.emojis = emojis
        self.private: Any = None
        self.drawing = Drawing(emojis)
        self._in_servers = TableMessages(client, casino, self.drawing, last_restore)
        self._personal = PersonalMessages(casino, self.drawing, last_restore)
        self.predates_restore = self._in_servers.predates_restore

    def of(self, live: LiveTable) -> TableMessages | PersonalMessages:
        return self._personal if live.address.guild == PERSONAL else self._in_servers
