"""Posting and deleting a table's ping in a server's channel."""

import discord

from bot.casino.tables.live_table import LiveTable
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE
from bot.words import Language


class ChannelPings:
    def __init__(self, client: discord.Client) -> None:
        self._client = client

    def link(self, live: LiveTable) -> str:
        return posts.link_to(live)

    def language(self, live: LiveTable) -> Language:
        return posts.language_of(self._client, live.address.guild, live.settings)

    async def ping(
        self, live: LiveTable, key: str, content: str, mentions: discord.AllowedMentions
    ) -> int | None:
        where = self._client, live.address.channel, key
        for _ in range(2):  # if the first reply was lost, the second try only learns the ping's id
            try:
                return (await posts.post(*where, content=content, allowed_mentions=mentions)).id
            except TROUBLE as error:
                if posts.is_final(error):
                    break
        return None

    async def delete_ping(self, live: LiveTable, ping: int) -> None:
        await posts.delete(self._client, live.address.channel, ping)
