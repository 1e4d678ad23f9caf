"""Grading a few of a player's rounds, and adding the grades to their totals."""

from collections import Counter
from collections.abc import Sequence

from bot.casino.workers import Worker
from bot.coach import grading
from bot.coach.grading import RoundGrade
from bot.coach.mistakes import Mistake
from bot.engine.transcript import Line
from bot.store.account import week_of
from bot.store.results import Result, Skill

ROUNDS_AT_ONCE = 25

Batch = list[tuple[Result, RoundGrade]]


async def grade(worker: Worker, player: int, rounds: Sequence[tuple[Result, list[Line]]]) -> Batch:
    if not rounds:
        return []
    played = [(lines, result.spare) for result, lines in rounds]
    grades = await worker.run(grading.grade, played, player)
    return [(result, graded) for (result, _), graded in zip(rounds, grades, strict=True)]


def add_up(batch: Batch, skill: Skill, mistakes: Counter[Mistake]) -> list[tuple[int, int]]:
    """Add to `skill` and `mistakes`. Return the season's expected result after each round n."""
    expected = []
    for result, (decisions, edge_cost) in batch:
        if skill.week != week_of(result.at):
            skill.begin_week(week_of(result.at))
        own = [decision for decision in decisions if decision.counts]
        wrong = [decision for decision in own if decision.cost]
        mistakes.update(Mistake.made(d.move, d.advice.situation, d.advice.chart) for d in wrong)
        skill.decisions += len(own)
        skill.week_decisions += len(own)
        skill.correct += len(own) - len(wrong)
        skill.week_correct += len(own) - len(wrong)
        skill.edge_cost += edge_cost
        skill.mistake_cost += sum(decision.cost for decision in decisions)
        skill.forced_cost += sum(decision.lost for decision in decisions if decision.forced)
        costs = skill.edge_cost + skill.mistake_cost + skill.forced_cost
        expected.append((result.n, round(-costs)))
    return expected
