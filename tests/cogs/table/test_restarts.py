"""The bot is replaced in each phase of a round, and the same buttons finish the same hand."""

from tests.cogs.rounds import TWO_WIN, WIN, finish, offered, together, told
from tests.simulated import buttons, open_club, private, text


async def test_a_restart_before_every_press_of_a_round(database_url):
    async with open_club(database_url, workers=False) as club:
        table = await club.play(club.ann, cards="8S AH 8D 6C 3C TD 9S")
        club.cards.next(WIN)
        for label in ("Insurance", "Split", "Double", "Stand", "Again", "Stand"):
            before = club.now(table)
            await club.restart()
            await club.press_id(club.ann, table, buttons(before)[label])
            assert club.shows(table) != text(before)
        assert "balance 1,250" in club.shows(table)
        assert len(club.channel.history()) == 1


async def test_a_restart_while_gathering_with_a_form_open_and_with_bets_pending(club):
    table = (await club.ask(club.ann, "table")).response
    await club.restart()
    form = await club.press(club.bob, table, "Bet")
    await club.bet(club.ann, table)
    await club.env.advance_time(10)
    await club.restart()
    await club.bob.submit_modal(form, {"main": "100"})
    club.cards.next(TWO_WIN)
    await club.env.advance_time(10)
    assert "Stand" not in offered(club, table)
    await club.env.advance_time(6)
    for player in (club.ann, club.bob):
        await club.press(player, table, "Stand")
    assert club.shows(table).count("balance 1,100") == 2


async def test_a_restart_keeps_a_bet_made_mid_round(club):
    table = await club.play(club.ann, cards=WIN)
    await club.bet(club.bob, table)
    await club.restart()
    await club.press(club.ann, table, "Stand")
    await club.restart()
    club.cards.next(WIN)
    await club.env.advance_time(16)
    await club.press(club.bob, table, "Stand")
    assert await club.balance(club.bob) == 1100


async def test_a_restart_gives_a_full_new_timer(club):
    table = await club.play(club.ann, cards=WIN)
    await club.env.advance_time(595)
    await club.restart()
    await club.env.advance_time(595)
    assert "Stand" in offered(club, table)
    await club.env.advance_time(6)
    assert "balance 1,100" in club.shows(table)


async def test_a_restart_keeps_whose_turn_it_is(club):
    await club.manage("rules", pace="turns")
    table = await together(club, TWO_WIN, club.ann, club.bob)
    await club.restart()
    assert "not your turn" in private(await club.press(club.bob, table, "Stand"))
    await club.press(club.ann, table, "Stand")
    await club.env.advance_time(30)
    await club.restart()
    await club.press(club.bob, table, "Stand")
    assert club.shows(table).count("balance 1,100") == 2
    assert len(club.channel.history()) == 1  # the ping from before the restart is gone


async def test_a_restart_while_paused(club):
    table = await club.play(club.ann, cards="5S 9H 6S 8C KD")
    club.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    await club.env.advance_time(700)
    await club.restart()
    await club.env.advance_time(300)
    club.env.backend.faults.clear()
    await club.press(club.ann, table, "Double")
    assert "balance 1,200" in club.shows(table)


async def test_a_restart_posts_a_table_whose_message_has_gone(club):
    table = await club.play(club.ann, cards=WIN)
    club.env.backend.delete_message(club.channel.id, table.id)
    await club.restart()
    await club.press(club.ann, club.channel.last_message, "Stand")
    assert await club.balance(club.ann) == 1100


async def test_a_finished_round_can_be_reviewed_after_a_restart(club):
    table = await finish(club, club.ann)
    await club.restart()
    assert "Stand" in private(await club.press(club.ann, table, "Review"))


async def test_the_restart_notice_is_true(club):
    table = await club.play(club.ann, cards=WIN)
    await club.bot.dispatcher.close()
    assert "restarting" in private(await club.press(club.ann, table, "Hit"))
    await club.restart()
    await club.press(club.ann, table, "Stand")
    assert "1,100" in await told(club, club.ann, "balance")
