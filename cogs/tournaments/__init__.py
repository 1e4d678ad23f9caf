"""Private. Tournaments: everyone plays the same number of hands, at a table of their own.

An entrant's chips are in a stack: an account of its own, which names no person and has no wallet.
So the log, the ledger and the audit treat it like any other, and no command reaches it.
"""

from bot.store.shares import Share
from cogs.tournaments.queries import audit, entries, schedule, standings
from cogs.tournaments.queries.schedule import Tournament
from cogs.tournaments.queries.schedule import current as open_tournament
from cogs.tournaments.queries.standings import TOP_PLACES, places_of

__all__ = ["SHARE", "TOP_PLACES", "Tournament", "open_tournament", "places_of"]

SHARE = Share(
    audit=audit.problems,
    kept_at_erasure=("entries",),  # the places must still add up
    lost_at_erasure=standings.lost_at_erasure,
    erase_server=schedule.cancel,
    games_in=entries.held_in,
)
