"""The leaderboards and a player's history."""


async def after_a_win(club):
    table = await club.play(club.bob, cards="J♥ 9♥ 8♣ 7♠ K♦")
    await club.press(club.bob, table, "Stand")
    yield await club.ask(club.bob, "leaderboard")
    yield await club.ask(club.bob, "history")
