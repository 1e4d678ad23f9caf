"""Private. How people have played: statistics, history and leaderboards."""

from bot.store.shares import Share
from cogs.records.queries import keep_podiums, leaders

SHARE = Share(end_season=keep_podiums, leaders=leaders)
