"""Several players: whose table, when the cards come, and leaving."""

from bot.casino.parsing.stakes import TypedBet
from tests.cogs.rounds import DAY, TWO_WIN, WIN, finish, offered, together, told
from tests.simulated import buttons, private, text


async def test_a_stranger_gets_a_table_of_their_own_at_once(club):
    first, second = await club.play(club.ann, cards=WIN), await club.play(club.bob, cards=WIN)
    assert "Table 1" in text(first)
    assert "Table 2" in text(second)
    assert "Ann" not in text(second)
    assert offered(club, first) == offered(club, second) >= {"Stand"}


async def test_someone_elses_press_gets_a_private_note_on_how_to_join(club):
    table = await club.play(club.ann, cards=WIN)
    for label in ("Hit", "Hint"):
        assert "Press Join" in private(await club.press(club.bob, table, label))
    assert club.shows(table) == text(table)
    await club.press(club.ann, table, "Stand")
    for label in ("Again", "½"):
        assert "Press Join" in private(await club.press(club.bob, table, label))
    assert "/blackjack history" in private(await club.press(club.bob, table, "Review"))
    assert "/blackjack play" in await told(club, club.bob, "leave")


async def test_a_friend_joins_mid_round_and_cards_come_when_both_have_bet(club):
    table = await club.play(club.ann, cards=WIN)
    await club.bet(club.bob, table, "50")
    assert "Bob · next bet 50" in club.shows(table)
    assert "dealt in" in private(await club.press(club.bob, table, "Hit"))
    assert "Leave to take it back" in private(await club.press(club.bob, table, "Join"))
    await club.press(club.ann, table, "Stand")
    assert "balance 1,100" in club.shows(table)
    club.cards.next(TWO_WIN)
    await club.press(club.ann, table, "Again")
    for player in (club.bob, club.ann):
        await club.press(player, table, "Stand")
    assert [await club.balance(p) for p in (club.ann, club.bob)] == [1200, 1050]


async def test_a_round_waits_bet_seconds_and_whoever_misses_it_loses_their_seat(club):
    table = await finish(club, club.ann)
    await club.bet(club.bob, table)
    club.cards.next(WIN, WIN)
    await club.env.advance_time(13)
    assert "balance 1,100" in club.shows(table)
    await club.env.advance_time(3)
    await club.press(club.bob, table, "Stand")
    await club.press(club.bob, table, "Again")
    assert "Stand" in offered(club, table)
    assert "no seat" in await told(club, club.ann, "leave")


async def test_a_seat_lapses_a_minute_after_its_last_round(club):
    await finish(club, club.ann)
    await club.env.advance_time(55)
    assert "Table 2" in text(await club.play(club.bob, cards=WIN))
    await club.env.advance_time(6)
    assert "Table 1" in text(await club.play(club.cy, cards=WIN))


async def test_again_and_bet_take_a_seat_again_however_old_the_message(club):
    table = await finish(club, club.ann)
    club.cards.next(WIN, WIN)
    await club.env.advance_time(30 * DAY)
    await club.press(club.ann, table, "Again")
    await club.press(club.ann, table, "Stand")
    await club.env.advance_time(30 * DAY)
    await club.bet(club.bob, table)
    await club.press(club.bob, table, "Stand")
    assert [await club.balance(p) for p in (club.ann, club.bob)] == [1200, 1100]


async def test_a_table_opened_for_friends_waits_for_them(club):
    table = (await club.ask(club.ann, "table")).response
    club.cards.next(TWO_WIN)
    await club.bet(club.ann, table)
    await club.bet(club.bob, table)
    assert offered(club, table) == {"Join", "Bet", "Leave", "Match"}
    await club.env.advance_time(16)
    assert "Q♦" in club.shows(table)


async def test_players_share_only_when_the_tables_are_used_up_and_seats_run_out(club):
    await club.manage("rules", tables=1, seats=2)
    await club.play(club.ann, cards=WIN)
    joined = await club.ask(club.bob, "play", bet="100")
    assert "Table 1" in text(joined.response)
    assert "round 2" in private(joined)
    assert "another channel" in await told(club, club.cy, "play", bet="100")
    for label in ("Join", "Bet"):
        assert "/blackjack play" in private(await club.press(club.cy, joined.response, label))
    assert await club.balance(club.cy) == 1000


async def test_together_two_presses_on_one_picture_both_count(club):
    table = await together(club, TWO_WIN, club.ann, club.bob)
    stand = buttons(table)["Stand"]
    await club.press_id(club.bob, table, stand)
    assert "finished" in private(await club.press(club.bob, table, "Hit"))
    await club.press_id(club.ann, table, stand)
    assert club.shows(table).count("balance 1,100") == 2


async def test_a_button_that_only_another_seat_may_use_is_refused_with_ones_own_moves(club):
    table = await together(club, "8S TD 6H 8D 7D TC", club.ann, club.bob)
    assert "You can hit" in private(await club.press(club.bob, table, "Split"))


async def test_in_turns_seats_wait_and_a_slow_player_gets_one_ping_that_is_tidied(club):
    await club.manage("rules", pace="turns")
    table = await together(club, TWO_WIN, club.ann, club.bob)
    assert "not your turn" in private(await club.press(club.bob, table, "Stand"))
    await club.press(club.ann, table, "Stand")
    await club.env.advance_time(40)
    _, ping = club.channel.history()
    assert [user.id for user in ping.mentions] == [club.bob.id]
    await club.press(club.bob, table, "Stand")
    assert len(club.channel.history()) == 1
    assert club.shows(table).count("balance 1,100") == 2


async def test_leaving_refunds_an_undealt_bet(club):
    table = (await club.ask(club.ann, "table")).response
    await club.bet(club.bob, table, "60", pairs="5")
    assert "65 is back" in private(await club.press(club.bob, table, "Leave"))
    assert await club.balance(club.bob) == 1000
    assert "Bob · left · bet of 65 returned" in club.shows(table)


async def test_leaving_stands_a_dealt_hand_and_refunds_only_the_next_bet(club):
    table = await club.play(club.ann, cards=WIN)
    await club.bet(club.ann, table, "30")
    note = await told(club, club.ann, "leave")
    assert "30 is back" in note
    assert "stands" in note
    assert "balance 1,100" in club.shows(table)


async def test_leave_claims_no_stand_for_a_hand_that_is_over(club):
    table = await together(club, "TS TD 9H KS QD 8C 5D", club.ann, club.bob)
    await club.press(club.ann, table, "Hit")
    assert "stands" not in await told(club, club.ann, "leave")
    await club.press(club.bob, table, "Stand")
    assert private(await club.press(club.bob, table, "Leave")) == "You have left table 1."


async def test_a_leave_that_the_deal_overtook_stands_nothing_and_says_so(club):
    table = (await club.ask(club.ann, "table")).response
    club.cards.next(WIN)
    await club.bet(club.ann, table)
    leave = buttons(club.now(table))["Leave"]
    await club.env.advance_time(16)
    assert "still have your seat" in private(await club.press_id(club.ann, table, leave))
    assert "Stand" in offered(club, table)


async def test_nobody_waits_for_a_player_who_has_left_or_moved_to_another_table(club):
    table = await together(club, TWO_WIN, club.ann, club.bob)
    for player in (club.ann, club.bob):
        await club.press(player, table, "Stand")
    await club.bet(club.bob, await club.play(club.cy, cards=WIN))
    club.cards.next(WIN)
    await club.press(club.ann, table, "Again")
    assert "Stand" in offered(club, table)


async def test_leave_gives_up_every_seat_in_the_channel(club):
    await club.play(club.ann, cards=WIN)
    await club.bet(club.ann, await club.play(club.bob, cards=WIN), "40")
    note = await told(club, club.ann, "leave")
    assert "table 1" in note
    assert "table 2" in note
    assert await club.balance(club.ann) == 1100


async def test_leave_claims_no_refund_when_the_deal_got_there_first(club, monkeypatch):
    await club.manage("rules", seats=2)
    table = (await club.ask(club.ann, "table")).response
    club.cards.next(TWO_WIN)
    await club.bet(club.ann, table)
    games = club.bot.get_cog("Betting").seating
    leave = games.leave

    async def leave_just_after_bobs_bet(visit, number, keep_hand):
        bobs = visit._replace(user=club.bob.id, name="Bob", interaction=1)
        await games.bet(bobs, number, TypedBet("100"))
        return await leave(visit, number, keep_hand)

    monkeypatch.setattr(games, "leave", leave_just_after_bobs_bet)
    note = await told(club, club.ann, "leave")
    assert "back in your wallet" not in note
    assert "stands" in note
    assert await club.balance(club.ann) == 900


async def test_a_form_sent_after_its_table_moved_down_still_bets_there(club):
    old = await club.play(club.ann, cards=WIN)
    await club.press(club.bob, old, "Join")
    form = await club.press(club.bob, old, "Bet")
    new = (await club.ask(club.ann, "table")).response
    await club.bob.submit_modal(form, {"main": "50"})
    assert "Bob · next bet 50" in club.shows(new)
    assert not offered(club, old)


async def test_a_friend_who_leaves_is_shown_until_the_deal_after(club):
    table = await together(club, TWO_WIN, club.ann, club.bob)
    for who in club.ann, club.bob:
        await club.press(who, table, "Stand")
    await club.press(club.bob, table, "Leave")
    assert club.shows(table).count("· left") == 1
    await club.press(club.cy, table, "Join")
    club.cards.next(WIN, WIN)
    await club.ask(club.ann, "leave")  # which deals to Cy
    assert ("Ann · left" in club.shows(table), "Bob · left" in club.shows(table)) == (True, False)
    for label in "Stand", "Again":
        await club.press(club.cy, table, label)
    assert "· left" not in club.shows(table)
