"""What players see, and what their old buttons do, once the host has restored a backup."""

from tests.cogs.restoring import back_up, restore
from tests.cogs.rounds import LOSS, WIN, finish, offered
from tests.simulated import buttons, private, text


async def test_a_voided_hand_is_shown_and_no_older_button_acts_on_a_new_round(club):
    table = await club.play(club.ann, cards=WIN)
    backup = await back_up(club)
    await club.press(club.ann, table, "Stand")
    lost = await club.play(club.bob, "500", WIN)  # at table 2, which the backup lacks
    hit = buttons(lost)["Hit"]
    await club.press(club.bob, lost, "Stand")
    finished = buttons(club.now(lost))
    form = await club.press_id(club.bob, lost, finished["Bet"])
    await restore(club, backup)

    notice = club.channel.last_message
    assert "restored a backup" in text(notice)
    assert "Ann got 100 back" in text(notice)
    assert (offered(club, table), "moved down" in club.shows(table)) == (set(), True)
    assert (await club.balance(club.ann), await club.balance(club.bob)) == (1000, 1000)
    assert "did nothing" in private(await club.press_id(club.bob, lost, hit))

    await club.env.advance_time(5)
    await club.bet(club.ann, notice)  # so that Bob gets table 2 again
    new = await club.play(club.bob, "10", LOSS)
    assert buttons(new)["Hit"] == hit  # the very same table, round and version
    await club.restart()
    assert "did nothing" in private(await club.press_id(club.bob, lost, hit))
    await club.press(club.bob, new, "Stand")
    await club.env.advance_time(5)
    assert "did nothing" in private(await club.press_id(club.bob, lost, finished["Again"]))
    assert "did nothing" in private(await club.press_id(club.bob, lost, finished["Bet"]))
    assert "did nothing" in private(await club.bob.submit_modal(form, {"main": "all"}))
    assert "was undone" in private(await club.press_id(club.bob, lost, finished["Review"]))
    assert await club.balance(club.bob) == 990


async def test_an_idle_table_moves_when_pressed_and_its_rounds_can_still_be_reviewed(club):
    table = await finish(club, club.ann)
    await club.env.advance_time(20)  # by then it is saved that the result was shown
    await restore(club, await back_up(club))
    assert len(club.channel.history()) == 1
    assert "Stand" in private(await club.press(club.ann, table, "Review"))
    assert "did nothing" in private(await club.press(club.ann, table, "Again"))
    new = club.channel.last_message
    assert "restored a backup" in text(new)
    club.cards.next(WIN)
    await club.press(club.ann, new, "Join")
    await club.env.advance_time(16)
    await club.press(club.ann, new, "Stand")
    assert "restored" not in club.shows(new)
    assert "Table 1, round 2" in private(await club.ask(club.ann, "verify"))
    assert await club.balance(club.ann) == 1200
