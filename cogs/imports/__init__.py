"""Private. Setting balances from another bot's export, and undoing that."""

from bot.store.shares import Share
from cogs.imports.queries import share

SHARE = Share(
    audit=share.problems,
    erase_player=share.erase_player,
    player_rows=share.player_rows,
    erase_server=share.erase_server,
    status_button=share.undo_button,
)
