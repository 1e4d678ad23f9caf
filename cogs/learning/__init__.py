"""Private. Learning to play well: the help, the trainer with its course, and the daily puzzle."""

from cogs.learning.queries.course import Stage, stages_passed

__all__ = ["Stage", "stages_passed"]
