import re

from bot.engine.money import CHIP
from bot.store import servers
from bot.store.servers import Settings
from tests.store.commands import cutcard
from tests.store.pit import GUILD, USERS, WIN, opened


async def test_the_host_erases_someone_once_nothing_is_at_stake(database_url):
    async with opened(database_url) as pit:
        (ann,) = await pit.join(1)
        erase = pit.url, "erase", "--server", GUILD, "--user", USERS + 1
        await pit.deal(ann, WIN)
        status, _, error = await cutcard(*erase)
        assert (status, "10 at stake" in error) == (2, True)
        assert (await pit.account(ann)).balance == 990 * CHIP

        await pit.finish()
        assert (await cutcard(*erase)).status == 0
        account = await pit.account(ann)
        assert (account.user_id, account.name, account.balance) == (None, None, 0)
        assert await pit.problems() == []
        status, _, error = await cutcard(*erase)
        assert (status, "Nothing is stored" in error) == (2, True)


async def test_everyone_is_erased_mid_hand_and_starts_afresh_but_for_breaks_and_bans(database_url):
    def ban(_, account):
        account.banned = 1

    def rest(_, account):
        account.break_until = 2**50

    async with opened(database_url) as pit:
        erase = pit.url, "erase", "--server", GUILD, "--everyone"
        status, _, error = await cutcard(*erase)
        assert (status, "Nothing is stored" in error) == (2, True)
        ann, bob, *_ = await pit.join(*range(1, 61))
        elsewhere = await pit.change(1, guild=GUILD + 1)
        await pit.deal(ann, WIN)
        await pit.deal(bob, WIN, number=2)
        await pit.damage(2)
        await pit.change(3, ban)
        await pit.change(4, rest)
        await pit.change(5, lambda wallets, account: wallets.erase(account))
        settings = Settings(starting_chips=7 * CHIP, unit="clams")
        await pit.database.write(lambda tx: servers.save_settings(tx, GUILD, settings))
        await pit.sql(
            "INSERT INTO imports"
            " (id, guild, state, season, until, members, total, manager, applied)"
            " VALUES (1, ?, 'previewed', 0, 0, 1, '5', NULL, 0)",
            GUILD,
        )
        await pit.sql("INSERT INTO import_rows VALUES (1, ?, 500, 'Player 99')", USERS + 99)

        assert (await cutcard(*erase)).out == f"Erased 59 people in server {GUILD}.\n"
        everything = await pit.contents()
        assert not re.search("Player [2-9]|clams", repr(everything))
        assert len(everything["erased"]) == 3  # the ban, the break, and the earlier erasure
        assert await pit.account(elsewhere.id) == elsewhere
        assert await pit.problems() == []

        back = [await pit.change(user) for user in range(1, 6)]
        assert [(account.balance, account.rounds) for account in back] == [(1000 * CHIP, 0)] * 5
        assert [account.banned for account in back] == [0, 0, 1, 0, 0]
        assert [account.break_until for account in back] == [0, 0, 0, 2**50, 0]
        assert await pit.problems() == []
