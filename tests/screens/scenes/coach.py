"""Hint, Review and statistics."""

from tests.cogs.rounds import finish, open_record, together


async def after_a_mistake(club):
    table = await club.play(club.bob, cards="J♥ 9♥ 4♣ 7♠ 2♦")
    await club.press(club.bob, table, "Stand")
    yield await club.press(club.bob, table, "Review")
    await finish(club, club.bob, "J♥ 9♥ 4♣ 7♠ 2♦")
    await finish(club, club.bob)
    yield await open_record(club, club.bob)


async def better_than_the_chart(club):
    table = await finish(club, club.bob, "5♠ K♥ 7♦ 7♠ 4♣", moves="Hit Stand")
    yield await club.press(club.bob, table, "Review")


async def a_long_round(club):
    cards = "8♠ 6♥ 8♦ K♣ 8♥ 2♣ 2♦ 3♠ 3♥ 4♠ 5♦ 9♣ 7♥ 9♠"
    moves = "Split Split Hit Hit Hit Stand Hit Stand Stand"
    yield await club.press(club.bob, await finish(club, club.bob, cards, moves=moves), "Review")


async def hints(club):
    table = await club.play(club.bob, cards="A♠ 9♥ 7♦ 7♠")
    await club.press(club.bob, table, "Hint")
    yield club.now(table)
    table = await together(club, "5♠ 9♣ K♥ 7♦ 9♦ 7♠ 4♣", club.ann, club.cy)
    await club.press(club.ann, table, "Hit")
    yield await club.press(club.ann, table, "Hint")
