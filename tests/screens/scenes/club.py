"""Points, the profile and the daily post."""

from tests.cogs.club.days import go_to, solve
from tests.cogs.matches.playing import BOTH_WIN, FIRST_WINS, Game
from tests.cogs.panel import setup
from tests.cogs.rounds import NATURAL, SIXTEEN, finish


async def _a_day_of_play(club):
    await solve(club, club.bob)
    await solve(club, club.cy)
    await finish(club, club.cy, SIXTEEN, moves="Hit Stand")
    await finish(club, club.ann, NATURAL, moves="")
    game = await Game.started(club, hands=2)
    await game.hand(FIRST_WINS, 100, 50)
    await game.hand(BOTH_WIN, 50, 250)


async def profile(club):
    await _a_day_of_play(club)
    await go_to(club, 12, day=2)
    await go_to(club, 12, day=1)
    yield await finish(club, club.cy)
    shown = await club.ask(club.cy, "stats")
    yield shown
    for label in "Points", "Achievements":
        await club.press(club.cy, shown.response, label)
        yield shown


async def daily_post(club):
    panel = await setup(club)
    yield await panel.press("Daily post")
    await panel.choose("where to post", club.channel)
    await go_to(club, 12)
    await _a_day_of_play(club)
    await club.manage("tournament", duration="1h", starts_in="2 days")
    await go_to(club, 11)
    yield club.channel.history()[-1]
    await go_to(club, 11, day=1)
    yield club.channel.history()[-1]
