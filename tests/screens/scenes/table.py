"""The table."""

from tests.cogs.rounds import LOSS, WIN, finish, together


async def lone_round(club):
    table = await club.play(club.bob, cards="J♥ 9♥ 8♣ 7♠ K♦")
    yield table
    await club.press(club.bob, table, "Hint")
    yield table
    await club.press(club.bob, table, "Stand")
    yield table
    await club.press(club.bob, table, "×2")
    yield table
    yield await club.press(club.bob, table, "Bet")


async def moments(club):
    yield await finish(club, club.bob, "A♠ 9♥ K♠ 8♣", moves="")
    await finish(club, club.bob, WIN)
    yield await finish(club, club.bob, WIN)
    yield await finish(club, club.bob, "2♠ 9♥ 3♠ 8♣ 4♦ 5♦ K♦", moves="Hit Hit Hit")
    yield await finish(club, club.bob, "9♠ K♥ 7♠ A♣", bet="all", moves="")


async def insurance_and_side_bets(club):
    table = await club.play(club.bob, cards="8♠ A♥ 8♦ 7♣ 3♦ K♣ 9♣ K♥", perfect_pairs="10")
    yield table
    await club.press(club.bob, table, "Insurance")
    yield table
    for move in ("Split", "Double"):
        await club.press(club.bob, table, move)
    yield table
    await club.press(club.bob, table, "Hit")
    yield table


async def a_mistyped_bet(club):
    table = await finish(club, club.bob)
    refused = await club.bet(club.bob, table, "50", pairs="lots")
    yield refused
    yield await club.press(club.bob, refused.response, "Bet")


async def a_friend_joins(club):
    yield (await club.ask(club.cy, "table")).response
    table = await club.play(club.bob, cards="J♥ 9♥ 8♣ 7♠ K♦")
    await club.press(club.ann, table, "Join")
    yield table
    await club.press(club.bob, table, "Stand")
    yield table


async def four_friends(club):
    di = club.member("Diana, Queen of the Night Shift")
    cards = "J♥ A♠ 9♦ 5♣ 6♠ 8♣ K♠ 7♦ 6♥ T♦ K♣ 9♠ 2♥"
    table = await together(club, cards, club.ann, club.bob, club.cy, di)
    yield table
    yield await club.press(di, table, "Hint")
    for who, move in ((club.cy, "Hit"), (di, "Double")):
        await club.press(who, table, move)
    await club.env.advance_time(26)
    yield table
    yield club.channel.history()[-1]
    await club.env.advance_time(20)
    await club.press(club.bob, table, "Again")
    yield table
    yield await club.press(club.ann, table, "Again")


async def before_the_card_art_is_up(club):
    club.bot.cards._emojis.clear()
    yield await finish(club, club.bob, "J♠ 9♥ 8♣ 7♦ K♣")


async def out_of_chips(club):
    table = await club.play(club.bob, "all", "A♠ A♥ K♠ K♣")
    yield table
    await club.press(club.bob, table, "No insurance")
    table = await finish(club, club.bob, LOSS, "all")
    yield await club.press(club.bob, table, "Bet")
    yield await club.press(club.bob, table, "Claim 500")
    yield table
    await finish(club, club.bob, LOSS, "all")
    await club.ask(club.bob, "daily")
    yield await finish(club, club.bob, LOSS, "all")


async def friends_come_and_go(club):
    table = await finish(club, club.ann)
    await club.press(club.ann, table, "×2")
    await club.press(club.bob, table, "Join")
    yield table
    await club.press(club.bob, table, "Leave")
    yield table
    yield (await club.ask(club.ann, "table")).response
