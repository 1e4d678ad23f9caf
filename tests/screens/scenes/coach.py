"""Review and statistics."""


async def after_a_mistake(club):
    table = await club.play(club.bob, cards="J♥ 9♥ 4♣ 7♠ 2♦")
    await club.press(club.bob, table, "Stand")
    yield await club.press(club.bob, table, "Review")
    yield await club.ask(club.bob, "stats")
