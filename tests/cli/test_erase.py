from bot.engine.chips import CHIP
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
        assert (status, "Nothing is held" in error) == (2, True)
