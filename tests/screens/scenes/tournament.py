"""A tournament. Presses go by a button's place, which suits any language."""

import discord

from tests.cogs.tournaments.holding import LOSS, WIN, prize_role, without_delay


async def _press(club, who, message, row, place):
    await club.env.advance_time(1)
    pressed = club.now(message, who).components[row].children[place]
    return await club.press_id(who, message, pressed.custom_id)


async def _hand(club, who, table, cards):
    club.cards.next(cards)
    await _press(club, who, table, 1, 0)
    await _press(club, who, table, 0, 1)


async def weekend(club):
    without_delay(club)
    prizes = {"first_prize": "5000", "second_prize": "2000", "role": prize_role(club)}
    yield await club.manage("tournament", duration="2 days", hands=2, weekly=True, **prizes)
    notice = club.channel.history()[-1]
    table = (await _press(club, club.bob, notice, 0, 0)).response
    yield table
    yield await _press(club, club.bob, table, 1, 3)
    club.cards.next(WIN)
    await _press(club, club.bob, table, 1, 0)
    yield table
    await _press(club, club.bob, table, 0, 1)
    yield table
    await _hand(club, club.bob, table, WIN)
    yield table
    await _hand(club, club.cy, (await _press(club, club.cy, notice, 0, 0)).response, LOSS)
    yield notice
    panel = (await club.manage("tournament")).response
    yield panel
    question = await _press(club, club.ann, panel, 0, 0)
    yield question
    await _press(club, club.ann, question.response, 0, 0)
    yield club.channel.history()[-1]
    yield await club.ask(club.cy, "tournament")


async def reviewing_a_hand(club):
    without_delay(club)
    await club.manage("tournament", duration="2 days", hands=2)
    table = (await _press(club, club.bob, club.channel.history()[-1], 0, 0)).response
    await _hand(club, club.bob, table, WIN)
    yield await _press(club, club.bob, table, 0, 0)


async def trouble_with_the_role(club):
    without_delay(club)
    role = prize_role(club)
    shut = {club.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    club.guild.create_text_channel("staff", overwrites=shut)
    yield await club.manage("tournament", duration="10m", min_bet="600")
    question = await club.manage("tournament", duration="10m", hands=1, role=role)
    yield question
    await _press(club, club.ann, question.response, 0, 0)
    notice = club.channel.history()[-1]
    await _hand(club, club.bob, (await _press(club, club.bob, notice, 0, 0)).response, WIN)
    held = (await club.ask(club.bob, "mydata")).response
    await _press(club, club.bob, held, 0, 1)
    yield held
    club.env.inject_error("PUT", "/guilds/*", status=403, code=50013, times=None)
    await club.env.advance_time(600)
    yield club.channel.history()[-1]
