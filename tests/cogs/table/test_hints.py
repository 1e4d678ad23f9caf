"""What a hint leaves in the log, and the order of grading in the background."""

import asyncio
import itertools
from unittest.mock import Mock

import pytest

from bot.casino import grader
from bot.casino.casino import Casino
from bot.casino.clock import Clock
from bot.casino.request import Request
from bot.casino.shards import Shards
from bot.engine.hands import Move
from bot.engine.refusal import Stale
from bot.store.faults import Fault
from cogs.table.logic.hints import hint
from tests.store.pit import CHANNEL, GUILD, USERS, opened
from tests.unwatched import NoDiscord


@pytest.fixture
async def pit(database_url):
    async with opened(database_url) as pit:
        pit.casino = Casino(
            pit.database, Clock(lambda: pit.now), pit.chance, Shards(2, [0]), NoDiscord()
        )
        yield pit
        await pit.casino.close()


async def test_a_hint_is_recorded_only_once_it_has_been_delivered(pit):
    (ann,) = await pit.join(1)
    await pit.deal(ann)
    version, shown = pit.state().version, []
    live = await pit.casino.tables.get(GUILD, CHANNEL, 1)

    async def ask(arrives=True):
        async def deliver(advice):
            shown.append((advice.values.best, await recorded()))
            return arrives

        request = Request(GUILD, CHANNEL, None, USERS + 1, "Ann", next(pit.interactions))
        await hint(pit.casino, request, 1, 1, version, deliver)

    async def recorded():
        return len(await pit.sql("SELECT 1 FROM log WHERE events LIKE '%inted%'"))

    async def dies(*_):
        raise Fault("interrupted", None)

    async def works(job, *args):
        return job(*args)

    async def is_overtaken(job, *args):
        await pit.casino.tables.apply(live, pit.moving(ann, Move.STAND))
        return job(*args)

    pit.casino.quick_worker.run = dies
    with pytest.raises(Fault):
        await ask()
    pit.casino.quick_worker.run = works
    await ask(arrives=False)
    check = pit.casino.tables.check = Mock(wraps=pit.casino.tables.check)
    await ask()
    assert check.call_count == 1  # nobody moved meanwhile
    pit.casino.quick_worker.run = is_overtaken
    with pytest.raises(Stale):
        await ask()
    assert shown == [(Move.STAND, 0)] * 2
    assert await recorded() == 1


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
