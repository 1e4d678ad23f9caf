"""Private. Setting balances from another bot's export, and undoing that."""

from bot.store.shares import Share
from cogs.imports.queries import share
from cogs.imports.queries.imports import undoable

__all__ = ["ASK_TO_UNDO", "SHARE", "undoable"]

ASK_TO_UNDO = "import-undo-ask"  # a button's action. Its numbers are an Owner and the import's id

SHARE = Share(
    audit=share.problems,
    erase_player=share.erase_player,
    player_rows=share.player_rows,
    erase_server=share.erase_server,
)
