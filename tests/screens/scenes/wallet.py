"""A player's chips, break and data."""

from tests.cogs.rounds import LOSS, finish


async def gift_and_rescue(club):
    balance = await club.ask(club.bob, "balance")
    yield balance
    await club.press(club.bob, balance.response, "Claim 500")
    yield balance
    yield await club.ask(club.bob, "give", member=club.cy, amount="50")
    await finish(club, club.bob, LOSS, "all")
    yield await club.ask(club.bob, "balance")
    yield await club.ask(club.bob, "daily")
    await club.ask(club.bob, "give", member=club.cy, amount="all")
    yield await club.ask(club.bob, "daily")


async def long_break(club):
    question = await club.ask(club.bob, "break", duration="5y")
    yield question
    await club.press(club.bob, question.response, "Start the break")
    yield question
    yield await club.ask(club.bob, "balance")


async def erasure(club):
    await club.ask(club.bob, "daily")
    mine = await club.ask(club.bob, "mydata")
    yield mine
    await club.press(club.bob, mine.response, "Erase")
    yield mine
