"""A player's chips, break and data."""


async def chips(club):
    yield await club.ask(club.bob, "balance")
    yield await club.ask(club.bob, "daily")
    yield await club.ask(club.bob, "give", member=club.cy, amount="50")
    yield await club.ask(club.bob, "mydata")
