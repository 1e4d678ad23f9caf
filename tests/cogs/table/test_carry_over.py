"""What must still show, or still be known, when a table moves on quickly."""

from tests.cogs.rounds import finish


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
