"""A buried table moves down the channel, and its new buttons may come under the finger."""

from tests.cogs.rounds import WIN, finish, offered


async def test_a_second_tap_on_the_new_message_does_nothing(club, time_to_see):
    old = await finish(club, club.bob)
    await club.cy.send(club.channel, "Lunch?")
    await club.env.advance_time(60)
    club.cards.next(WIN)
    await club.press(club.bob, old, "Again")
    new = club.channel.history()[-1]
    for wait, offers in ((0.5, "Stand"), (1, "Again")):
        await club.env.advance_time(wait)
        await club.press(club.bob, new, "Stand")
        assert offers in offered(club, new)
