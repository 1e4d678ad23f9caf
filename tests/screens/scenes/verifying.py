"""Verify, and a seed for the next round. These rounds have real cards: stacked ones would fail."""

from tests.cogs.seeding import play_out, set_seed


async def a_seed_pins_a_round(club):
    table = await club.play(club.bob)
    await play_out(club, table, club.bob)
    yield (shown := await club.ask(club.bob, "verify"))
    yield await club.press(club.bob, shown.response, "Set seed")
    yield await set_seed(club, club.bob, "purple walrus")
    await club.press(club.bob, table, "Again")
    await play_out(club, table, club.bob)
    yield (shown := await club.ask(club.bob, "verify"))
    yield await club.press(club.bob, shown.response, "Check shoe")


async def a_seed_sent_with_a_bet(club):
    await play_out(club, await club.play(club.bob), club.bob)
    for _ in range(2):
        answer = await club.ask(club.bob, "play", bet="100", seed="purple walrus")
        yield answer.followups[0]
        await play_out(club, answer.response, club.bob)
    yield await club.ask(club.bob, "verify")


async def a_restart_drops_a_seed(club):
    await play_out(club, await club.play(club.bob), club.bob)
    await set_seed(club, club.bob, "purple walrus")
    await club.restart()
    yield await club.ask(club.bob, "verify")


async def a_spectator_after_new_rules(club):
    table = (await club.ask(club.ann, "table")).response
    players = club.ann, club.bob, club.member("Dee"), club.member("Maximilian Alexander")
    for player in players:
        await club.bet(player, table)
    await club.env.advance_time(16)
    await play_out(club, table, *players)
    await club.manage("rules", decks=2)
    yield (review := await club.press(club.cy, table, "Review"))
    yield await club.press(club.cy, review.response, "Verify")


async def history_of_two_tables(club):
    await play_out(club, await club.play(club.ann), club.ann)
    for _ in range(3):
        await play_out(club, await club.play(club.bob), club.bob)
    await club.env.advance_time(70)
    for _ in range(3):
        await play_out(club, await club.play(club.bob), club.bob)
    yield await club.ask(club.bob, "history")
