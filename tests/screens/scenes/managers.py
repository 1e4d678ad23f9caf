"""The managers' commands."""

import json

from tests.cogs.panel import Panel, upload
from tests.cogs.panel import setup as open_setup
from tests.cogs.rounds import DAY, LOSS, WIN, finish


async def commands(club):
    yield await club.manage("rules", decks=2)
    yield await club.manage("settings")
    yield await club.manage("grant", member=club.bob, amount="250")


async def record_of_actions(club):
    await club.manage("rules", decks=2, blackjack_pays="6:5")
    await club.manage("settings", daily_chips=1500, chips_name="gems")
    await club.manage("grant", member=club.bob, amount="1250")
    await club.manage("ban", member=club.cy)
    yield await club.manage("ledger")


async def setup(club):
    forum = club.guild.create_forum_channel("high-rollers")
    panel = await open_setup(club)
    yield panel.message
    yield await panel.press("Dealer")
    yield await panel.press("Currency")
    await panel.choose("preset", "European")
    yield panel.message
    await panel.press("Channels")
    await panel.choose("where", club.channel)
    yield panel.message
    await panel.press("Back")
    await panel.choose("one channel", forum)
    await panel.fill("Limits", min_bet="2k")
    yield panel.message


async def refused_form(club):
    panel = await open_setup(club)
    await panel.fill("Limits", min_bet="lots", max_bet="900")
    yield panel.message
    yield await panel.press("Limits")
    await panel.press("Daily post")
    yield await panel.press("Time zone")


async def status(club):
    yield await club.manage("status")
    for players in ([club.bob], [club.bob, club.cy, club.cy], [club.ann]):
        await club.env.advance_time(3 * DAY)
        for player in players:
            await finish(club, player)
            await club.ask(player, "daily")
    await club.manage("ban", member=club.cy)
    club.env.bot.application.owner = club.ann  # who is told of the last backup
    yield await club.manage("status")


async def bans(club):
    for player in (club.bob, club.cy):
        await finish(club, player)
    yield await club.manage("ban")
    yield await club.manage("ban", member=club.cy)
    yield await club.manage("unban")


async def ledger(club):
    await finish(club, club.bob, LOSS)
    await finish(club, club.bob, "TS TH 6S 8C", moves="Surrender")
    await club.play(club.bob, "800", WIN)
    yield await club.manage("take", member=club.bob, amount="all")
    yield await club.manage("ledger", member=club.bob)


async def importing(club):
    rows = (
        f"{club.bob.id},12500,0,Bob\n{club.cy.id},7.5,40,\n1.23457E+17,40,0,\n{club.ann.id},-3,0,"
    )
    preview = await upload(club, f"user_id,cash_balance,in_vault,name\n{rows}")
    yield preview.message
    await preview.press("Import")
    yield preview.message
    await club.play(club.bob, "500", WIN)
    await club.manage("take", member=club.bob, amount="2k")
    status = Panel(club, await club.manage("status"))
    question = Panel(club, await status.press("Undo the last import"))
    yield question.message
    await question.press("Undo the import")
    yield question.message
    yield (await upload(club, "user_id,total_balance\n" + "198736292039753000,5\n" * 9)).message


async def import_questions(club):
    there, user = 705129477627969547, f"<@{club.bob.id}>"
    users = [{"guild_id": there + n, "user_id": user, "total_balance": "12.500"} for n in range(2)]
    preview = await upload(club, json.dumps({"users": users, "page": 1, "total_pages": 3}))
    yield preview.message
    await preview.choose("server", str(there))
    yield preview.message
    await preview.choose("numbers", ",")
    yield preview.message
