"""One request arrives in the middle of another. Each test holds the first at the awkward moment."""

import asyncio

from bot.casino.request import Request
from bot.store import results
from cogs.admin import logic as actions
from cogs.table.logic import Seating
from tests.cogs.rounds import WIN, finish
from tests.simulated import private


def hold_once(monkeypatch, owner, name):
    """Make a coroutine's next call wait before it returns. Return the events `reached` and `go`."""
    real, reached, go = getattr(owner, name), asyncio.Event(), asyncio.Event()

    async def held(*args, **options):
        monkeypatch.setattr(owner, name, real)
        result = await real(*args, **options)
        reached.set()
        await go.wait()
        return result

    monkeypatch.setattr(owner, name, held)
    return reached, go


async def test_no_bet_is_taken_between_a_resets_closing_of_the_tables_and_its_new_season(
    club, monkeypatch
):
    casino = club.bot.casino
    season = (await casino.servers.get(club.guild.id)).season
    manager = Request(club.guild.id, club.channel.id, None, club.ann.id, "Ann", 1)
    reached, go = hold_once(monkeypatch, actions, "_close")
    reset = asyncio.create_task(actions.reset(casino, manager, season, 100_000))
    await reached.wait()
    answer = await club.ask(club.bob, "play", bet="100")
    go.set()
    await reset
    assert "resetting" in private(answer)
    await finish(club, club.bob)


async def test_settings_read_just_before_a_change_are_not_kept(club, monkeypatch):
    servers = club.bot.casino.servers
    servers.forget()
    reached, go = hold_once(monkeypatch, club.database, "read_latest")
    slow_read = asyncio.create_task(servers.get(club.guild.id))
    await reached.wait()
    await club.manage("settings", chips_name="gold")
    go.set()
    assert (await slow_read).settings.unit == "chips"
    assert (await servers.get(club.guild.id)).settings.unit == "gold"


async def test_a_round_that_two_requests_grade_at_once_counts_once(club, monkeypatch):
    casino = club.bot.casino
    await finish(club, club.bob)
    account = await casino.bank.find(club.guild.id, club.bob.id)
    reached, go = hold_once(monkeypatch, casino.slow_worker, "run")
    first = asyncio.create_task(casino.grader.catch_up(account.id))
    await reached.wait()
    await casino.grader.catch_up(account.id)
    go.set()
    await first
    assert (await club.database.read(lambda tx: results.skill(tx, account))).decisions == 1


async def test_a_newcomer_who_loses_the_last_seat_gets_no_record(club):
    await club.manage("rules", seats=2)
    await club.play(club.ann, cards=WIN)
    casino, guild = club.bot.casino, club.guild.id
    both = [Request(guild, club.channel.id, None, m.id, "", m.id) for m in (club.bob, club.cy)]
    joins = [Seating(casino).join(request, 1) for request in both]
    outcomes = await asyncio.gather(*joins, return_exceptions=True)
    assert sum("is full" in str(outcome) for outcome in outcomes) == 1
    assert sum([bool(await casino.bank.look_up(guild, request.user)) for request in both]) == 1
