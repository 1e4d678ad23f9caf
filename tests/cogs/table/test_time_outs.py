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


async def test_a_time_out_is_not_told_again_after_a_restart(club):
    table = await club.play(club.bob, cards=WIN)
    await club.env.advance_time(601)
    assert "ran out of time" in private(await club.press(club.bob, table, "×2"))
    await club.restart()
    club.cards.next(WIN)
    assert not (await club.press(club.bob, table, "Again")).followups


async def test_running_out_of_time_on_insurance_and_then_on_the_hand_are_both_told(club):
    await club.play(club.bob, cards="TS AH KS 8C")
    await club.env.advance_time(601)
    assert "Insurance was declined" in notes(await club.ask(club.bob, "table"))
    await club.env.advance_time(601)
    assert "finished your hand" in notes(await club.ask(club.bob, "table"))
