"""An import that is interrupted, erased or undone, and a server's figures, on both databases."""

import asyncio
from functools import partial

import pytest

from bot.casino.request import Request
from bot.casino.server_erasure import erase_everyone
from bot.engine.money import CHIP, MAX_BALANCE
from bot.engine.refusal import Refusal
from bot.store import connect, player_rows, servers
from bot.store.account import DAY_MS
from bot.store.database import Unavailable
from bot.store.ledger.movements import Reason
from cogs.admin.queries import overview
from cogs.imports.logic import steps
from cogs.imports.logic.balances import read_balances
from cogs.imports.logic.importing import Imports
from cogs.imports.queries import State, undoable
from tests.fixtures.released import restore
from tests.store.pit import CHANNEL, GUILD, LOSS, USERS, WIN, Pit, opened
from tests.unwatched import unwatched_casino


@pytest.fixture
async def casino(pit, monkeypatch):
    """It runs no stored work, so that a test can stop between two batches."""
    monkeypatch.setattr(steps, "BATCH", 2)
    casino = unwatched_casino(pit.database, lambda: pit.now)
    casino.imports = Imports(casino)
    casino.stored_work.look = lambda _: None
    yield casino
    await casino.close()
    assert await pit.problems() == []


def request(pit):
    return Request(GUILD, CHANNEL, None, USERS + 99, "Manager", next(pit.interactions))


async def offer(pit, casino, balances):
    rows = "".join(f"<@{USERS + user}>,{amount}\n" for user, amount in balances.items())
    asked, reading = request(pit), read_balances(f"id,chips\n{rows}".encode(), {}, GUILD)
    await casino.imports.offer(asked, reading, pit.now + 300_000)
    return asked.interaction


async def imported(pit, casino, balances):
    file = await offer(pit, casino, balances)
    await casino.imports.confirm(request(pit), file)
    await casino.imports.finish(file)
    return file


async def undo(pit, casino, file):
    await casino.imports.undo(request(pit), file)
    return await casino.imports.finish(file)


async def wallets(pit):
    rows = await pit.sql("SELECT user_id, balance FROM players WHERE has_wallet = 1")
    return {user - USERS: balance // CHIP for user, balance in rows if user}


async def kept(pit):
    """Return the imports' tables that hold anything."""
    return {name for name, rows in (await pit.contents()).items() if "import" in name and rows}


async def one_batch(pit, casino, import_id):
    await casino.bank.with_wallets(pit.now, partial(steps.move_chips, import_id=import_id))


async def restart(pit):
    """Start a casino, and stop it when no stored work is due."""
    restarted = unwatched_casino(pit.database, lambda: pit.now)
    Imports(restarted)
    restarted.stored_work.look()
    due = "SELECT 1 FROM jobs WHERE kind = 'import' AND due <= ?"
    async with asyncio.timeout(20):
        while await pit.sql(due, pit.now):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    await restarted.close()


async def test_an_import_and_its_undo_that_are_cut_short_finish_and_repeat_nothing(pit, casino):
    (first,) = await pit.join(1)
    file = await offer(pit, casino, {1: 50, 2: 60, 3: 70, 4: 0, 5: 90})
    await casino.imports.confirm(request(pit), file)
    await one_batch(pit, casino, file)
    await pit.play(first, WIN)
    with pytest.raises(Refusal, match="only once"):
        await casino.imports.confirm(request(pit), file)
    with pytest.raises(Refusal, match="is running"):
        await casino.imports.confirm(request(pit), await offer(pit, casino, {1: 1}))
    pit.now += DAY_MS
    await restart(pit)
    assert await wallets(pit) == {1: 60, 2: 60, 3: 70, 4: 0, 5: 90}
    assert await kept(pit) == {"imports", "import_changes"}

    await casino.imports.undo(request(pit), file)
    await one_batch(pit, casino, file)
    with pytest.raises(Refusal, match="only once"):
        await casino.imports.undo(request(pit), file)
    await restart(pit)
    assert await wallets(pit) == {1: 1010}
    assert await pit.sql("SELECT SUM(untold_loss) FROM players") == [(0,)]
    assert await pit.sql("SELECT action FROM actions ORDER BY id") == [
        ("import",),
        ("import-undo",),
    ]
    assert (await pit.change(2)).balance == 1000 * CHIP


async def test_an_import_that_the_last_release_left_half_done_is_finished(database_url):
    await restore(database_url, 12)
    async with connect.existing(database_url, or_older=True) as database:
        old = Pit(database, database_url)
        await old.sql("INSERT INTO imports VALUES (1, ?, 'running', 0, 0, 2, '900', 1, 1)", GUILD)
        await old.sql("INSERT INTO import_rows VALUES (1, ?, 500, 'Ann')", USERS + 1)
    async with opened(database_url) as pit:
        await restart(pit)
        assert await pit.sql("SELECT balance FROM players WHERE guild = ?", GUILD) == [(500,)]
        assert not await pit.database.read(lambda tx: undoable(tx, GUILD, pit.now))
        assert await pit.problems() == []


async def test_undo_leaves_play_since_then_and_no_wallet_below_zero(pit, casino):
    winner, loser = await pit.join(1, 2)
    file = await imported(pit, casino, {1: 5000, 2: 5000, 3: 5000})
    newcomer = (await pit.change(3)).id
    await pit.play(winner, WIN, amount=100)
    await pit.play(loser, LOSS, LOSS, LOSS, amount=500, number=2)
    await pit.play(newcomer, LOSS, amount=100, number=3)
    ended = await undo(pit, casino, file)
    assert await wallets(pit) == {1: 1100, 2: 0, 3: 900}
    assert (ended.undone, int(ended.shortfall)) == (3, 500 * CHIP)
    assert (await pit.account(winner)).week_chips == 100 * CHIP


async def test_imports_are_undone_latest_first_within_a_week_and_a_season(pit, casino):
    await pit.join(1)
    previewed_first = await offer(pit, casino, {1: 7})
    earlier = await imported(pit, casino, {1: 9000})
    await casino.imports.confirm(request(pit), previewed_first)
    await casino.imports.finish(previewed_first)
    with pytest.raises(Refusal, match="the newer import"):
        await undo(pit, casino, earlier)
    await undo(pit, casino, previewed_first)
    assert await wallets(pit) == {1: 9000}
    assert (await pit.database.read(lambda tx: undoable(tx, GUILD, pit.now))).id == earlier

    pit.now += 7 * DAY_MS + 1
    with pytest.raises(Refusal, match="only for a week"):
        await undo(pit, casino, earlier)
    await restart(pit)
    assert await kept(pit) == set()
    file = await imported(pit, casino, {1: 5})
    await pit.database.write(lambda tx: servers.start_season(tx, GUILD, servers.Settings()))
    with pytest.raises(Refusal, match="not after a reset"):
        await undo(pit, casino, file)


async def test_erasure_and_a_later_reset_both_win_over_an_import(pit, casino):
    async def erase(user):
        await pit.change(user, lambda wallets, account: wallets.erase(account))

    _, second = await pit.join(1, 2)
    await erase(1)
    await imported(pit, casino, {2: 1500})
    file = await offer(pit, casino, dict.fromkeys(range(1, 6), 7))
    held = await pit.database.read(lambda tx: player_rows.rows(tx, second))
    assert held["awaiting_import"] == [{"amount": 700, "name": ""}]
    assert [change["amount"] for change in held["import_changes"]] == [500 * CHIP]
    await erase(2)
    assert await kept(pit) == {"imports", "import_rows"}
    assert not await pit.sql(f"SELECT 1 FROM import_rows WHERE user_id = {USERS + 2}")
    await casino.imports.confirm(request(pit), file)
    await one_batch(pit, casino, file)
    assert await wallets(pit) == {3: 7}
    await pit.database.write(lambda tx: servers.start_season(tx, GUILD, servers.Settings()))
    assert (await casino.imports.finish(file)).state == State.DROPPED
    assert await wallets(pit) == {3: 7}

    await offer(pit, casino, {3: 1})
    assert len(await kept(pit)) == 3
    await erase_everyone(pit.database, GUILD, pit.now)
    assert await kept(pit) == set()


async def test_the_audit_names_an_undo_that_no_import_accounts_for(pit, casino):
    (player,) = await pit.join(1)
    file = await imported(pit, casino, {1: 1500})
    await pit.sql("UPDATE import_changes SET amount = amount + 1")
    assert await pit.problems() == [
        f"import {file}: its change of 500.01 for player {player} is not in the ledger"
    ]
    await undo(pit, casino, file)
    await pit.change(1, lambda wallets, account: wallets.mint(account, Reason.UNDO, -1))
    assert await pit.problems() == [f"player {player} has had more imports undone than made"]
    await pit.sql("UPDATE ledger SET reason = 'take' WHERE wallet = -1")


async def test_a_database_that_fails_part_way_says_that_the_import_goes_on(
    pit, casino, monkeypatch
):
    async def away(*_):
        raise Unavailable("away", None)

    file = await offer(pit, casino, {1: 5})
    await casino.imports.confirm(request(pit), file)
    with monkeypatch.context() as patch:
        patch.setattr(pit.database, "write", away)
        with pytest.raises(Unavailable, match="will continue"):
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
    found = await overview(casino.database, GUILD, casino.clock.now())
    periods = found.today, found.today - 1, found.today - 5
    assert [found.since(day) for day in periods] == [(1, 2), (1, 3), (2, 5)]
    assert +found.made == {"start": 3000 * CHIP, "grant": MAX_BALANCE // 2}
    assert (found.wallets, found.won) == (3, -80 * CHIP)

    await pit.database.write(lambda tx: servers.start_season(tx, GUILD, servers.Settings()))
    found = await overview(casino.database, GUILD, casino.clock.now())
    assert (found.held, found.won) == (3000 * CHIP, -80 * CHIP)
