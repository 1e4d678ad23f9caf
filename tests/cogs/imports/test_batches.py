"""An import that is interrupted, and a server's figures, on both databases."""

import asyncio
from functools import partial

import pytest

from bot.casino.request import Request
from bot.engine.money import CHIP, MAX_BALANCE
from bot.engine.refusal import Refusal
from bot.store import player_rows, servers
from bot.store.account import DAY_MS
from bot.store.database import Unavailable
from bot.store.ledger.movements import Reason
from cogs.admin.logic.status import read_report
from cogs.imports import queries as imports
from cogs.imports.logic.balances import read_balances
from cogs.imports.logic.importing import Imports
from tests.store.pit import CHANNEL, GUILD, LOSS, USERS, WIN
from tests.unwatched import unwatched_casino


@pytest.fixture
async def casino(pit, monkeypatch):
    monkeypatch.setattr(imports, "BATCH", 2)
    casino = unwatched_casino(pit.database, lambda: pit.now)
    casino.imports = Imports(casino)
    yield casino
    await casino.close()
    assert await pit.problems() == []


def request(pit):
    return Request(GUILD, CHANNEL, None, USERS + 99, "Manager", next(pit.interactions))


async def offer(pit, casino, balances):
    rows = "".join(f"{USERS + user},{amount}\n" for user, amount in balances.items())
    reading = read_balances(f"id,chips\n{rows}".encode())
    return await casino.imports.offer(request(pit), reading, pit.now + 300_000)


async def wallets(pit):
    rows = await pit.sql("SELECT user_id, balance FROM players WHERE has_wallet = 1")
    return {user - USERS: balance // CHIP for user, balance in rows if user}


async def one_batch(pit, casino, import_id):
    await casino.bank.with_wallets(pit.now, partial(imports.step, import_id=import_id))


async def test_an_import_cut_short_is_finished_at_the_next_start_and_repeats_nothing(pit, casino):
    (first,) = await pit.join(1)
    file = await offer(pit, casino, {1: 50, 2: 60, 3: 70, 4: 0, 5: 90})
    await casino.imports.confirm(request(pit), file)
    await one_batch(pit, casino, file)
    await pit.play(first, WIN)
    with pytest.raises(Refusal, match="only once"):
        await casino.imports.confirm(request(pit), file)
    with pytest.raises(Refusal, match="under way"):
        await casino.imports.confirm(request(pit), await offer(pit, casino, {1: 1}))

    pit.now += DAY_MS
    restarted = unwatched_casino(pit.database, lambda: pit.now)
    restarted.imports = Imports(restarted)
    restarted.open()
    async with asyncio.timeout(20):
        while await pit.sql("SELECT id FROM imports"):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    await restarted.close()
    assert await wallets(pit) == {1: 60, 2: 60, 3: 70, 4: 0, 5: 90}
    assert await pit.sql("SELECT COUNT(*) FROM import_rows") == [(0,)]
    assert await pit.sql("SELECT COUNT(*) FROM actions") == [(1,)]


async def test_erasure_and_a_later_reset_both_win_over_an_import(pit, casino):
    async def erase(user):
        await pit.change(user, lambda wallets, account: wallets.erase(account))

    _, second = await pit.join(1, 2)
    await erase(1)
    file = await offer(pit, casino, dict.fromkeys(range(1, 6), 7))
    held = await pit.database.read(lambda tx: player_rows.rows(tx, second))
    assert held["awaiting_import"] == [{"amount": 700, "name": ""}]
    await erase(2)
    assert not await pit.sql(f"SELECT 1 FROM import_rows WHERE user_id = {USERS + 2}")
    await casino.imports.confirm(request(pit), file)
    await one_batch(pit, casino, file)
    assert await wallets(pit) == {3: 7}
    await pit.database.write(lambda tx: servers.start_season(tx, GUILD, servers.Settings()))
    assert (await casino.imports.finish(file)).state == imports.State.DROPPED
    assert await wallets(pit) == {3: 7}


async def test_a_database_that_fails_part_way_says_that_the_import_goes_on(
    pit, casino, monkeypatch
):
    async def away(_work):
        raise Unavailable("away", None)

    file = await offer(pit, casino, {1: 5})
    await casino.imports.confirm(request(pit), file)
    with monkeypatch.context() as patch:
        patch.setattr(pit.database, "write", away)
        with pytest.raises(Unavailable, match="goes on by itself"):
            await casino.imports.finish(file)
    assert (await casino.imports.finish(file)).applied == 1


async def test_the_figures_count_each_day_and_each_chip_once(pit, casino, monkeypatch):
    monkeypatch.setattr("cogs.admin.queries._SLICE", 2)
    pit.now -= 40 * DAY_MS
    ann, bob, cy = await pit.join(1, 2, 3)
    await pit.change(4, guild=GUILD + 1)
    # It is Monday 5 January at 40 days: these fall in November, December, and on the 1st, 5th, 6th.
    for days, players in ((0, [ann, cy]), (35, [ann]), (1, [ann, bob]), (4, [bob]), (1, [bob] * 2)):
        pit.now += days * DAY_MS
        for player in players:
            await pit.play(player, LOSS, number=player)
    await pit.change(3, lambda wallets, cy: wallets.mint(cy, Reason.GRANT, MAX_BALANCE // 2))
    report = await read_report(casino, GUILD)
    found = report.overview
    periods = report.today, report.monday, report.first_of_month
    assert [found.since(day) for day in periods] == [(1, 2), (1, 3), (2, 5)]
    assert +found.made == {"start": 3000 * CHIP, "grant": MAX_BALANCE // 2}
    assert (found.wallets, found.won) == (3, -80 * CHIP)

    await pit.database.write(lambda tx: servers.start_season(tx, GUILD, servers.Settings()))
    found = (await read_report(casino, GUILD)).overview
    assert (found.held, found.won) == (3000 * CHIP, -80 * CHIP)
