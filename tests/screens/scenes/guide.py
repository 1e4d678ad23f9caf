"""What a newcomer reads."""


async def how_to_play(club):
    first = (await club.ask(club.bob, "help")).response
    yield first
    for page in ("cards", "moves", "hard", "soft", "sides", "friends", "commands", "privacy"):
        await club.bob.select(club.now(first, club.bob), [page])
        yield club.now(first, club.bob)


async def rules(club):
    rules = await club.ask(club.bob, "rules")
    yield rules
    for label in ("Strategy chart", "Other payouts"):
        yield await club.press(club.bob, rules.response, label)
