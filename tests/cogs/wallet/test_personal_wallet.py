"""What the personal wallet shares with nobody, and what the host's commands do with it."""

import json
import logging

from tests.cogs.direct import in_dm
from tests.cogs.erasing import erase
from tests.cogs.practice import Sheet
from tests.cogs.restoring import back_up, restore
from tests.cogs.rounds import DAY, WIN, finish, told
from tests.simulated import buttons, private, text
from tests.store.commands import cutcard


async def test_records_and_puzzles_work_and_link_no_strangers(club):
    for member in club.cy, club.bob:
        dm, user = in_dm(club, member)
        await finish(dm, user)
        sheet = await Sheet.open(dm, user, "puzzle")
        await sheet.solve("11011")
    assert "4/5" in sheet.text
    assert not any(word in sheet.text for word in ("player", "first", "%"))
    assert not (await sheet.press("Share")).response.ephemeral

    assert "+100" in await told(dm, user, "stats")
    assert "Table 1" in await told(dm, user, "history")
    assert dm.download(await dm.ask(user, "verify"))[0].endswith(".json")
    await (await Sheet.open(dm, user, "train")).answer()
    await club.env.advance_time(30)  # or it would count as a flood
    stranger = club.cy.user
    for command, options in {
        "leaderboard": {},
        "tournament": {},
        "give": {"member": stranger, "amount": "5"},
        "stats": {"member": stranger},
    }.items():
        assert "only in a server" in await told(dm, user, command, **options)
    assert await club.balance(club.bob) == 1000
    assert "no finished round" in await told(club, club.bob, "stats")


async def test_a_break_in_a_server_offers_to_cover_the_personal_wallet(club):
    dm, bob = in_dm(club, club.bob)
    waiting = (await dm.ask(bob, "table")).response
    await dm.bet(bob, waiting)
    question = (await club.ask(club.bob, "break", duration="30d")).response
    await club.press(club.bob, question, "Start the break")
    assert "at stake" in await told(dm, bob, "balance")
    await club.env.advance_time(1)
    await club.press(club.bob, question, "Lock my personal wallet too")
    assert "Your personal wallet is on a break" in text(question)
    assert "at stake" not in await told(dm, bob, "balance")
    assert "on a break" in await told(dm, bob, "play", bet="5")
    assert buttons((await club.ask(club.bob, "break", duration="1d")).response) == {}

    dm, cy = in_dm(club, club.cy)
    assert buttons((await dm.ask(cy, "break", duration="1d")).response) == {}
    await finish(club, club.cy)


async def test_download_export_restore_and_erasure(club):
    (dm, bob), (other, cy) = in_dm(club, club.bob), in_dm(club, club.cy)
    await finish(dm, bob)
    assert "in a DM with me" in await told(club, club.bob, "mydata")
    offer = (await dm.ask(bob, "mydata")).response
    account = json.loads(dm.download(await dm.press(bob, offer, "Download"))[1])["account"]
    assert (account["guild"], account["balance"]) == ("personal", 110_000)
    link = f"https://discord.com/channels/@me/{dm.channel.id}"
    assert '"round_ended"' in (await cutcard(club.url, "export", "--channel", link)).out

    table = await other.play(cy, cards=WIN)
    await restore(club, await back_up(club))
    assert "before the host restored" in private(await other.press(cy, table, "Stand"))
    assert buttons(other.now(table)) == {}
    assert "Join" in buttons(other.channel.history()[-1])
    assert "1,000" in await told(other, cy, "balance")

    await erase(dm, bob)
    assert "You have 0" in await told(dm, bob, "balance")
    assert (await cutcard(club.url, "erase", "--personal", "--everyone")).status == 2
    assert (await cutcard(club.url, "erase", "--personal", "--user", cy.id)).status == 0
    assert "no personal wallet" in await told(other, cy, "mydata")


async def test_the_personal_place_is_never_a_server_that_left(club, caplog):
    dm, bob = in_dm(club, club.bob)
    await dm.ask(bob, "daily")
    await club.env.advance_time(31 * DAY)
    assert "1,500" in await told(dm, bob, "balance")
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
