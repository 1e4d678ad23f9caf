"""One player and the dealer."""

import json

import discord
import pytest

from tests.cogs.rounds import LOSS, NATURAL, WIN, finish, offered, told
from tests.simulated import buttons, private, text


async def test_the_answer_to_play_holds_the_cards_and_the_moves(club):
    table = await club.play(club.ann, cards="8S 6H 7D TC")
    for fact in ("8♠", "7♦", "6♥", "Ann", "15", "Bet 100 · balance 900"):
        assert fact in text(table)
    assert "<t:" not in text(table)
    assert offered(club, table) == {"Hit", "Stand", "Double", "Surrender", "Hint", "Join"}
    assert await club.balance(club.ann) == 900
    assert "900 chips, and 100 more at stake" in await told(club, club.ann, "balance")


@pytest.mark.parametrize(
    ("cards", "moves", "net", "balance"),
    [
        (WIN, "Stand", "Won 100", "1,100"),
        (NATURAL, "", "Won 150", "1,150"),
        ("TS 9H 6S 8C KD", "Hit", "lost 100", "900"),
        ("5S 9H 6S 8C KD", "Double", "Won 200", "1,200"),
        ("TS TH 6S 8C", "Surrender", "Gave up 50", "950"),
        ("8S 6H 8D TC 3C TD 9S 9H", "Split Double Stand", "Won 300", "1,300"),
        ("TS AH KS 8C", "Insurance Stand", "Won 50", "1,050"),
    ],
)
async def test_a_result_shows_the_net_and_the_ledgers_balance(club, cards, moves, net, balance):
    table = await finish(club, club.ann, cards, moves=moves)
    assert net in text(table)
    assert f"balance {balance}" in text(table)
    assert f"{await club.balance(club.ann):,.0f}" == balance
    assert offered(club, table) >= {"Again", "½", "×2", "Bet", "Join", "Review"}
    assert len(club.channel.history()) == 1


async def test_a_natural_under_an_ace_is_offered_even_money_and_the_next_bet_follows(club):
    table = await club.play(club.ann, cards="AS AH KS 8C")
    (even,) = [label for label in buttons(table) if "Even money" in label]
    await club.press(club.ann, table, even)
    assert "balance 1,100" in club.shows(table)
    club.cards.next(WIN)
    await club.press(club.ann, table, "Again")
    assert "Stand" in offered(club, table)


async def test_typed_amounts_are_read_exactly(club):
    await club.manage("rules", max_bet=2500)
    for typed, staked in ("2.01k", 2010), ("1,000", 1000), ("half", 2000), ("all", 2500):
        member = club.member(f"Player {staked}")
        await club.manage("grant", member=member, amount="3001")
        await club.play(member, typed, WIN)
        assert await club.balance(member) == 4001 - staked


async def test_a_bad_bet_is_refused_with_the_real_limits_and_costs_nothing(club):
    await club.manage("rules", min_bet=20, max_bet=700)
    for typed in ("0", "-1", "55.5", "lots", "701", "19", "@everyone"):
        answer = await told(club, club.bob, "play", bet=typed)
        assert "20 to 700" in answer
        assert "@everyone" not in answer
    assert await club.balance(club.bob) == 1000
    assert club.channel.history() == []


async def test_without_the_chips_no_card_moves_and_the_player_learns_how_to_get_more(club):
    table = await club.play(club.ann, "all", "5S TH 5D KC")
    before = club.shows(table)
    for move in ("Double", "Split"):
        assert move not in offered(club, table)
        unlit = buttons(table, enabled_only=False)[move]
        assert "/blackjack daily" in private(await club.press_id(club.ann, table, unlit))
    assert club.shows(table) == before
    await club.press(club.ann, table, "Stand")
    assert "/blackjack daily" in club.shows(table)
    for label in ("Join", "Bet"):
        refusal = await club.press(club.ann, table, label)
        assert buttons(refusal.response.message) == {"Claim 500": "bj:claim"}
    assert "/blackjack daily" in await told(club, club.ann, "play", bet="all")
    assert "/blackjack daily" in await told(club, club.ann, "balance")


async def test_two_clicks_on_one_picture_are_one_move_and_one_charge(club):
    table = await club.play(club.ann, cards="8S 6H 8D TC 8C")
    split = buttons(table)["Split"]
    for _ in range(2):
        await club.press_id(club.ann, table, split)
    assert await club.balance(club.ann) == 800
    assert "Split" in offered(club, table)


async def test_again_repeats_the_stakes_once_and_only_after_the_round_that_it_names(club):
    table = await finish(club, club.ann, LOSS, perfect_pairs="5", **{"21plus3": "10"})
    again = buttons(table)["Again"]
    club.cards.next(LOSS)
    for _ in range(2):
        await club.press_id(club.ann, table, again)
    assert await club.balance(club.ann) == 1000 - 2 * 115
    await club.press(club.ann, table, "Stand")
    await club.press_id(club.ann, table, again)
    assert await club.balance(club.ann) == 1000 - 2 * 115


async def test_the_form_takes_side_bets_and_remembers_the_stakes(club):
    table = await finish(club, club.ann, bet="40", perfect_pairs="7")
    form = await club.press(club.ann, table, "Bet")
    assert '"value": "40"' in json.dumps(form.modal)
    assert '"value": "7"' in json.dumps(form.modal)
    assert "5 to 10,000" in private(await club.ann.submit_modal(form, {"main": "lots"}))
    club.cards.next("8S 8H 8D KC")
    await club.bet(club.ann, table, "50", pairs="10", trio="5")
    await club.press(club.ann, table, "Stand")
    assert await club.balance(club.ann) == 1033 - 50 + 60 + 150


async def test_side_bets_that_are_off_are_refused_and_left_off_the_form(club):
    await club.manage("rules", side_bets=False)
    assert "off" in await told(club, club.ann, "play", bet="10", perfect_pairs="5")
    table = await finish(club, club.ann)
    assert "Pairs" not in json.dumps((await club.press(club.ann, table, "Bet")).modal)


async def test_a_lone_twenty_waits_ten_minutes_and_stands_with_no_new_message(club):
    table = await club.play(club.ann, cards="TS TH KS 9C")
    await club.env.advance_time(599)
    assert "Stand" in offered(club, table)
    await club.env.advance_time(2)
    assert "balance 1,100" in club.shows(table)
    assert len(club.channel.history()) == 1


async def test_nothing_sent_before_the_end_holds_the_hole_card_or_the_secret(club, caplog):
    caplog.set_level("INFO")
    table = await club.play(club.ann, cards="2S AH 3S 7C 4D")
    for label in ("Hint", "No insurance", "Hint", "Hit"):
        await club.press(club.ann, table, label)
    assert "no finished round 1" in await told(club, club.ann, "verify", round=1)
    assert "no finished round" in await told(club, club.ann, "verify")
    assert "No rounds yet" in await told(club, club.ann, "history")
    mine = (await club.ask(club.ann, "mydata")).response
    _, data = club.download(await club.press(club.ann, mine, "Download"))
    sent = json.dumps([r.json for r in club.env.http_requests], ensure_ascii=False)
    sent += data.decode() + caplog.text
    await club.press(club.ann, table, "Stand")
    _, transcript = club.download(await club.ask(club.ann, "verify"))
    assert "4♦" in sent
    assert "7♣" in club.shows(table)
    for hidden in ("7♣", '"7C"', "soft 18", json.loads(transcript)["events"][-1]["secret"]):
        assert hidden not in sent


async def test_play_and_table_bring_the_one_message_down(club):
    first = await club.play(club.ann, cards=WIN)
    second = (await club.ask(club.ann, "table")).response
    assert not offered(club, first)
    assert "K♠" in club.shows(second)
    await club.press(club.ann, second, "Stand")
    third = await club.play(club.ann, cards=WIN)
    assert not offered(club, second)
    assert "balance 1,100" in club.shows(second)
    assert str(third.id) in club.now(second).content
    assert [m.id for m in club.channel.history() if m.components] == [third.id]


async def test_a_deleted_table_comes_back_with_the_same_cards_and_stake(club):
    table = await club.play(club.ann, cards=WIN)
    club.env.backend.delete_message(club.channel.id, table.id)
    back = (await club.ask(club.ann, "table")).response
    await club.press(club.ann, back, "Stand")
    assert "balance 1,100" in club.shows(back)


async def test_no_bet_is_taken_where_the_bot_could_not_run_the_table(club):
    no_embeds = {club.guild.me: discord.PermissionOverwrite(embed_links=False)}
    club.channel = club.guild.create_text_channel("plain", overwrites=no_embeds)
    assert "Embed Links" in await told(club, club.ann, "play", bet="10")


async def test_a_player_who_can_pay_for_a_smaller_bet_is_told_how_to_go_on(club):
    table = await club.play(club.ann, bet="600", cards=LOSS)
    await club.press(club.ann, table, "Stand")
    again = private(await club.press(club.ann, table, "Again"))
    assert again == "You need 600 and you have 400. Press Bet to bet less."
    form = await club.press(club.ann, table, "Bet")
    typed = private(await club.ann.submit_modal(form, {"main": "600"}))
    assert typed.startswith("You need 600 and you have 400.")
    assert "/blackjack daily" in typed
