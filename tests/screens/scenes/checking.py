"""Checking what happened: a member's ledger."""

from tests.cogs.erasing import erase
from tests.cogs.rounds import finish


async def a_members_ledger(club):
    await finish(club, club.bob, cards=None)
    await club.ask(club.cy, "give", member=club.bob, amount="50")
    await erase(club, club.cy)
    ledger = await club.manage("ledger", member=club.bob)
    yield ledger
    yield await club.press(club.ann, ledger.response, "Download CSV")
