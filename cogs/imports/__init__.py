"""Private. Setting balances from another bot's export."""

from bot.store.shares import Share
from cogs.imports import queries

SHARE = Share(
    erase_player=queries.erase_player,
    player_rows=queries.player_rows,
    erase_server=queries.erase_server,
)
