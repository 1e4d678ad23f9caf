"""Stored grades are corrected in the background, after the rule of grading has changed."""

import asyncio
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.coach.grading import Mistake
from bot.engine.hands import Move
from bot.store import grading, results, schema, servers
from bot.store.servers import Settings
from tests.cogs.rounds import SIXTEEN, figure, finish, record
from tests.simulated import open_club, private

UNFAIR = Mistake(Move.DECLINE, "insurance", 0, 1, Move.INSURE)
(MIGRATION,) = Path(schema.__file__).with_name("migrations").glob("*_regrades.sql")


def next_to_grade(tx):
    return grading.next_after(tx, grading.Cursor())


async def stored(club, who):
    account = await club.bot.casino.bank.find(club.guild.id, who.id)

    async def work(tx):
        rounds = await results.results(tx, account.id, range(1, account.graded + 1))
        made = await results.mistakes(tx, account)
        return await results.skill(tx, account), made, [result.expected for result in rounds]

    return await club.database.read(work)


async def graded_unfairly(club, *players):
    """Spoil these players' grades, and list them as the migration does. Return their numbers."""
    accounts = [await club.bot.casino.bank.find(club.guild.id, who.id) for who in players]

    async def work(tx):
        for account in accounts:
            skill = results.Skill(decisions=60, correct=30, mistake_cost=9000.0)
            await results.save_grades(tx, account, skill, Counter({UNFAIR: 30}))
            await results.save_expected(tx, account.id, [(1, -9000)])
        await tx.run("INSERT" + MIGRATION.read_text().partition("INSERT")[2])

    await club.database.write(work)
    return [account.id for account in accounts]


async def test_old_grades_stand_until_new_ones_replace_them_whole_and_once(
    database_url, monkeypatch
):
    monkeypatch.setattr("bot.casino.grader._ROUNDS_AT_ONCE", 1)
    async with open_club(database_url, workers=False) as club:
        await finish(club, club.ann, SIXTEEN, moves="Hit Stand")
        for who in (club.ann, club.ann, club.ann, club.ann, club.bob):
            await finish(club, who)
            await record(club, who)
        fair = await stored(club, club.ann)
        ann, bob = await graded_unfairly(club, club.ann, club.bob)
        unfair = await stored(club, club.ann)

        grade_some = club.bot.casino.grader._grade_some
        worker, both_have_read = club.bot.casino.slow_worker, asyncio.Barrier(2)

        async def run_together(job, *arguments):
            await both_have_read.wait()
            return job(*arguments)

        with patch.object(worker, "run", run_together):
            assert await asyncio.gather(grade_some(ann), grade_some(ann)) == [True, True]
        assert (await stored(club, club.ann))[:2] == unfair[:2]
        monkeypatch.setattr("bot.casino.grader._BATCHES_WHEN_ASKED", 1)
        assert "50.0%" in club.shows(
            (await club.ask(club.cy, "leaderboard", by="accuracy")).response
        )

        stats = await record(club, club.ann)
        assert "50.0% of 60" in stats
        assert "being graded again" in stats

        await club.restart()
        await club.env.advance_time(125)
        assert await stored(club, club.ann) == fair
        assert "100.0% of 1 move" in await record(club, club.bob)
        assert await club.database.read(next_to_grade) is None

        await graded_unfairly(club, club.bob)
        await club.database.write(lambda tx: servers.start_season(tx, club.guild.id, Settings()))
        for player in ann, bob:
            assert not await club.bot.casino.grader._grade_some(player)
        assert (await stored(club, club.bob))[0] == results.Skill()
        assert await club.database.read(next_to_grade) is None


async def graded(club, who):
    return (await club.bot.casino.bank.find(club.guild.id, who.id)).graded


async def test_rounds_are_graded_once_the_casino_is_quiet_and_never_during_play(club):
    for _ in range(4):
        await finish(club, club.ann)
        await club.env.advance_time(70)
    assert await graded(club, club.ann) == 0
    await club.env.advance_time(240)
    assert await graded(club, club.ann) == 4


async def test_a_casino_that_is_never_quiet_is_graded_after_a_quarter_of_an_hour(club):
    await club.manage("rules", penetration=0)  # or the chosen cards would run out
    for _ in range(14):
        await finish(club, club.ann, bet="5")
        await club.env.advance_time(75)
    assert await graded(club, club.ann) >= 12


async def test_a_backlog_is_graded_in_parts_and_stats_say_which_part_they_explain(
    club, monkeypatch
):
    monkeypatch.setattr("bot.casino.grader._ROUNDS_AT_ONCE", 2)
    monkeypatch.setattr("bot.casino.grader._BATCHES_WHEN_ASKED", 1)
    await finish(club, club.ann, "5S 6H 6S TC 9D TD", "all", "Hit Stand")
    profile = (await club.ask(club.ann, "stats")).response
    for _ in range(3):
        await finish(club, club.ann)
    stats = private(await club.press(club.ann, profile, "Record"))
    for fact in ("+1,300 after 4", "Where +1,300 came from", "graded: 1 round", "100.0% of 4"):
        assert fact in stats
    parts = [figure(part, stats) for part in ("Luck", "Mistakes", "House edge", "not graded yet")]
    assert (sum(parts), parts[-1]) == (pytest.approx(1300), 100)
    assert "100.0% of 5" in await record(club, club.ann)
