"""Private. Setting balances from another bot's export, and undoing that."""

from bot.store.shares import Share
from cogs.imports import queries

SHARE = Share(
    audit=queries.problems,
    erase_player=queries.erase_player,
    player_rows=queries.player_rows,
    erase_server=queries.erase_server,
    status_button=queries.undo_button,
)
