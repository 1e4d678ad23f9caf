"""Private. Learning to play well: the help, the trainer with its course, and the daily puzzle."""

from bot.store.shares import Share
from cogs.learning.queries.course import Stage, problems, stages_passed
from cogs.learning.queries.training import note_mistakes

__all__ = ["SHARE", "Stage", "stages_passed"]

SHARE = Share(audit=problems, graded=note_mistakes)
