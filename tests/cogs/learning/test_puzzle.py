"""`/blackjack puzzle`, and what is kept of it and of training."""

import json
import re

import discord

from tests.cogs.practice import Sheet
from tests.cogs.rounds import DAY, told
from tests.loopback.unguarded import switch_off_guard
from tests.simulated import open_club, private, text


async def solved(club, who, marks):
    sheet = await Sheet.open(club, who, "puzzle")
    await sheet.solve(marks)
    return sheet


async def test_one_try_survives_double_taps_and_a_restart_and_is_shared_without_spoilers(
    club, time_to_see, monkeypatch
):
    ann = await Sheet.open(club, club.ann, "puzzle")
    first = ann.text
    assert "6 decks" in first
    right, wrong = ann.buttons[ann.move()], ann.buttons["Hit" if ann.move() != "Hit" else "Stand"]
    for tap in wrong, wrong, right:
        await ann.press_id(tap)
        await club.env.advance_time(1)
        assert "🟥⬜⬜⬜⬜" in ann.text
        assert list(ann.buttons) == ["Next"]
    await ann.press("Next")
    await club.env.advance_time(0.4)
    await ann.press("Stand")  # a second tap on Next, after the buttons had moved
    assert "🟥⬜⬜⬜⬜" in ann.text
    switch_off_guard(monkeypatch.setattr)
    await ann.solve("1")
    await club.restart()
    assert await told(club, club.ann, "puzzle") == ann.text
    await ann.solve("111")
    assert "🟥🟩🟩🟩🟩 4/5" in ann.text
    assert "first here" in ann.text

    share = ann.buttons["Share"]
    club.env.inject_error("POST", "/interactions/*", status=403, code=50013)
    fallback = private(await ann.press_id(share))
    assert "copy it from here" in fallback
    post = (await ann.press_id(share)).response  # a post that failed was no share
    assert not post.ephemeral
    assert fallback.endswith(text(post))
    assert text(post).splitlines()[1:] == ["🟥🟩🟩🟩🟩 4/5"]
    assert "You shared this" in private(await ann.press_id(share))

    bob = Sheet(club, club.bob, (await club.press(club.bob, post, "Try today's puzzle")).response)
    assert bob.text == first
    assert "Finish the puzzle first" in private(await bob.press_id(share))
    await bob.solve("00101")
    await solved(club, club.cy, "1")
    result = await told(club, club.bob, "puzzle")
    for said in "2 players", "3.0 right", "1 player did better":
        assert said in result
    assert re.findall(r"(\d+)%", result) == ["0", "50", "100", "50", "100"]
    await bob.press("5")
    assert "The chart says" in bob.text

    await club.manage("settings", allow_channel=club.guild.create_text_channel("elsewhere"))
    await club.env.advance_time(5)
    assert "share your result, use /blackjack puzzle there" in private(await bob.press_id(share))


async def test_midnight_cuts_nobody_off_and_a_missed_day_ends_a_streak(club):
    sheet = await solved(club, club.ann, "11")
    day = int(discord.utils.utcnow().timestamp()) // DAY
    assert "not out yet" in private(await sheet.press_id(f"bj:puzzle-day:{day + 1}"))
    await club.env.advance_time(DAY)
    today = await Sheet.open(club, club.ann, "puzzle")
    assert "Finish yesterday's" in today.buttons
    assert "⬜" * 5 in today.text
    await sheet.solve("111")
    assert "5/5" in sheet.text
    await sheet.press("Try today's puzzle")
    await sheet.solve("00000")
    assert "2 days in a row" in sheet.text

    await club.env.advance_time(DAY)
    late = await solved(club, club.ann, "1")
    await club.env.advance_time(2 * DAY)
    assert "has closed" in private(await late.press("Stand"))
    assert "1 day in a row · best 2" in (await solved(club, club.ann, "11111")).text


async def test_practice_is_on_no_board_is_downloaded_and_is_erased_without_a_second_try(
    database_url,
):
    async with open_club(database_url, workers=False) as club:
        trainer = await Sheet.open(club, club.bob, "train")
        await trainer.answer()
        puzzle = await Sheet.open(club, club.bob, "puzzle")
        first = puzzle.buttons["Stand"]
        await puzzle.solve("10101")
        assert "Bob" not in text((await club.ask(club.ann, "leaderboard", by="chips")).response)

        mydata = await Sheet.open(club, club.bob, "mydata")
        held = json.loads(club.download(await mydata.press("Download"))[1])
        assert [row["marks"] for row in held["puzzles"]] == ["10101"]
        assert [row["best_streak"] for row in held["training"]] == [1]
        assert [row["run"] for row in held["training_cells"]] == [1]

        for _ in range(2):
            await club.env.advance_time(30)  # or so many look-ups would be slowed
            mydata = await Sheet.open(club, club.bob, "mydata")
            await mydata.press("Erase")
            await mydata.press("Erase permanently")
            assert "already played" in await told(club, club.bob, "puzzle")
            assert "already played" in private(await puzzle.press_id(first))
            await trainer.press(trainer.move())
            assert "Streak 0 · best 0" in trainer.text
            assert await club.bot.casino.bank.find(club.guild.id, club.bob.id) is None
            await trainer.answer()
        assert "first here" in (await solved(club, club.cy, "11111")).text
        assert "1,000" in await told(club, club.bob, "balance")
