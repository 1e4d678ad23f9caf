"""Private. Learning to play well: the help, the trainer with its course, and the daily puzzle."""

from bot.store.shares import Share
from cogs.learning.queries import Stage, finished_puzzles, note_mistakes, problems, stages_passed

__all__ = ["OPEN_PUZZLE", "SHARE", "Stage", "finished_puzzles", "stages_passed"]

OPEN_PUZZLE = "puzzle-open"  # the action of a button that opens today's. Its id has no numbers

SHARE = Share(audit=problems, graded=note_mistakes)
