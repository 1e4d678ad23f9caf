"""Looking stores nothing about a person, and only holding chips puts them on a leaderboard."""

from tests.cogs.erasing import erase
from tests.cogs.rounds import WIN, told
from tests.simulated import open_club, private, text

LOOKS = ("balance", "history", "stats", "leaderboard", "verify", "mydata", "help", "leave")


async def stored(club):
    return await club.database.read(lambda tx: tx.run("SELECT id, user_id FROM players"))


async def listed(club):
    boards = [
        await club.ask(club.ann, "leaderboard", by="chips", period=period)
        for period in ("all time", "this week")
    ]
    lines = [line for board in boards for line in text(board.response).splitlines()]
    return {line.split()[1] for line in lines if line[:1] in ("🥇", "🥈", "🥉")}


async def test_looking_and_being_refused_store_nothing_before_or_after_erasure(club):
    async def browse(who):
        for command in LOOKS:
            await club.env.advance_time(5)
            await club.ask(who, command)
        await club.ask(who, "give", member=club.ann, amount="5000")
        await club.ask(who, "break", duration="1 year")
        for bet in ("5000", "1", "lots"):
            assert (await club.ask(who, "play", bet=bet)).response.ephemeral
        assert "Side bets are off" in await told(club, who, "play", bet="5", perfect_pairs="5")
        assert "full" in private(await club.press(who, table, "Join"))

    await club.manage("rules", seats=1, side_bets=False)
    table = await club.play(club.ann, cards=WIN)
    await club.ask(club.bob, "daily")
    await erase(club, club.bob)
    before = await stored(club)
    await browse(club.bob)
    await browse(club.cy)
    assert "You have 0" in await told(club, club.bob, "balance")
    assert "You have 1,000" in await told(club, club.cy, "balance")
    assert await stored(club) == before
    assert await listed(club) == {"Ann"}


async def test_managing_or_being_banned_opens_no_wallet(database_url):
    async with open_club(database_url, workers=False) as club:
        await club.manage("ban", member=club.bob)
        await club.ask(club.cy, "break", duration="1 min")
        await club.manage("settings", starting_chips=200)
        assert await listed(club) == set()
        assert "banned" in await told(club, club.bob, "play", bet="5")
        await erase(club, club.bob)
        assert "banned" in await told(club, club.bob, "balance")
        await club.manage("unban", member=club.bob)
        await club.env.advance_time(60)
        for member in club.ann, club.bob, club.cy:
            assert "You now have 700" in await told(club, member, "daily")
        assert await listed(club) == {"Ann", "Bob", "Cy"}


async def test_a_ban_between_two_erasures_earns_no_fresh_start(club):
    await club.ask(club.bob, "daily")
    await erase(club, club.bob)
    await club.manage("ban", member=club.bob)
    await erase(club, club.bob)
    await club.manage("unban", member=club.bob)
    assert "A rescue: 100 chips. You now have 100" in await told(club, club.bob, "daily")
