"""The trainer and the daily puzzle. Answers go by a button's place, which suits any language."""

from bot.coach.practice.drills import Drill
from tests.cogs.practice import Sheet


async def _press(sheet, row, place):
    await sheet.press_id(sheet.message.components[row].children[place].custom_id)
    return sheet.message


async def trainer(club):
    sheet = await Sheet.open(club, club.bob, "train", drill="my mistakes")
    yield sheet.message
    await sheet.choose(Drill.CHART)
    yield sheet.message
    for place in 0, 1, 0:
        yield await _press(sheet, 0, place)
    yield await _press(sheet, 1, -1)


async def counting(club):
    sheet = await Sheet.open(club, club.bob, "train", drill="counting")
    yield sheet.message
    running = 0
    for _ in range(3):
        running = await sheet.count(running)
    yield sheet.message
    yield await _press(sheet, 0, 0)
    yield await _press(sheet, 0, 2)


async def course(club):
    sheet = await Sheet.open(club, club.bob, "train", drill="course")
    yield sheet.message
    yield await sheet.press_id("bj:course-form:2")
    await sheet.press_id("bj:course-begin")
    yield sheet.message
    for stage in range(1, 7):
        await sheet.press_id(f"bj:course-stage:{stage}")
        yield sheet.message
    await sheet.press_id("bj:course-worth")
    yield sheet.message
    yield await sheet.press_id("bj:course-bets")


async def stages(club):
    sheet = await Sheet.open(club, club.bob, "train")
    for drill in Drill.TRUE_COUNT, Drill.INDEX_PLAYS, Drill.BETTING:
        await sheet.press_id(f"bj:train-back:{drill:d}")
        yield await _press(sheet, 0, 0)
    await sheet.press_id("bj:course-test:5")
    for question in range(10):
        await _press(sheet, 0, 0)
        if question in (2, 9):
            yield sheet.message


async def whole_shoe(club):
    await club.manage("rules", decks=1, penetration=50)
    sheet = await Sheet.open(club, club.bob, "train")
    await sheet.press_id("bj:shoe-new")
    for step in range(30):
        if step < 3:
            yield sheet.message
        if ":shoe-answer:" not in sheet.message.components[0].children[0].custom_id:
            break
        await _press(sheet, 0, 1)
    yield sheet.message


async def puzzle(club):
    for who, place in (club.ann, 0), (club.bob, 1):
        sheet = await Sheet.open(club, who, "puzzle")
        for hand in range(5):
            shown = who is club.bob and hand in (0, 4)
            if shown:
                yield sheet.message
            await _press(sheet, 0, place)
            if shown:
                yield sheet.message
            await _press(sheet, 1, 0)
    yield sheet.message
    yield await sheet.press_id(sheet.message.components[1].children[1].custom_id)
