"""Telling a player what became of a hand that they left to the clock."""

from tests.cogs.erasing import erase
from tests.cogs.rounds import WIN
from tests.simulated import private, text


def notes(result):
    return " ".join(text(message) for message in result.followups)


async def test_a_time_out_is_told_once_even_after_another_at_a_second_table(club):
    channels = club.channel, club.guild.create_text_channel("other")
    for club.channel in channels:
        await club.play(club.bob, cards=WIN)
        await club.env.advance_time(601)
        assert "ran out of time" in notes(await club.ask(club.bob, "table"))
    club.channel = channels[0]  # its table, which still shows that hand, is loaded again
    assert "ran out of time" not in notes(await club.ask(club.bob, "table"))


async def test_erasure_forgets_a_time_out_that_was_not_told_yet(club):
    table = await club.play(club.bob, cards=WIN)
    await club.env.advance_time(601)
    await erase(club, club.bob)
    refusal = private(await club.press(club.bob, table, "Again"))
    assert refusal.startswith("You weren't in that round")
