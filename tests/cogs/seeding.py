"""Playing real cards, and setting a seed from Verify."""

import re

from tests.cogs.rounds import offered
from tests.simulated import private


async def play_out(club, table, *players):
    """Finish a round, with everyone standing."""
    while moves := offered(club, table) & {"No insurance", "Stand"}:
        for player in players:
            if moves <= offered(club, table):
                await club.env.advance_time(1)
                await club.press(player, table, min(moves))
    await club.env.advance_time(1)


async def set_seed(club, who, words):
    form = await club.press(who, (await club.ask(who, "verify")).response, "Set seed")
    return await who.submit_modal(form, {"seed": words})


def last_seal(answer):
    return re.findall(r"\b[0-9a-f]{64}\b", private(answer))[-1]
