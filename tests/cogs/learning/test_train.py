"""`/blackjack train`."""

import io

from PIL import Image

from bot.coach.practice.drills import Drill
from tests.cogs.practice import Sheet
from tests.cogs.rounds import finish, told
from tests.loopback.unguarded import switch_off_guard
from tests.simulated import private


async def test_each_press_is_judged_once_and_brings_the_next_hand_even_after_a_restart(
    club, time_to_see, monkeypatch
):
    sheet = await Sheet.open(club, club.bob, "train")
    assert await club.bot.casino.bank.find(club.guild.id, club.bob.id) is None
    assert len({id_.rsplit(":", 1)[0] for id_ in sheet.buttons.values() if ":train:" in id_}) == 1

    first, right, wrong = sheet.cards, sheet.buttons[sheet.move()], sheet.buttons[sheet.move(False)]
    await sheet.press_id(right)
    shown = sheet.text
    assert "✅" in shown
    assert "1 in a row · your best" in shown
    assert sheet.cards != first
    await club.env.advance_time(0.4)
    await sheet.answer()  # the second tap came after the new hand was drawn
    assert sheet.text == shown
    switch_off_guard(monkeypatch.setattr)
    for second_tap in right, wrong:
        await sheet.press_id(second_tap)
        assert sheet.text == shown

    await club.restart()
    await sheet.answer()
    best, worst = sheet.move(), sheet.move(False)
    await sheet.press(worst)
    assert f"{best}, not {worst}." in sheet.text
    assert "Streak 0 · best 2" in sheet.text
    await sheet.press_id(right)
    assert "out of date" in sheet.text
    await sheet.answer()
    assert "1 in a row · best 2" in sheet.text
    assert len(club.channel.history(viewer=club.bob)) == 1
    assert club.channel.history(viewer=club.cy) == []

    await sheet.press("My chart")
    assert "3 of 4 answers right" in sheet.text
    png = club.env.backend.cdn.get(sheet.message.attachments[0].url)
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    colours = {colour: n for n, colour in picture.getcolors(2**16)}
    assert colours[0xF7, 0xEC, 0xB5] > 2 * 34 * 34  # more than the legend's one cell of Learning
    await sheet.press("Back to training")
    assert not sheet.message.attachments
    assert "Stand" in sheet.buttons or "Insurance" in sheet.buttons


async def test_my_mistakes_come_from_tables_and_drills_and_leave_when_learned(club):
    sheet = await Sheet.open(club, club.bob, "train", drill="my mistakes")
    assert "No mistakes to practise" in sheet.text
    await finish(club, club.bob, "JH 9H 4C 7S 2D")  # stands on 14 against 9
    await sheet.choose(Drill.MISTAKES)
    assert "Dealer 9" in sheet.text
    assert "You 14" in sheet.text

    await sheet.choose(Drill.SOFT)
    assert "You soft" in sheet.text
    await sheet.answer(right=False)
    await sheet.choose(Drill.MISTAKES)
    for left in "2 mistakes", "2 mistakes", "2 mistakes", "1 mistake":
        assert f"{left} left" in sheet.text
        await sheet.answer()
    assert "No mistakes to practise" in sheet.text

    await finish(club, club.bob, "JH 9H 4C 7S 2D")
    await sheet.choose(Drill.MISTAKES)
    assert "1 mistake left" in sheet.text


async def test_a_mistake_with_three_cards_or_after_a_hint_is_drilled_as_it_was(club):
    await finish(
        club, club.bob, "TS 9H 2C 9S 4D", moves="Hit Hint Stand"
    )  # 16, which two surrender
    sheet = await Sheet.open(club, club.bob, "train", drill="my mistakes")
    for _ in range(2):
        assert "1 mistake left" in sheet.text
        assert (sheet.cards[0], sorted(sheet.cards[1:])) == (9, [2, 4, 10])
        assert not {"Surrender", "Double"} & sheet.buttons.keys()
        await sheet.press("Hit")
        assert "Hard 16 against 9: Hit is right" in sheet.text
    assert "No mistakes to practise" in sheet.text


async def test_a_move_that_is_only_just_wrong_is_wrong_here_as_in_review(club):
    table = await finish(club, club.bob, "TS 3H 2C 9S 9D")  # standing on 12 costs 0.02 of a bet
    assert "Best move: Hit" in private(await club.press(club.bob, table, "Review"))
    sheet = await Sheet.open(club, club.bob, "train", drill="my mistakes")
    for _ in range(2):
        await sheet.press("Stand")
        assert "Hit, not Stand" in sheet.text
    await sheet.press("Double")
    assert "loses on average, and doubling doubles the loss" in sheet.text
    assert "1 mistake left" in sheet.text


async def test_counting_goes_down_a_shoe_under_the_rules_that_the_screen_showed(club):
    sheet = await Sheet.open(club, club.bob, "train", drill="counting")
    await club.manage("rules", decks=1, max_hands=1, surrender=False, peek=False)
    await sheet.press(next(iter(sheet.buttons)))
    assert "rules here have changed" in sheet.text
    running = 0
    for _ in range(3):
        running = await sheet.count(running)
    assert "What is the true count?" in sheet.text
    await sheet.count(running)
    for said in "✅", "4 in a row", "÷ 0.5 =", "new shoe", "47 cards left":
        assert said in sheet.text

    await sheet.choose(Drill.PAIRS)
    assert "Pairs can't be split" in sheet.text
    assert "no such drill" in private(await sheet.press_id("bj:train:4:0:99:0:0"))
    await sheet.choose(Drill.HARD)
    waiting = sheet.buttons["Hit"]
    for impossible in "3", "99":  # Split, and no move at all
        await sheet.press_id(f"{waiting[:-1]}{impossible}")
        assert "4 in a row" in sheet.text

    await club.manage("ban", member=club.bob)
    assert "banned" in private(await sheet.press_id(waiting))
    assert "banned" in await told(club, club.bob, "train")
