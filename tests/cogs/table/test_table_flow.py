"""The table's buttons and messages, from one press to the next."""

import json

import pytest

from tests.cogs.rounds import DAY, LOSS, NATURAL, TWO_WIN, WIN, finish, offered, together
from tests.simulated import buttons, private, text


def labels(club, table):
    return [button.label for row in club.now(table).components for button in row.children]


def notes(club, who):
    return [text(m) for m in club.channel.history(viewer=who) if m.flags.ephemeral]


async def test_half_and_twice_change_only_the_stake_on_again(club):
    await club.manage("rules", min_bet=30, max_bet=300)
    table = await finish(club, club.ann, perfect_pairs="5")
    for label, again in (("½", 50), ("½", 30), ("×2", 60), ("×2", 120), ("×2", 240), ("×2", 300)):
        await club.press(club.ann, table, label)
        assert f"Again {again} + 5" in labels(club, table)
    assert "×2" not in offered(club, table)
    assert (club.shows(table), await club.balance(club.ann)) == (text(table), 1095)
    again = buttons(club.now(table))["Again"]
    await club.restart()
    club.cards.next(WIN)
    await club.press_id(club.ann, table, again)
    assert "Bet 300 · balance 790" in club.shows(table)


@pytest.mark.parametrize(("last", "joins_with"), [("100", 100), ("200", 5), (None, 5)])
async def test_join_bets_the_last_stake_if_it_is_at_most_a_tenth(club, last, joins_with):
    table = await club.play(club.ann, cards=WIN)
    if last:
        await finish(club, club.bob, bet=last)
    await club.press(club.bob, table, "Join")
    assert f"Bob · next bet {joins_with}\n" in club.shows(table)
    assert "already have a seat" in private(await club.press(club.ann, table, "Join"))
    assert await club.balance(club.ann) == 900


async def test_a_waiting_bet_is_changed_and_taken_back_by_button(club):
    table = await club.play(club.ann, cards=WIN)
    await club.bet(club.bob, table, "600")
    form = await club.press(club.bob, table, "Bet")
    assert "Change bet" in form.modal["title"]
    await club.bob.submit_modal(form, {"main": "all"})
    assert "Bob · next bet 1,000" in club.shows(table)
    assert "you have 1,000" in private(await club.bet(club.bob, table, "1001"))
    assert "You have no bet" in private(await club.press(club.ann, table, "Leave"))
    assert "1,000 is back" in private(await club.press(club.bob, table, "Leave"))
    assert "next bet" not in club.shows(table)
    assert await club.balance(club.bob) == 1000


async def test_a_refused_form_names_its_field_and_opens_again_as_it_was_typed(club):
    table = await finish(club, club.ann)
    refused = await club.bet(club.ann, table, "77", trio="20k")
    assert "21+3: You can't bet 20,000. A side bet here can be up to 10,000" in private(refused)
    assert "20k" not in json.dumps((await club.press(club.ann, table, "Bet")).modal)
    form = await club.press(club.ann, refused.response, "Bet")
    assert form.modal["title"] == "Bet · balance 1,100"
    assert '"value": "77"' in json.dumps(form.modal)
    assert '"value": "20k"' in json.dumps(form.modal)
    club.cards.next(WIN)
    await club.ann.submit_modal(form, {"main": "77", "trio": ""})
    assert "Bet 77" in club.shows(table)
    assert ["Your bet is on" in note for note in notes(club, club.ann)] == [True]


async def test_the_form_remembers_stakes_from_another_table_and_is_closed_to_the_banned(club):
    table = await finish(club, club.ann)
    await finish(club, club.bob, bet="37")
    assert '"value": "37"' in json.dumps((await club.press(club.bob, table, "Bet")).modal)
    await club.manage("ban", member=club.bob)
    assert "banned" in private(await club.press(club.bob, table, "Bet"))


async def test_a_lone_hint_is_on_the_table_until_the_next_move(club):
    table = await club.play(club.ann, cards="TS TH 2S 7C 7D")
    await club.press(club.ann, table, "Hint")
    assert "Best move: Hit" in club.shows(table)
    await club.press(club.ann, table, "Hit")
    assert "Best move" not in club.shows(table)
    assert notes(club, club.ann) == []


async def test_among_friends_a_hint_replaces_the_last_and_goes_with_the_move(club):
    table = await together(club, TWO_WIN, club.ann, club.bob)
    for who in (club.ann, club.bob, club.ann, club.ann):
        await club.press(who, table, "Hint")
    assert len(notes(club, club.ann)) == 1
    await club.press(club.ann, table, "Stand")
    assert (len(notes(club, club.ann)), len(notes(club, club.bob))) == (0, 1)
    for _ in range(3):
        await club.press(club.ann, table, "Hit")
    assert len(notes(club, club.ann)) == 1


@pytest.mark.parametrize("pace", ["together", "turns"])
async def test_a_slow_friend_gets_one_ping_is_not_waited_for_again_and_is_told_once(club, pace):
    await club.manage("rules", pace=pace)
    table = await together(club, TWO_WIN, club.ann, club.bob)
    assert "45-second turn" in club.shows(table)
    await club.press(club.ann, table, "Stand")
    await club.env.advance_time(40)
    _, ping = club.channel.history()
    assert [user.id for user in ping.mentions] == [club.bob.id]
    await club.env.advance_time(6)
    club.cards.next(WIN)
    await club.press(club.ann, table, "Again")
    assert "Stand" in offered(club, table)
    told = private(await club.press(club.bob, table, "Join"))
    for fact in ("ran out of time in round 1", "10♦ Q♦ You 20", "Won 100"):
        assert fact in told
    assert "ran out" not in private(await club.press(club.bob, table, "Hit"))


async def test_nobody_waits_for_a_friend_who_is_broke_or_banned(club):
    table = (await club.ask(club.ann, "table")).response
    club.cards.next("TS TD TC 9H KS 2D QC 8C", WIN)
    for who, stake in ((club.ann, "100"), (club.bob, "all"), (club.cy, "100")):
        await club.bet(who, table, stake)
    await club.env.advance_time(16)
    await club.manage("ban", member=club.cy)
    for who in (club.ann, club.bob, club.cy):
        await club.press(who, table, "Stand")
    await club.press(club.ann, table, "Again")
    assert "Stand" in offered(club, table)


@pytest.mark.parametrize(
    ("seconds", "is_buried", "moves"), [(10, True, False), (600, False, False), (40, True, True)]
)
async def test_a_buried_table_moves_down_with_its_next_round_and_leaves_a_link(
    club, seconds, is_buried, moves
):
    table = await finish(club, club.ann)
    if is_buried:
        await club.bob.send(club.channel, "Lunch?")
    await club.env.advance_time(seconds)
    club.cards.next(WIN)
    await club.press(club.ann, table, "Again")
    (current,) = [message for message in club.channel.history() if message.components]
    assert "Stand" in buttons(current)
    assert (current.id != table.id) == moves
    if moves:
        assert club.shows(table).startswith("Table 1 has moved down.")
        assert club.shows(table).endswith(f"/{current.id})")


async def test_a_buried_table_that_a_timer_deals_moves_down_too(club):
    table = await finish(club, club.ann)
    await club.cy.send(club.channel, "Lunch?")
    await club.env.advance_time(31)
    club.cards.next(WIN)
    await club.press(club.bob, table, "Join")
    assert "Again" in offered(club, table)
    await club.env.advance_time(16)
    assert "Stand" in buttons(club.channel.history()[-1])
    assert "moved down" in club.shows(table)


async def test_table_goes_back_to_the_friends_after_a_missed_round(club):
    await club.play(club.cy, cards=WIN)
    table = await together(club, TWO_WIN, club.ann, club.bob)
    for who in (club.ann, club.bob):
        await club.press(who, table, "Stand")
    club.cards.next(WIN)
    await club.press(club.ann, table, "Again")
    await club.env.advance_time(16)
    assert "Table 2 · Ann" in text((await club.ask(club.bob, "table")).response)


@pytest.mark.parametrize("seconds", [0, DAY])
async def test_table_waits_for_friends_after_a_lone_round_and_recalls_its_result(club, seconds):
    old = await finish(club, club.ann)
    await club.env.advance_time(seconds)
    table = (await club.ask(club.ann, "table")).response
    assert "Last round: Dealer 17 · Ann 20 (+100)" in text(table)
    assert "moved down" in club.shows(old)
    await club.press(club.ann, table, "Join")
    assert "15 seconds to bet" in club.shows(table)


async def test_a_result_never_changes_its_balance_when_its_player_bets_again(club):
    table = await together(club, "TS TD TH 8S 8D KC", club.ann, club.bob)
    for who in (club.ann, club.bob):
        await club.press(who, table, "Stand")
    await club.press(club.ann, table, "Again")
    assert "Lost 100 · next bet 100" in club.shows(table)
    await club.restart()
    await club.press(club.ann, table, "Leave")
    assert club.shows(table).count("Lost 100 · balance 900") == 2


async def test_a_result_that_never_reached_the_screen_is_told_with_the_next_round(club):
    table = await club.play(club.ann, cards=LOSS)
    club.env.inject_error("PATCH", "/channels/*/messages/*", status=503, times=None)
    await club.ask(club.ann, "leave")
    assert "Stand" in offered(club, table)
    assert "Last round: Dealer 20 · Ann 18 (-100)" in text(await club.play(club.ann, cards=WIN))


async def test_chips_from_elsewhere_light_a_lone_players_double(club):
    table = await club.play(club.ann, "600", "5S 6H 6S TC")
    assert "Double" not in offered(club, table)
    await club.ask(club.ann, "daily")
    assert "balance 900" in club.shows(table)
    assert "Double" in offered(club, table)
    club.channel, first = club.guild.create_text_channel("other"), club.channel
    await club.play(club.ann, "500", WIN)
    club.channel = first
    assert "Double" not in offered(club, table)


async def test_a_finished_table_follows_chips_from_elsewhere(club):
    table = await finish(club, club.bob, LOSS, "900")
    assert "×2" not in offered(club, table)
    await club.ask(club.cy, "give", member=club.bob, amount="all")
    await club.ask(club.bob, "daily")
    await club.manage("grant", member=club.bob, amount="200")
    assert "×2" in offered(club, table)
    await club.manage("take", member=club.bob, amount="all")
    assert "/blackjack daily" in club.shows(table)
    await club.manage("grant", member=club.bob, amount="200")
    assert "/blackjack daily" not in club.shows(table)
    assert "Lost 900 · balance 100" in club.shows(table)


async def test_moments_are_for_wins_and_a_new_shoe(club):
    await club.manage("rules", decks=1, penetration=20)
    rounds = WIN, "TD 9D KD 8D", "TC 9C KC 8H", NATURAL, LOSS
    shown = [
        await finish(club, club.ann, cards, moves="Stand" * (cards != NATURAL)) for cards in rounds
    ]
    lines = [text(table).splitlines()[3] for table in shown]
    assert [line.split(" · ")[2:] for line in lines] == [
        ["first win!"],
        [],
        ["3 in a row"],
        ["best win!"],
        [],
    ]
    assert "shuffle next" in text(shown[2])
    await finish(club, club.ann, "TD 9D KD 8D")
    assert "new shoe" in text(await club.play(club.ann, cards=WIN))


async def test_a_remark_that_would_wrap_the_line_is_left_out(club):
    await club.manage("rules", decks=1, penetration=5)
    await club.manage("grant", member=club.ann, amount="100000")
    table = await finish(club, club.ann, bet="10000")
    assert text(table).splitlines()[3].endswith("balance 111,000")
    assert "balance 101,000 · 🔀\n" in text(await club.play(club.ann, "10000", WIN))


@pytest.mark.parametrize(
    ("cards", "before", "first", "second"),
    [
        ("8S 6H 8D TC TD TH", "Split", "Stand", "Stand"),
        ("TS 6H 2D TC 5D", "", "Hit", "Hit"),
        ("TS AH 6D 8C", "", "No insurance", "Stand"),
        ("TS TH 6D 8C", "", "Surrender", "Again"),
        (WIN, "Hint", "Stand", "Again"),  # the hint goes, so the buttons move up
        (WIN, "Stand", "Again", "Again"),  # an instant blackjack
        (NATURAL, "", "Again", "Hint"),  # which lies under Again's right half
    ],
)
async def test_a_second_tap_does_nothing_and_the_next_press_counts(
    club, cards, before, first, second, time_to_see
):
    table = await club.play(club.ann, cards=cards)
    club.cards.next(WIN if second == "Hint" else NATURAL)
    for label in filter(None, (before, first)):
        await club.env.advance_time(2)
        await club.press(club.ann, table, label)
    after_one = club.shows(table)
    await club.env.advance_time(0.7)
    await club.press(club.ann, table, second)
    assert club.shows(table) == after_one
    await club.env.advance_time(0.16)  # the ignored press did not start the wait again
    await club.press(club.ann, table, second)
    assert club.shows(table) != after_one


async def test_the_stake_can_be_doubled_quickly_but_not_by_a_stray_tap(club, time_to_see):
    table = await club.play(club.ann, cards="TS TH 6D 8C")
    for label in "Surrender", "×2":
        await club.press(club.ann, table, label)
    await club.env.advance_time(1)
    for label in "×2", "×2", "Again":
        await club.press(club.ann, table, label)
    assert club.now(table).components[1].children[0].label == "Again 400"
