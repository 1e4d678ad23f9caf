"""What a hint leaves in the log, and the order of grading in the background."""

import asyncio
import itertools
from unittest.mock import AsyncMock

import pytest

from bot.casino import grader
from bot.casino.casino import Casino
from bot.casino.clock import Clock
from bot.casino.shards import Shards
from bot.engine import Move, commands
from bot.store.faults import Fault
from tests.cogs.rounds import WIN
from tests.store.pit import opened
from tests.unwatched import NoDiscord


@pytest.fixture
async def pit(database_url):
    async with opened(database_url) as pit:
        pit.casino = Casino(
            pit.database, Clock(lambda: pit.now), pit.chance, Shards(2, [0]), NoDiscord()
        )
        yield pit
        await pit.casino.close()


async def test_a_hint_is_recorded_only_once_it_has_been_delivered(club, monkeypatch):
    table, worker = await club.play(club.bob, cards=WIN), club.bot.casino.quick_worker
    (live,) = club.bot.casino.tables.in_memory(club.guild.id)
    dealt = live.state.version
    with monkeypatch.context() as patch:
        patch.setattr(club.bot.presenter, "answer", AsyncMock(return_value=False))
        await club.press(club.bob, table, "Hint")
    assert live.state.version == dealt
    await club.press(club.bob, table, "Hint")
    assert live.state.version == dealt + 1

    async def is_overtaken(job, *args):
        stand = commands.Play(live.player_of(club.bob.id), Move.STAND, 1, dealt)
        await club.bot.casino.tables.apply(live, stand)
        return job(*args)

    worker.run = is_overtaken
    answer = await club.press(club.bob, table, "Hint")
    assert "Won 100" in club.shows(table)
    assert not answer.followups


async def test_a_busy_casino_grades_every_server_even_if_one_players_grading_fails(
    pit, monkeypatch
):
    monkeypatch.setattr(grader, "_QUIET_SECONDS", 0)
    players = {n: (await pit.change(1, guild=n << 22)).id for n in range(1, 9)}
    await pit.sql("UPDATE players SET played = 1")  # and they stay behind, as if they played on
    coach, batches, done = pit.casino.grader, [], asyncio.Event()
    backlog = itertools.cycle([True] * 249 + [False])

    async def grade(player):
        batches.append(player)
        if player == players[4]:
            raise Fault("failed", None)
        if player == players[8]:
            done.set()
        return player == players[2] and next(backlog)

    coach._is_quiet, coach._grade_some = lambda: False, grade
    coach.watch_for_quiet()
    await asyncio.wait_for(done.wait(), 30)
    # The odd servers are the other shard's.
    assert batches[:253] == [players[2]] * 250 + [players[4], players[6], players[8]]
