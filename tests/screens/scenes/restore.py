"""After the host has restored a backup."""

from tests.cogs.restoring import back_up, restore
from tests.cogs.rounds import TWO_WIN, together
from tests.simulated import buttons


async def voided_hands(club):
    table = await together(club, TWO_WIN, club.ann, club.bob)
    await restore(club, await back_up(club))
    yield club.channel.last_message
    yield await club.press_id(club.bob, table, buttons(table)["Hit"])
