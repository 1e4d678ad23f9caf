"""Private. The shop: card backs, table colours and roles, for chips that leave circulation."""

from bot.store.shares import Share
from cogs.shop import queries

SHARE = Share(
    audit=queries.problems,
    lost_at_erasure=queries.lost_at_erasure,
    erase_server=queries.erase_server,
    carry_over=queries.carry_over,
)
