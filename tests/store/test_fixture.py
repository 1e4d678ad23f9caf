"""The releases' databases. tests/process/test_upgrade.py plays on in them."""

import pytest

from bot.engine.money import CHIP
from bot.store import connect, servers
from bot.store.account import Barred
from bot.store.ledger.wallets import Wallets
from tests.fixtures.make import CHANNELS, USERS
from tests.fixtures.released import SCHEMAS, restore
from tests.loopback.fake import FIRST_USER_ID
from tests.loopback.world import FIRST_CHANNEL_ID
from tests.store.commands import cutcard
from tests.store.pit import Pit, opened


async def test_it_is_audited_as_it_is_and_left_so(database_url):
    await restore(database_url)
    async with connect.existing(database_url, or_older=True) as database:
        old = Pit(database, database_url)
        before = await old.contents()
        status, out, _ = await cutcard(database_url, "audit")
        assert (status, "tables 4" in out) == (0, True)
        assert await old.contents() == before

        await old.sql("UPDATE players SET balance = balance + 50 WHERE name = 'Friend'")
        status, out, _ = await cutcard(database_url, "audit")
        assert (status, "0.5 out of place" in out) == (1, True)

        await database.own(1, [0])  # as the older bot would
        assert (await cutcard(database_url, "audit")).status == 1


async def test_its_backup_is_one_that_the_older_release_can_open(database_url, tmp_path):
    await restore(database_url)
    assert (await cutcard(database_url, "backup", tmp_path / "copy.db")).status == 0
    contents = []
    for url in (database_url, f"sqlite:///{tmp_path}/copy.db"):
        async with connect.existing(url, or_older=True) as database:
            contents.append(await Pit(database, url).contents())
    assert contents[0] == contents[1]
    assert dict(contents[1]["meta"])["schema"] == "1"


@pytest.mark.parametrize("release", SCHEMAS)
async def test_its_settings_rules_ban_break_and_erasure_still_hold(database_url, release):
    await restore(database_url, release)
    assert (await cutcard(database_url, "audit")).status == 0
    async with opened(database_url) as pit:
        [(guild, then)] = await pit.sql("SELECT guild, MAX(at) FROM actions GROUP BY guild")
        server = await pit.database.read(lambda tx: servers.load(tx, guild))
        assert server.settings == servers.Settings(daily_chips=1500 * CHIP, unit="ducats")
        shared = server.rules(FIRST_CHANNEL_ID + CHANNELS.index("shared"))
        assert (server.rules().decks, server.rules().hit_soft_17) == (2, False)
        assert (shared.decks, shared.hit_soft_17) == (2, True)

        for name, why in [("Banned", "banned"), ("Resting", "break"), ("Erased", "break")]:
            who = guild, FIRST_USER_ID + USERS.index(name), name
            account = await pit.database.write(lambda tx, w=who: Wallets(tx, then).enter(*w))
            with pytest.raises(Barred, match=why):
                account.check_welcome(then)
