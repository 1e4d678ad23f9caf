"""The managers' commands."""


async def commands(club):
    yield await club.manage("rules", decks=2)
    yield await club.manage("settings")
    yield await club.manage("grant", member=club.bob, amount="250")


async def record_of_actions(club):
    await club.manage("rules", decks=2, blackjack_pays="6:5")
    await club.manage("settings", daily_chips=1500, chips_name="gems")
    await club.manage("grant", member=club.bob, amount="1250")
    await club.manage("ban", member=club.cy)
    yield await club.manage("ledger")
