"""The leaderboards and a player's history."""

from tests.cogs.rounds import HOUR, LOSS, WIN, finish, offered


async def boards(club):
    await finish(club, club.bob, WIN)
    await finish(club, club.cy, LOSS)
    await club.play(club.ann, "1000", WIN)
    board = await club.ask(club.bob, "leaderboard")
    yield board
    for label in ("Profit", "Balance", "This week", "Accuracy"):
        await club.press(club.bob, board.response, label)
        yield board


async def history(club):
    async def play(cards, *moves, **sides):
        table = await club.play(club.bob, "50", cards, **sides)
        for move in moves:
            await club.env.advance_time(2)
            label = next(label for label in offered(club, table) if label.startswith(move))
            await club.press(club.bob, table, label)

    await play(WIN, "Stand")
    await club.env.advance_time(HOUR)
    await play("6♠ T♦ 5♥ 9♣ 2♦", "Double")
    await play("K♠ 9♦ Q♥ 8♣", "Stand", perfect_pairs="50")
    await play("T♠ A♦ 9♥ K♣", "Insurance")
    await play("8♠ T♦ 8♥ 7♣ 6♦ K♥ 3♦ 9♠", "Split", "Hit", "Double")
    rounds = await club.ask(club.bob, "history")
    yield rounds
    yield await club.press(club.bob, rounds.response, "#5")


async def past_boards(club):
    table = await club.play(club.bob, cards="TS 9H TD 8C")
    await club.press_id(club.bob, table, table.components[0].children[1].custom_id)
    await club.env.advance_time(7 * 86400)
    yield await club.ask(club.bob, "leaderboard", period="last week")
    question = club.now((await club.manage("reset")).response, club.ann)
    await club.press_id(club.ann, question, question.components[0].children[0].custom_id)
    yield await club.ask(club.bob, "leaderboard", period="last season")
