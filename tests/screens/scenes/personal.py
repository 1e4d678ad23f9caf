"""The personal wallet, in a DM with the bot."""

from tests.cogs.direct import in_dm
from tests.cogs.rounds import finish


async def wallet(club):
    dm, bob = in_dm(club, club.bob)
    yield await finish(dm, bob)
    for command in "balance", "history", "leaderboard":
        yield await dm.ask(bob, command)
    yield await club.ask(club.bob, "mydata")
    mine = await dm.ask(bob, "mydata")
    yield mine
    await dm.press(bob, mine.response, "Erase")
    yield mine


async def breaks(club):
    started = await club.ask(club.bob, "break", duration="3d")
    yield started
    await club.press(club.bob, started.response, "Lock my personal wallet too")
    yield started
    dm, cy = in_dm(club, club.cy)
    question = await dm.ask(cy, "break", duration="1y")
    yield question
    await dm.press(cy, question.response, "Start the break")
    yield question
