"""What a newcomer reads."""


async def how_to_play(club):
    yield await club.ask(club.bob, "help")
