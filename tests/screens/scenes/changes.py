"""What players see of a manager's doings."""

from tests.cogs.rounds import WIN, finish
from tests.simulated import buttons


async def new_rules(club):
    table = await club.play(club.bob, cards=WIN)
    await club.manage("rules", blackjack_pays="1:1")
    yield table
    await club.press(club.bob, table, "Stand")
    yield table
    await club.env.advance_time(700)  # it leaves memory
    await club.manage("rules", hit_soft_17=True)
    yield await club.press(club.bob, table, "Again")
    yield await club.play(club.bob, cards=WIN)


async def closing(club):
    table = await club.play(club.bob, cards=WIN)
    await club.bet(club.cy, table)
    yield await club.manage("close")
    yield table
    yield club.channel.history()[-1]
    await club.press(club.bob, table, "Stand")
    yield table


async def after_a_reset(club):
    table = await finish(club, club.bob, bet="1000")
    question = (await club.manage("reset")).response
    yield question
    await club.press(club.ann, question, "Reset permanently")
    yield table
    yield await club.press(club.bob, table, "Again")


async def a_ban_and_a_reset_in_mid_hand(club):
    table = await club.play(club.bob, cards=WIN)
    await club.bet(club.cy, table)
    await club.manage("ban", member=club.cy)
    yield table
    yield club.channel.history()[-1]
    question = (await club.manage("reset")).response
    await club.press(club.ann, question, next(iter(buttons(question.message))))
    yield table
