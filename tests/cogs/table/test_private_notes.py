"""A private note under a table goes as soon as its reader makes it untrue."""

from tests.cogs.rounds import TWO_WIN, together
from tests.cogs.tournaments.holding import start
from tests.simulated import text


def notes(club, who):
    return " ".join(text(m) for m in club.channel.history(viewer=who) if m.flags.ephemeral)


async def test_a_refusal_a_hint_and_a_goodbye_go_with_the_next_act_but_a_review_stays(club):
    table = await together(club, TWO_WIN, club.ann, club.bob)
    await club.press(club.cy, table, "Hit")
    assert "Press Join" in notes(club, club.cy)
    await club.press(club.cy, table, "Join")
    assert not notes(club, club.cy)

    await club.press(club.ann, table, "Stand")
    await club.press(club.bob, table, "Hint")
    await club.env.advance_time(46)
    await club.press(club.cy, table, "Leave")
    assert "You have left" in notes(club, club.cy)
    await club.press(club.cy, table, "Join")
    assert not notes(club, club.cy)

    await club.press(club.ann, table, "Review")
    review = notes(club, club.ann)
    assert "Best move" in notes(club, club.bob)
    table = (await club.ask(club.bob, "table")).response
    assert "Best move" not in notes(club, club.bob)
    await club.press(club.ann, table, "Again")
    assert review
    assert notes(club, club.ann) == review


async def test_a_tournaments_table_gives_way_only_to_a_newer_one(club):
    notice, table = await start(club), await together(club, TWO_WIN, club.ann, club.bob)
    await club.press(club.cy, notice, "Play")
    await club.press(club.cy, table, "Hit")
    assert "Press Join" in notes(club, club.cy)
    assert "Your stack is" in notes(club, club.cy)
    await club.press(club.cy, notice, "Play")
    assert "Press Join" not in notes(club, club.cy)
    assert notes(club, club.cy).count("Your stack is") == 1
