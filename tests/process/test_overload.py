"""More presses than the bot can answer, on a virtual clock."""

import asyncio
from types import SimpleNamespace

import pytest

from bot.store import commits
from bot.ui.routing import backlog
from tests.loopback.routes_interactions import UPDATE
from tests.process.in_process import venue_in_process


@pytest.fixture
async def venue(tmp_path, monkeypatch):
    """A bot on a processor so slow that it takes 25 ms to start a press."""
    monkeypatch.setattr(backlog, "_MOST_IN_BATCH", 1)
    async with venue_in_process(tmp_path, openapi=False) as venue:
        admits = venue.bot.dispatcher.backlog.admits

        async def slowly(*press):
            if is_admitted := await admits(*press):
                venue.clock.skip(0.025)
            return is_admitted

        monkeypatch.setattr(venue.bot.dispatcher.backlog, "admits", slowly)
        yield venue


def crowd(venue, table, label):
    """Have 100 strangers press a table's button at once."""
    return [venue.discord.add_user().press(table, label) for _ in range(100)]


async def test_moves_go_first_and_what_is_too_late_costs_nothing(venue):
    (player, playing), (bettor, finished) = await venue.dealt(), await venue.dealt()
    await bettor.press(finished, "Stand").answer()
    before = venue.discord.count()
    others = [*crowd(venue, playing, "Hint"), bettor.press(finished, "Again")]
    assert (await player.press(playing, "Hit")).latency < 1.5
    answered = [await press.acknowledged() for press in others]
    assert answered == sorted(answered, reverse=True)
    assert 50 < sum(answered) < 100
    assert venue.discord.count() - before == sum(answered) + 1
    assert venue.events(finished.channel, "dealt") == 1
    assert set(venue.take_violations()) == {"never acknowledged"}
    assert (await bettor.press(finished, "Again")).latency < 0.5


async def test_a_player_whose_move_was_dropped_has_time_to_press_again(venue):
    _, other_table = await venue.dealt()
    (user, _), table = await venue.full_table(2)
    await asyncio.sleep(43)
    crowd(venue, other_table, "Hit")
    assert not await user.press(table, "Hit").acknowledged()
    await asyncio.sleep(5)
    await user.press(table, "Stand").answer()
    assert venue.events(table.channel, "idle") == 0

    await table.until(lambda _: "Again" in table.labels, 10)  # the other player does time out
    assert venue.events(table.channel, "idle") == 1
    assert set(venue.take_violations()) == {"never acknowledged"}


async def test_presses_do_not_pile_up_behind_the_commits(venue, monkeypatch):
    async def slow_commit(*arguments):
        await asyncio.sleep(0.4)
        return await commit(*arguments)

    seats, commit = [await venue.dealt() for _ in range(6)], commits.Committer._commit
    monkeypatch.setattr(commits.Committer, "_commit", slow_commit)
    monkeypatch.setattr(commits, "_MOST_AT_ONCE", 1)
    presses = [user.press(table, "Hit") for user, table in seats]
    await asyncio.sleep(4)
    assert {press.callback_type for press in presses} == {UPDATE, None}  # none took two requests
    assert set(venue.take_violations()) == {"never acknowledged"}


async def test_presses_that_come_close_together_share_a_commit(tmp_path, time_to_see):
    async with venue_in_process(tmp_path, openapi=False) as venue:
        seats, database = [await venue.dealt() for _ in range(4)], venue.bot.casino.database
        await asyncio.sleep(1)
        before, presses = database.transactions, []
        for user, table in seats:
            presses.append(user.press(table, "Stand"))
            await asyncio.sleep(backlog.SECONDS_APART / 5)
        assert presses[0].callback_type == UPDATE  # the first waited for nobody
        assert not venue.bot.is_behind()  # or no turn would ever run out on a busy bot
        await asyncio.sleep(backlog.SECONDS_APART)
        assert [press.callback_type for press in presses] == [UPDATE] * 4
        assert database.transactions - before == 2


async def test_a_late_press_is_dropped_only_while_others_wait():
    lagging = backlog.Backlog(lambda: 0, SimpleNamespace(lateness=lambda _: 2), lambda: 0)
    burst = await asyncio.gather(*[lagging.admits(press, True) for press in range(100)])
    assert 0 < sum(burst) < 100
    assert lagging.is_behind
    assert await lagging.admits(100, True)
