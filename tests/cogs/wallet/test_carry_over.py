"""What must still show, or still be known, when a table moves on quickly."""

from tests.cogs.rounds import finish, told
from tests.simulated import private


async def test_a_round_that_the_next_deal_overtakes_still_shows_its_result(club):
    await club.play(club.ann, cards="6S 9H 5S 8C 2D")
    table = await club.play(club.ann, "50", cards="TS 7H 9S TC")
    await club.press(club.ann, table, "Double")
    assert "Last round: Dealer 17 · Ann 13 (-200)" in club.shows(table)
    assert "10♠ 9♠" in club.shows(table)


async def test_a_round_dealt_after_a_wait_does_not_repeat_the_last_result(club):
    table = await finish(club, club.ann)
    club.cards.next("TS 7H 9S TC")
    await club.bet(club.bob, table)
    await club.env.advance_time(16)
    assert "Round 2" in club.shows(table)
    assert "Ann" not in club.shows(table)


async def test_a_lapsed_invitation_says_where_the_table_went(club):
    invitation = (await club.ask(club.ann, "table")).response
    await club.env.advance_time(65)
    await club.play(club.cy)
    assert club.shows(invitation).startswith("Table 1 has moved down.")


async def test_the_ledger_shows_a_reset_before_the_member_is_back(club):
    await finish(club, club.bob)
    question = await club.manage("reset")
    await club.press(club.ann, question.response, "Reset for good")
    ledger = private(await club.manage("ledger", member=club.bob))
    assert "-100 · economy reset\nBalance 1,000" in ledger
    assert "1,000" in await told(club, club.bob, "balance")
