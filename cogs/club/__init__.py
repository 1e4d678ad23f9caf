"""Private. Reasons to come back: monthly points, trophies, achievements and the daily post.

Nothing here runs in a press at a table. Rounds are counted when they are graded, and all else is
derived from the rows that puzzles, the course, matches and tournaments keep.
"""

from bot.store.shares import Share
from cogs.club import queries
from cogs.club.logic import counting
from cogs.club.logic.achievements import ACHIEVEMENTS
from cogs.club.logic.post import follow_settings

SHARE = Share(
    audit=queries.problems,
    erase_server=queries.erase_server,
    graded=counting.count_graded,
    finished=counting.count_finished,
    settings_changed=follow_settings,
    achievements={number: one.title for number, one in ACHIEVEMENTS.items()},
)
