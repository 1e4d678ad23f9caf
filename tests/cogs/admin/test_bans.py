"""Bans: the leaderboards, the list, and the seats of the banned."""

from tests.cogs.panel import Panel, upload
from tests.cogs.rounds import TWO_WIN, WIN, finish, offered, together
from tests.simulated import open_club, private, text


async def test_a_leader_can_be_banned_off_every_board_and_is_listed_until_unbanned(database_url):
    async def boards():
        found = []
        for by in ("profit", "chips"):
            for period in ("all time", "this week"):
                await club.env.advance_time(30)
                shown = await club.ask(club.cy, "leaderboard", by=by, period=period)
                found.append(text(shown.response))
        return found

    async with open_club(database_url, workers=False) as club:
        await finish(club, club.bob, bet="500")
        await finish(club, club.cy)
        menu = Panel(club, await club.manage("ban"))
        await menu.choose("leader", str(club.bob.id))
        assert "Bob is banned" in menu.text
        assert all("Bob" not in b and "Cy ranks 1 of 1" in b for b in await boards())
        listed = Panel(club, await club.manage("unban"))
        assert "- Bob" in listed.text
        await listed.choose("Unban", str(club.bob.id))
        assert "Nobody is banned" in listed.text
        assert all("Cy ranks 2 of 2" in board for board in await boards())


async def test_a_board_never_invites_someone_who_may_not_play(club):
    async def board(who):
        return text((await club.ask(who, "leaderboard")).response)

    assert "earns one" in await board(club.bob)
    await club.manage("ban", member=club.bob)
    await club.ask(club.cy, "break", duration="1h")
    for barred in (club.bob, club.cy):
        assert "earns one" not in await board(barred)
    assert "no wallet" in private(await club.manage("ledger", member=club.bob))


async def test_a_ban_on_someone_imported_without_a_name_is_recorded_by_their_id(club):
    user = "123456789012345678"
    await (await upload(club, f"user_id,balance\n{user},5")).press("Import")
    await Panel(club, await club.manage("ban")).choose("leader", user)
    assert f"by Ann\n{user}" in private(await club.manage("ledger"))


async def test_the_list_of_bans_has_pages(club):
    for number in range(11):
        await club.manage("ban", member=club.member(f"Cheat {number:02}"))
    assert "list with /blackjack-admin unban" in private(await club.manage("status"))
    listed = Panel(club, await club.manage("unban"))
    assert listed.text.count("Cheat") == 10
    await listed.press("Next")
    assert listed.text.endswith("- Cheat 10")


async def test_nobody_waits_for_a_banned_players_seat(club):
    for banned_when in ("mid-hand", "between rounds", "out of memory"):
        club.channel = club.guild.create_text_channel(banned_when.replace(" ", "-"))
        table = await together(club, TWO_WIN, club.bob, club.cy)
        if banned_when == "mid-hand":
            await club.manage("ban", member=club.cy)
        for player in (club.bob, club.cy):
            await club.press(player, table, "Stand")
        if banned_when == "out of memory":
            await club.restart()
        if banned_when != "mid-hand":
            await club.manage("ban", member=club.cy)
        club.cards.next(WIN)
        await club.press(club.bob, table, "Again")
        assert "Stand" in offered(club, table), banned_when
        await club.press(club.bob, table, "Stand")
        await club.manage("unban", member=club.cy)


async def test_a_second_ban_or_a_take_from_no_wallet_is_refused_and_leaves_no_record(club):
    await club.manage("ban", member=club.bob)
    assert "banned already" in private(await club.manage("ban", member=club.bob))
    for member in (club.bob, club.cy):
        assert "no wallet" in private(await club.manage("take", member=member, amount="5"))
    assert await club.bot.casino.bank.find(club.guild.id, club.cy.id) is None
    assert private(await club.manage("ledger")).count(" by Ann") == 1
