"""The managers' commands."""


async def commands(club):
    yield await club.manage("rules", decks=2)
    yield await club.manage("settings")
    yield await club.manage("grant", member=club.bob, amount="250")
