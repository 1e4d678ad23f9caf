"""Private. Matches: a few hands between players, with equal free stacks and secret bets.

A match is played at one table of the ordinary engine, where each seat's stack is an account of its
own. What the log must not hold, such as a bet before the deal, is in the match's own rows.
"""

from bot.store.shares import Share
from cogs.matches.logic.match import Match, Seat
from cogs.matches.queries import audit, matches
from cogs.matches.queries.matches import Record, ended_between, record_of

SHARE = Share(
    audit=audit.problems,
    erase_player=matches.forget_invitations,
    player_rows=matches.player_rows,
    kept_at_erasure=("match_seats",),  # the others' places and the pot must still add up
    lost_at_break=matches.lost_at_break,
    call_off=matches.call_off,
)

__all__ = ["SHARE", "Match", "Record", "Seat", "ended_between", "record_of"]
