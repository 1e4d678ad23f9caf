"""What people are told when they ask for something that cannot be done."""


async def typing(club):
    for amount in ("lots", "-5", "0.125", "1.500k"):
        yield await club.ask(club.bob, "give", member=club.cy, amount=amount)
    for duration in ("soon", "5", "9 years"):
        yield await club.ask(club.bob, "break", duration=duration)


async def betting(club):
    for bet in ("lots", "1", "5000"):
        yield await club.ask(club.bob, "play", bet=bet)
    await club.manage("ban", member=club.cy)
    yield await club.ask(club.cy, "play", bet="100")


async def nothing_there(club):
    for command in ("leave", "verify", "stats", "history"):
        yield await club.ask(club.bob, command)
    yield await club.ask(club.bob, "verify", round=9)
    yield await club.manage("close")
    yield await club.manage("ledger", member=club.cy)
