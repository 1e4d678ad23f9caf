"""Cards for rounds that many tests need, in the order of the deal, and ways to play them."""

import re

from tests.simulated import buttons, private

WIN = "TS 9H KS 8C"  # 20 against 17
SIXTEEN = "TS 6H 6S TC 4D TD"  # against a 6, where hitting is a mistake
LOSS = "TS TH 8S KC"  # 18 against 20
PUSH = "TS TH KS KC"
NATURAL = "AS 9H KS 8C"
TWO_WIN = "TS TD 9H KS QD 8C"  # two seats
HOUR, DAY = 3600, 86400


async def finish(club, who, cards=WIN, bet="100", moves="Stand", **options):
    """Play a whole round alone, and return the table's message."""
    table = await club.play(who, bet, cards, **options)
    for move in moves.split():
        await club.press(who, table, move)
    assert "Review" in offered(club, table)
    return club.now(table)


async def together(club, cards, *players):
    """Deal these players in at one table, with 100 each."""
    table = (await club.ask(players[0], "table")).response
    club.cards.next(cards)
    for player in players:
        await club.bet(player, table)
    await club.env.advance_time(16)
    return club.now(table)


def offered(club, table):
    return set(buttons(club.now(table)))


async def told(club, who, command, **options):
    return private(await club.ask(who, command, **options))


async def open_record(club, who, **options):
    """Press Record in a profile."""
    return await who.click((await club.ask(who, "stats", **options)).response, label="Record")


async def record(club, who):
    return private(await open_record(club, who))


def figure(label, shown):
    """Return the number that follows a label."""
    return float(re.search(rf"{label}:? ([+-]?[\d,]+(\.\d+)?)", shown)[1].replace(",", ""))
