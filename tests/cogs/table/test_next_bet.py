"""Getting to the next round: Play, Claim, and the stake that was chosen for it."""

import json

import pytest

from tests.cogs.direct import in_dm
from tests.cogs.rounds import LOSS, TWO_WIN, WIN, finish, offered
from tests.simulated import buttons, private, text


async def test_play_with_no_bet_uses_the_last_stake_or_the_minimum_and_never_bets_twice(club):
    async def play():
        club.cards.next(LOSS)
        return (await club.ask(club.bob, "play")).response

    assert "Bet 5 · balance 995" in text(await play())
    table = await play()
    assert "Bet 5 · balance 995" in text(table)
    await club.press(club.bob, table, "Stand")
    await finish(club, club.bob, LOSS, "400")
    table = await play()
    assert "Bet 400 · balance 195" in text(table)
    await club.press(club.bob, table, "Stand")
    assert "Bet 5 · balance 190" in text(await play())


@pytest.mark.parametrize("command", ["daily", "balance"])
@pytest.mark.parametrize("is_in_a_dm", [False, True])
async def test_daily_and_balance_have_a_play_button(club, command, is_in_a_dm):
    place, bob = in_dm(club, club.bob) if is_in_a_dm else (club, club.bob)
    note = (await place.ask(bob, command)).response
    assert buttons(note.message)["Play"] == "bj:play"
    club.cards.next(WIN)
    table = (await place.press(bob, note, "Play")).response
    assert not table.ephemeral
    await place.press(bob, table, "Stand")
    assert "Won 5" in place.shows(table)


async def test_play_and_claim_work_for_anyone_from_a_public_message_and_leave_it_alone(club):
    post = (await club.ask(club.ann, "leaderboard")).response
    before = club.shows(post)
    assert "You now have 1,500" in private(await club.press_id(club.bob, post, "bj:claim"))
    club.cards.next(WIN)
    assert "Bob" in text((await club.press_id(club.bob, post, "bj:play")).response)
    await club.ask(club.cy, "break", duration="1h")
    assert not buttons((await club.ask(club.cy, "balance")).response.message)
    for shortcut in "bj:play", "bj:claim":
        assert "on a break" in private(await club.press_id(club.cy, post, shortcut))
    assert club.shows(post) == before


async def test_a_broke_player_is_offered_the_gift_then_the_rescue_then_told_when(club):
    for amount in 500, 100:
        claim = f"Claim {amount}"
        table = await finish(club, club.bob, LOSS, "all")
        assert offered(club, table) == {"Review", "Join", claim, "Bet"}
        await club.press(club.bob, table, claim)
        assert club.now(table).components[1].children[0].label == f"Again {amount // 10}"
        assert f"balance now {amount}\nRound" in club.shows(table)
    table = await finish(club, club.bob, LOSS, "all")
    assert offered(club, table) == {"Review", "Join", "Bet"}
    assert "Your next rescue comes <t:" in club.shows(table)
    await club.env.advance_time(3601)
    refusal = (await club.press(club.bob, table, "Bet")).response
    await club.press(club.bob, refusal, "Claim 100")
    assert "A rescue: 100" in text(club.now(refusal, club.bob))


async def test_among_friends_claim_is_beside_again(club):
    table = (await club.ask(club.ann, "table")).response
    club.cards.next("TS TD 9H KS 2D 8C")
    for who in club.ann, club.bob:
        await club.bet(who, table, "all")
    await club.env.advance_time(16)
    for who in club.ann, club.bob:
        await club.press(who, table, "Stand")
    assert offered(club, table) >= {"Again", "Claim"}
    assert "· left" not in club.shows(table)
    await club.press(club.bob, table, "Claim")
    assert "Claim" not in offered(club, table)
    assert "· left" not in club.shows(table)


async def test_a_doubled_stake_is_in_the_form_and_outlasts_a_friends_joining(club):
    table = await finish(club, club.ann)
    await club.press(club.ann, table, "×2")
    assert '"value": "200"' in json.dumps((await club.press(club.ann, table, "Bet")).modal)
    assert '"value": "5"' in json.dumps((await club.press(club.bob, table, "Bet")).modal)
    await club.press(club.bob, table, "Join")
    club.cards.next(TWO_WIN)
    await club.press(club.ann, table, "Again")
    assert "Bet 200 · balance 900" in club.shows(table)


@pytest.mark.parametrize("typed", ["50", "lots"])
async def test_a_change_of_bet_that_comes_after_the_deal_bets_nothing(club, typed):
    table = (await club.ask(club.ann, "table")).response
    club.cards.next(WIN)
    await club.bet(club.bob, table)
    form = await club.press(club.bob, table, "Bet")
    await club.env.advance_time(16)
    assert "cards were already" in private(await club.bob.submit_modal(form, {"main": typed}))
    assert await club.balance(club.bob) == 900


@pytest.mark.parametrize(("cards", "why"), [("AS AH KS 8C", "Even money"), ("9S AH KS 8C", "Insu")])
async def test_the_table_says_why_insurance_is_grey(club, cards, why):
    table = await club.play(club.bob, "all", cards)
    assert not any(label.startswith("Insurance") for label in offered(club, table))
    (line,) = [line for line in text(table).splitlines() if "you don't have enough" in line]
    assert line.startswith(why)


async def test_a_deal_that_ends_at_once_still_gives_friends_time_to_see(club, time_to_see):
    table = await club.play(club.ann, cards=WIN)
    club.cards.next("TS TD KH KS QD AC")
    for who, label in (club.ann, "Stand"), (club.bob, "Join"):
        await club.env.advance_time(1)
        await club.press(who, table, label)
    await club.env.advance_time(1)
    await club.press(club.ann, table, "Again")
    await club.press(club.bob, table, "Again")
    assert "next bet" not in club.shows(table)
