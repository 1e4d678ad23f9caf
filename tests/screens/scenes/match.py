"""Matches. Presses go by a button's place, which suits any language."""

from tests.cogs.matches.playing import FIRST_WINS, SECOND_WINS


async def _press(club, who, message, row, place):
    message = club.now(message, who)
    return await who.click(message, custom_id=message.components[row].children[place].custom_id)


async def _started(club, players, **options):
    match = (await club.ask(players[0], "match", **options)).response
    for who in players[1:]:
        await _press(club, who, match, 0, 0)
    await _press(club, players[0], match, 1, 0)
    return match


async def _everyone(club, players, match, places):
    """Each player presses one button of the first row."""
    for who, place in zip(players, places, strict=False):
        await _press(club, who, match, 0, place)


async def duel(club):
    both = club.bob, club.cy
    match = (await club.ask(club.bob, "match", hands=2, ante="100", opponent=club.cy)).response
    yield match
    await _press(club, club.cy, match, 0, 0)
    await _press(club, club.bob, match, 0, 1)
    yield match
    club.cards.next(FIRST_WINS, SECOND_WINS)
    await _press(club, club.cy, match, 0, 0)
    yield match
    await _everyone(club, both, match, (1, 1))
    yield match
    await _everyone(club, both, match, (1, 2))
    yield match
    await _everyone(club, both, match, (1, 1))
    await club.env.advance_time(2)
    yield match
    yield await _press(club, club.cy, match, 0, 1)
    rematch = (await _press(club, club.bob, match, 0, 0)).response
    yield rematch
    await club.env.advance_time(301)
    yield rematch


async def four_seats(club):
    players = club.ann, club.bob, club.cy, club.member("Maximiliane von Berg")
    match = await _started(club, players, hands=2)
    club.cards.next("AS 9H TD 8C 9S KS 9D 6C 8D TC 9C", "TS TH 9D 5C 6S QS 7H 9H 6D TD TC 4S")
    await _everyone(club, players, match, (1, 2, 0, 3))
    await _press(club, club.cy, match, 0, 0)
    yield match
    await _everyone(club, players[1::2], match, (1, 1))
    await _everyone(club, players[:2], match, (0, 3))
    yield match
    await _everyone(club, players[2:], match, (2, 3))
    await _everyone(club, players[:2], match, (1, 1))
    yield match
    yield await _press(club, club.cy, match, 1, 1)
    await _everyone(club, players[2:], match, (1, 1))
    await club.env.advance_time(2)
    yield match


async def against_the_coach(club):
    match = (await club.ask(club.bob, "match", hands=1)).response
    yield match
    await _press(club, club.bob, match, 0, 1)
    yield match
    await _press(club, club.bob, match, 1, 0)
    yield match
    club.cards.next(FIRST_WINS)
    await _press(club, club.bob, match, 0, 1)
    yield match
    await _press(club, club.bob, match, 0, 1)
    await club.env.advance_time(2)
    yield match
