"""The trainer's lessons and the house edge, kept for the rules that were used most recently.

New rules take the worker about a second. Grading a round, `rules` and `setup` need nearly all of
that work anyway, so each leaves the result here, and a player seldom has to wait for it.
"""

from cachetools import LRUCache

from bot.casino.workers import Worker
from bot.coach.position import rules_of_odds
from bot.coach.practice.lessons import Course, course
from bot.engine import Rules


class Courses:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._made = LRUCache[Rules, Course](32)

    async def get(self, rules: Rules) -> Course:
        key = rules_of_odds(rules)
        self._made[key] = made = self._made.get(key) or await self._worker.run(course, key)
        return made
