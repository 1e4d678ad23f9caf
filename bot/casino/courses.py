"""The trainer's lessons and the house edge, kept for the rules that were used most recently.

New rules take the worker about a second. Grading a round, `rules` and `setup` need nearly all of
that work anyway, so each leaves the result here, and a player seldom has to wait for it.
"""

from bot.casino.workers import Worker
from bot.coach.position import rules_of_odds
from bot.coach.practice.lessons import Course, course
from bot.engine.rules import Rules

_KEPT = 32


class Courses:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._made: dict[Rules, Course] = {}

    async def get(self, rules: Rules) -> Course:
        key = rules_of_odds(rules)
        made = self._made.pop(key, None) or await self._worker.run(course, key)
        self._made[key] = made
        if len(self._made) > _KEPT:
            del self._made[next(iter(self._made))]  # the one that was used longest ago
        return made
