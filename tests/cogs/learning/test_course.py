"""The course, taken by a learner who knows only what its screens show."""

import io
import json
import re
from functools import partial

import pytest
from PIL import Image

from bot.casino.request import Request
from bot.coach.position import full_shoe, without
from bot.coach.practice.counting import NumberQuestion
from bot.coach.practice.drills import Drill
from bot.coach.practice.lessons import course
from bot.coach.strategy import chart_move
from bot.engine import Refusal, Rules
from bot.store import schema
from bot.store.audit import audit
from bot.store.connect import connect
from cogs.learning import Stage, stages_passed
from cogs.learning.logic.course import look_up, read_bankroll, read_bets
from cogs.learning.screens.counting import verdict
from tests.cogs.practice import Sheet
from tests.cogs.rounds import figure
from tests.simulated import open_club, private


def signed(count):
    return f"{count:+}" if count else "0"


def hi_lo(cards):
    return sum((2 <= card <= 6) - (card in (1, 10)) for card in cards)


def units(running, decks_left):
    return str((1, 2, 4, 8, 12)[min(max(int(running // decks_left), 0), 4)])


def last_figure(label, text):
    return figure(label, text[text.rindex(label) :])


async def begun(club):
    sheet = await Sheet.open(club, club.bob, "train", drill="course")
    await sheet.press("Use these rules")
    return sheet


async def passed(club):
    account = await club.bot.casino.bank.find(club.guild.id, club.bob.id)
    return await club.database.read(partial(stages_passed, player=account.id))


def decks_in_tray(club, sheet):
    """Measure the pile to half a deck. Six decks would be 340 pixels high."""
    png = club.env.backend.cdn.get(sheet.message.attachments[0].url)
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    pile = sum(picture.getpixel((340, y))[2] > 120 for y in range(372))
    return round(12 * pile / 340) / 2


async def test_five_stages_are_passed_in_turn_with_what_their_lessons_teach(club):
    sheet = await begun(club)
    assert "👉 1. The chart" in sheet.text
    running, lesson = 0, ""

    def chart():
        return sheet.move()

    def running_count():
        nonlocal running
        running += hi_lo(sheet.cards)
        return signed(running)

    def true_count():
        left = 6 - decks_in_tray(club, sheet)
        return signed(int(last_figure("running count is", sheet.text) // left))

    def index_play():
        count, (upcard, *hand) = last_figure("The true count is", sheet.text), sheet.cards
        if "Insurance" in sheet.buttons:
            return "Insurance" if count >= figure("Insurance", lesson) else "No insurance"
        name = f"{hand[0]}+{hand[0]}" if "Split" in sheet.buttons else str(sum(hand))
        name = f"A+{max(hand)}" if 1 in hand else name
        wanted = rf"(?:: |· ){re.escape(name)}\sv\s{'A' if upcard == 1 else upcard}\s(\S+)"
        for line in lesson.splitlines():
            if (move := line.partition(":")[0]) in sheet.buttons and (
                found := re.search(wanted, line)
            ):
                if count >= int(found[1]):
                    return move
                return (
                    "Split"
                    if hand == [8, 8]
                    else "Stand"
                    if 1 in hand or sum(hand) == 20
                    else "Hit"
                )
        raise AssertionError(f"The lesson does not teach {sheet.text}")

    def bet():
        return units(figure("Running count", sheet.text), figure("Decks left", sheet.text))

    for number, answer in enumerate([chart, running_count, true_count, index_play, bet], 1):
        await sheet.press(next(label for label in sheet.buttons if label.startswith("Next")))
        lesson = sheet.text
        assert lesson.startswith(f"{number}. ")
        await sheet.press("Test")
        for _ in range(10):
            await sheet.press(answer())
        assert "🎉 Passed" in sheet.text
        assert "10/10" in sheet.text
    await club.restart()
    again = await Sheet.open(club, club.bob, "train")
    assert (again.text.count("✅"), "Next: A whole shoe" in again.buttons) == (5, True)
    assert list(await passed(club)) == list(Stage)[:5]


async def test_any_stage_opens_and_its_test_allows_one_slip_and_keeps_the_first_pass(club):
    sheet, times = await begun(club), []
    await sheet.choose(Stage.BETTING)
    for slips, is_passed in (2, False), (1, True), (0, True):
        await sheet.press_id(f"bj:course-test:{Stage.BETTING:d}")
        for question in range(10):
            right = units(figure("Running count", sheet.text), figure("Decks left", sheet.text))
            pressed = sheet.buttons[right if question >= slips else "2" if right == "1" else "1"]
            for _ in range(1 + (question == 4)):  # a second tap is no second answer
                await sheet.press_id(pressed)
        assert f"{10 - slips}/10" in sheet.text
        assert ("🎉" in sheet.text) is is_passed
        times.append(await passed(club))
        await club.env.advance_time(60)
    assert times[0] == {}
    assert (list(times[1]), times[2]) == ([Stage.BETTING], times[1])
    await sheet.press("Course")
    assert "👉 1. The chart" in sheet.text


async def test_of_two_presses_that_overlap_only_the_first_is_stored(club):
    request = Request(club.guild.id, club.channel.id, None, club.bob.id, "Bob", 1)
    student = await look_up(club.bot.casino, request)
    first = await student.save(progress=student.progress.after(0, 0, False))
    second = await student.save(progress=student.progress.after(0, 1, True), passed=Stage.CHART)
    assert (second.progress, await passed(club)) == (first.progress, {})
    assert (first.progress.answered, first.progress.correct) == (1, 0)


async def play_shoe(sheet, slip):
    """Count, bet and play well by what the table shows, or with `slip` badly."""
    running = 0
    while "shoe-answer" in next(iter(sheet.buttons.values())):
        assert not re.search("✅|❌", sheet.text)
        if "Your move?" in sheet.text:
            await sheet.press("Stand" if slip and "Stand" in sheet.buttons else by_the_chart(sheet))
            continue
        running += hi_lo(sheet.values(sheet.text))
        right = signed(running)
        if "How many units" in sheet.text:
            right = units(running, figure("Decks left", sheet.text))
        await sheet.press(next(label for label in sheet.buttons if (label == right) != slip))


def by_the_chart(sheet):
    if "Insurance" in sheet.buttons:
        return "No insurance"
    dealer, *hands = [line for line in sheet.text.splitlines() if sheet.values(line)]
    hand = sheet.values(next((line for line in hands if "👈" in line), hands[0]))
    allowed = [label.lower() for label in sheet.buttons]
    return chart_move(Rules(decks=1), hand, sheet.values(dealer)[0], allowed).title()


async def test_a_whole_shoe_is_graded_at_the_end_kept_over_a_restart_and_erased(database_url):
    async with open_club(database_url, workers=False) as club:
        sheet = await Sheet.open(club, club.bob, "train", drill="course")
        await sheet.fill("Dealer", decks="1")
        await sheet.press("Use these rules")
        await sheet.choose(Stage.WHOLE_SHOE)
        await sheet.press("Test")
        await play_shoe(sheet, slip=True)
        assert re.search(r"Not passed yet\n❌ Count 0/\d\n❌ Bets [01]/\d+\n❌ Plays", sheet.text)
        assert await passed(club) == {}

        await sheet.press("Test")
        first = sheet.buttons["1"]
        await sheet.press_id(first)
        shown = sheet.text
        await club.restart()
        await sheet.press_id(first)
        assert sheet.text == shown
        await sheet.press("Course")
        await sheet.choose(Stage.WHOLE_SHOE)
        await sheet.press("My last shoe")
        assert sheet.text == shown
        await play_shoe(sheet, slip=False)
        assert re.search(
            r"Passed\n✅ Count (\d)/\1\n✅ Bets (\d+)/\2\n✅ Plays (\d+)/\3", sheet.text
        )
        assert await club.balance(club.bob) == 1000

        mydata = await Sheet.open(club, club.bob, "mydata")
        held = json.loads(club.download(await mydata.press("Download"))[1])
        assert [row["stage"] for row in held["course_stages"]] == [6]
        assert json.loads(held["learners"][0]["rules"])["decks"] == 1
        await club.database.write(lambda tx: tx.run("UPDATE learners SET rules = '[1]'"))
        assert "cannot be read" in (await club.database.read(audit)).problems[0]
        await mydata.press("Erase")
        await mydata.press(next(label for label in mydata.buttons if label.startswith("Erase")))
        for table in "learners", "course_stages":
            assert not await club.database.read(lambda tx, t=table: tx.run(f"SELECT 1 FROM {t}"))


async def test_a_learners_rules_show_their_edges_and_decide_the_bets_and_the_worth(club):
    sheet = await Sheet.open(club, club.bob, "train")
    await sheet.press("Course")
    for said in "👉 This channel's rules 0.33%", "Las Vegas 1.98%", "costs 1.36 for every 100":
        assert said in sheet.text
    await sheet.press("Use these rules")
    await sheet.press("Does counting pay?")
    found = [
        figure(label, sheet.text.replace("±", "")) for label in ("100 rounds", "Swing", "ruin")
    ]
    assert found == pytest.approx([2.17, 38.4, 5.2], rel=0.05)
    assert "≤0: 1 · +1: 2 · +2: 4 · +3: 8 · ≥+4: 12" in sheet.text.replace("\xa0", " ")
    assert "no reason to gamble" in sheet.text
    assert "lose in the long run" not in sheet.text

    assert "Nothing was saved" in private(await sheet.fill("Bets and bankroll", bets="lots"))
    await sheet.fill("Bets and bankroll", bankroll="500")
    assert figure("ruin", sheet.text) == pytest.approx(100 * (found[2] / 100) ** 0.5, abs=0.2)

    await sheet.press("My rules")
    await sheet.choose("Las Vegas")
    await club.manage("rules", decks=1)  # which is no longer the learner's concern
    await sheet.press("Use these rules")
    await sheet.press("Does counting pay?")
    assert "≤+3: 1 · +4: 2" in sheet.text.replace("\xa0", " ")
    await sheet.fill("Bets and bankroll", bets="1-4")
    assert "lose in the long run" in sheet.text
    assert "Risk of ruin: 100.0%" in sheet.text
    drill = await Sheet.open(club, club.bob, "train", drill="hard hands")
    assert "6 decks · Dealer hits soft 17" in drill.text


async def test_new_rules_are_worked_out_with_signs_of_progress_and_only_once(club):
    sheet, signs = await begun(club), []
    run = club.bot.casino.slow_worker.run

    async def watched(job, *args):
        signs.append(sheet.text.count("▰") if "working" in sheet.text else None)
        return await run(job, *args)

    club.bot.casino.slow_worker.run = watched
    for _ in range(2):
        await sheet.press_id("bj:course-worth")
    assert signs == [0, 0, 0, 3, 3, 3, 6, 6, 6, 9, 9]
    assert "Risk of ruin" in sheet.text


def test_bets_and_a_bankroll_are_read_as_people_type_them():
    usual = 1, 1, 2, 4, 8, 12
    assert read_bets("0, 1, 5", usual) == read_bets("0-1-5", usual) == (0, 1, 5)
    assert read_bets("2 – 10", usual) == (2, 2, 4, 8, 10)
    assert read_bankroll("2k") == 2000
    for bets in "", "0 0", "1.5 3", "-1", "1 2000":
        with pytest.raises(Refusal, match="whole numbers"):
            read_bets(bets, usual)
    for bankroll in "0", "half", "10.5", "2m":
        with pytest.raises(Refusal, match="whole number"):
            read_bankroll(bankroll)


def test_the_counting_drill_teaches_from_the_count_and_says_where_the_very_cards_disagree():
    def said(*gone):
        unseen, count = without(full_shoe(6), *gone), hi_lo(gone)
        question = NumberQuestion(count, sum(unseen), count * 52 // sum(unseen), (), unseen=unseen)
        return str(verdict(question, Drill.COUNTING, question.best, lessons))

    lessons = course(Rules())
    plain = said(*[5, 6, 10] * 24)
    assert "**you** have an edge" in plain
    assert "Take insurance" in plain
    only_tens_stay = said(*[1, 2, 7, 8, 9] * 20)  # the count is 0
    assert "**the house** has an edge of about 0.1%. Decline insurance." in only_tens_stay
    assert "misleading for insurance here: 45.3% of the cards left are worth 10" in only_tens_stay
    no_fives = said(*[5, 10] * 24, *[9] * 20)
    assert "**the house** has an edge" in no_fives
    assert re.search(r"with the cards actually left, your edge is about \+", no_fives)


async def test_the_upgrade_keeps_the_mistakes_that_were_waiting_to_be_drilled(database_url):
    (number,) = [int(file.name[:4]) for file in schema.MIGRATIONS.glob("*_course.sql")]

    async def work(tx):
        await schema.apply(tx, 1, number - 1)
        await tx.insert("players (id, guild, user_id, season)", [(1, 1, 1, 0)])
        made = [
            ("hit", 14, "stand", 2),
            ("double", 14, "stand", 1),
            ("hit", 13, "stand", 2),
            ("hit", 20, "stand", 1),
        ]
        await tx.insert(
            "mistakes (player, season, hand, upcard, move, total, best, times)",
            [(1, 0, "hard", 6, *row) for row in made],
        )
        await tx.insert(
            "training_cells (player, hand, total, upcard, move, run, missed, at_tables)",
            [(1, "hard", total, 6, "stand", 2, 1, 2) for total in (13, 14)],
        )
        await schema.apply(tx, number, number)
        return await tx.run("SELECT total, run, missed FROM training_cells ORDER BY total")

    database = await connect(database_url)
    try:
        assert list(map(tuple, await database.write(work))) == [(13, 2, 1), (14, 0, 1), (18, 0, 1)]
    finally:
        await database.close()
