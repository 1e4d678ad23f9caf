"""What happens to a match from outside: a manager's ban, and trouble at Discord."""

import pytest

from tests.cogs.matches.playing import FIRST_WINS, Game
from tests.simulated import buttons, private, text

FIRST_OF_THREE_WINS = "TS TH TD 9S QS 7H 7D 9C"


@pytest.mark.parametrize("ending", ["played", "closed"])
async def test_a_banned_player_is_out_and_gets_their_ante_back(club, ending):
    game = await Game.started(club, club.bob, club.cy, club.ann, ante="100", hands=1)
    await game.bet(FIRST_OF_THREE_WINS, 100, 100, 100)
    await club.manage("ban", member=club.bob)
    await club.env.advance_time(1)
    assert "pot 200" in game.shows
    assert await club.balance(club.bob) == 1000
    await club.restart()
    if ending == "closed":
        await club.manage("close")
    else:
        await game.press(club.cy, "Surrender")
        await game.press(club.ann, "Stand")
    balances = [await club.balance(who) for who in game.players]
    assert balances == ([1000, 1000, 1000] if ending == "closed" else [1000, 1100, 900])


async def edits_fail(club, game):
    club.env.inject_error("*", "*", status=503, times=None)
    await game.press(club.bob, "100")
    await club.env.advance_time(20)
    club.env.backend.faults.clear()


async def gateway_is_down(club, _):
    with club.env._bot_scope():  # so that the bot reads SimCord's clock
        await club.bot.on_shard_disconnect(0)
    await club.env.advance_time(20)
    with club.env._bot_scope():
        await club.bot.on_shard_resumed(0)


@pytest.mark.parametrize("trouble", [edits_fail, gateway_is_down])
async def test_the_time_to_bet_is_given_in_full_after_trouble(club, trouble):
    game = await Game.started(club)
    await trouble(club, game)
    club.cards.next(FIRST_WINS)
    await club.env.advance_time(35)
    assert "30 seconds to bet" in game.shows
    await club.env.advance_time(10)
    assert "Bet 50" in game.shows


async def test_a_message_deleted_between_hands_comes_back_before_anyone_misses_a_bet(club):
    game = await Game.started(club)
    await game.hand(FIRST_WINS, 50, 50)
    club.env.backend.delete_message(club.channel.id, game.id)
    game.id = (await club.ask(club.cy, "table")).response.id
    assert "hand 2 of 5" in game.shows
    club.env.backend.delete_message(club.channel.id, game.id)
    await club.env.advance_time(55)
    (again,) = club.channel.history()
    assert ("hand 2 of 5" in text(again), "500" in buttons(again)) == (True, True)


async def test_a_break_that_would_cost_an_ante_asks_first(club):
    game = await Game.lobby(club, club.bob, club.cy, club.ann, ante="100")
    assert "on a break" in private(await club.ask(club.ann, "break", duration="1h"))
    await game.press(club.bob, "Start")
    question = await club.ask(club.bob, "break", duration="1h")
    await club.env.advance_time(2)
    assert "Your ante of 100 stays in the pot" in private(question)
    assert [await club.balance(who) for who in game.players] == [900, 900, 1000]
    await club.press(club.bob, question.response, "Start the break")
    await club.env.advance_time(2)
    assert [await club.balance(who) for who in game.players] == [900, 1100, 1000]
