"""The table."""


async def lone_round(club):
    table = await club.play(club.bob, cards="J♥ 9♥ 8♣ 7♠ K♦")
    yield table
    await club.press(club.bob, table, "Stand")
    yield table
    yield await club.press(club.bob, table, "Bet")
