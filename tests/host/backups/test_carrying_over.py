"""The breaks, bans and erasures that a restore keeps from the database that it replaces."""

import os
import shutil
import sqlite3
from contextlib import asynccontextmanager, closing
from itertools import count

import pytest

from bot.casino.server_erasure import erase_everyone
from bot.cli._time import now
from bot.engine.money import CHIP
from bot.store import servers
from bot.store.ledger.movements import Reason
from bot.store.ledger.wallets import Wallets
from tests.fixtures import released
from tests.fixtures.make import USERS as NAMES
from tests.loopback.fake import FIRST_USER_ID
from tests.store.commands import cutcard
from tests.store.pit import GUILD, USERS, opened

DAY_MS = 86_400_000
SOON, LATER = now() + DAY_MS, now() + 9 * DAY_MS


class Host:
    """Has one casino, and keeps backups of it by name."""

    def __init__(self, url, folder):
        self.url, self.folder = url, folder

    @asynccontextmanager
    async def running(self):
        async with opened(self.url) as pit:
            pit.now, pit.interactions = now(), count(now())
            yield pit

    async def back_up(self, name):
        assert (await cutcard(self.url, "backup", self.folder / name)).status == 0

    async def restore(self, name):
        status, out, err = await cutcard(self.url, "restore", self.folder / name)
        assert status == 0, err
        return out

    async def people(self):
        async with opened(self.url) as pit:
            found = await pit.sql("SELECT user_id FROM players WHERE user_id IS NOT NULL")
        return sorted(user - USERS for (user,) in found)


@pytest.fixture
def host(database_url, tmp_path):
    return Host(database_url, tmp_path)


@pytest.fixture
def sqlite_host(tmp_path):
    return Host(f"sqlite:///{tmp_path}/cutcard.db", tmp_path)


def erase(wallets, account):
    return wallets.erase(account)


def bar(break_until=0, banned=0):
    def work(_, account):
        account.break_until, account.banned = break_until, banned

    return work


async def bars(pit, *users):
    """Return the break and the ban that each user meets, if they come to play."""
    accounts = [await pit.change(user) for user in users]
    return [(account.break_until, account.banned) for account in accounts]


async def register(pit, user):
    """Make a record that has no wallet, as training does."""

    async def work(tx):
        wallets = Wallets(tx, pit.now)
        await wallets.register(GUILD, USERS + user, f"Player {user}")
        await wallets.save()

    await pit.database.write(work)


async def test_breaks_and_bans_stay_and_only_a_later_unban_lifts_one(host):
    async with host.running() as pit:
        for user, work in enumerate([bar(SOON), bar(LATER), bar(), bar(0, 1), bar(0, 1), bar()], 1):
            await pit.change(user, work)
        await host.back_up("monday")
        for user, work in enumerate([bar(LATER), bar(SOON), bar(0, 1), bar(), bar()], 1):
            await pit.change(user, work)
        await pit.database.write(lambda tx: servers.record_action(tx, GUILD, 9, 1, "unban", 4, {}))
        for user in (6, 7, 8):  # the last two are not in the backup
            await pit.change(user, bar(SOON, 1))
        for user in (6, 8):
            await pit.change(user, erase)
    assert "breaks 3, bans and unbans 4, erasures 1." in await host.restore("monday")
    assert await host.people() == [1, 2, 3, 4, 5, 7]
    async with host.running() as pit:
        assert await bars(pit, 1, 2, 3, 4, 5) == [(LATER, 0), (LATER, 0), (0, 1), (0, 0), (0, 1)]
        assert await bars(pit, 6, 7, 8) == [(SOON, 1)] * 3
        assert (await pit.change(7)).balance == 1000 * CHIP


async def test_erased_people_and_servers_stay_erased(host, tmp_path):
    async with host.running() as pit:
        await pit.join(1, 2, 3)
        await register(pit, 4)
        await pit.change(5, guild=GUILD + 1)
        await pit.change(6, bar(LATER), guild=GUILD + 1)
        await pit.database.write(
            lambda tx: servers.save_settings(tx, GUILD + 1, servers.Settings(unit="ducats"))
        )
        await pit.deal(1)
        await host.back_up("monday")
        await pit.finish()
        for user in (1, 2, 4):
            await pit.change(user, erase)
        await pit.join(2, 4)  # who come back, as new records
        await erase_everyone(pit.database, GUILD + 1, pit.now)
    assert "erasures 5." in await host.restore("monday")
    async with host.running() as pit:
        contents = repr(await pit.contents())
        gone = [(f"Player {user}", str(USERS + user)) for user in (1, 2, 4, 5, 6)]
        assert [word for pair in gone for word in (*pair, "ducats") if word in contents] == []
        assert [(await pit.change(user)).balance for user in (1, 2, 3)] == [0, 0, 1000 * CHIP]
        assert (await pit.change(6, guild=GUILD + 1)).break_until == LATER
        await pit.change(5, guild=GUILD + 1)  # the server comes back
        await host.back_up("tuesday")
    assert "erasures 0." in await host.restore("tuesday")


async def test_a_number_that_was_given_out_twice_erases_only_its_own_player(sqlite_host):
    host = sqlite_host
    async with host.running() as pit:
        await pit.join(1)
        await host.back_up("monday")
        await pit.join(2)
        await register(pit, 3)
        await pit.join(4)
        await pit.change(5, guild=GUILD + 1)
        await host.back_up("wednesday")
        await pit.change(4, erase)
        await pit.join(4)
        await erase_everyone(pit.database, GUILD + 1, pit.now)
    await host.restore("monday")
    async with host.running() as pit:
        assert await pit.join(8, 9) == [2, 3]
        for user in (8, 9):
            await pit.change(user, erase)
    await host.restore("wednesday")
    assert await host.people() == [1, 2, 3]


async def test_an_earlier_copy_does_not_erase_somebody_who_has_come_back(sqlite_host, tmp_path):
    async with sqlite_host.running() as pit:
        await pit.change(1, erase)
        await sqlite_host.back_up("monday")
        await pit.change(1, lambda wallets, account: wallets.mint(account, Reason.DAILY, 500))
        await sqlite_host.back_up("tuesday")
    shutil.copy(tmp_path / "monday", tmp_path / "cutcard.db")
    await sqlite_host.restore("tuesday")
    assert await sqlite_host.people() == [1]


async def test_another_casino_passes_on_what_it_knows_of_people_but_not_of_numbers(
    sqlite_host, tmp_path
):
    real = Host(f"sqlite:///{tmp_path}/real.db", tmp_path)
    async with real.running() as pit, sqlite_host.running() as mistaken:
        mistaken.now = pit.now
        await pit.join(1, 2, 3)
        await real.back_up("real")
        await mistaken.change(9, erase)
        await mistaken.change(3, bar(SOON))
        await mistaken.change(3, erase)
        await mistaken.change(2, bar(LATER, 1))
    assert "It was another casino" in await sqlite_host.restore("real")
    assert await sqlite_host.people() == [1, 2]
    async with sqlite_host.running() as pit:
        assert await bars(pit, 1, 2, 3) == [(0, 0), (LATER, 1), (SOON, 0)]


async def test_the_first_releases_database_is_read_as_it_is(sqlite_host, tmp_path):
    await released.restore(sqlite_host.url)
    with closing(sqlite3.connect(tmp_path / "cutcard.db")) as old, old:
        old.execute("UPDATE players SET banned = 1 WHERE name = 'Friend'")
    assert (await sqlite_host.restore(released.file(1, ".db"))).count("unbans 1, erasures 0.\n")
    async with sqlite_host.running() as pit:
        friend = FIRST_USER_ID + NAMES.index("Friend")
        assert await pit.sql("SELECT banned FROM players WHERE user_id = ?", friend) == [(1,)]


async def test_a_damaged_database_gives_what_can_still_be_read(sqlite_host, tmp_path):
    file = tmp_path / "cutcard.db"

    async def join_many(tx):
        wallets = Wallets(tx, now())
        await wallets.open_empty(GUILD, {USERS + user: f"Player {user}!" for user in range(1, 400)})
        await wallets.save()

    async with sqlite_host.running() as pit:
        await pit.database.write(join_many)
        await sqlite_host.back_up("monday")
        for user in (1, 399):
            await pit.change(user, bar(LATER))
        await pit.database.scrub()
    with file.open("r+b") as bytes_:
        bytes_.seek(file.read_bytes().rindex(b"Player 200!") // 4096 * 4096)
        bytes_.write(b"\xff" * 4096)
    assert "breaks 2, bans and unbans 0, erasures 0. It is damaged" in await sqlite_host.restore(
        "monday"
    )
    os.truncate(file, 50)
    assert "no players that can be read, so breaks" in await sqlite_host.restore("monday")
