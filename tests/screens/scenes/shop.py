"""The shop, what it sells on a table, and the welcome."""

from simcord.backend.serializers import guild_create_payload

from tests.cogs.panel import Panel, setup
from tests.cogs.rounds import WIN
from tests.cogs.shop.shopping import Visit, buy, grant, on_sale


async def looks(club):
    await grant(club, club.bob, "70k")
    visit = await Visit.to(club, club.bob)
    yield visit.message
    await visit.choose("Choose", "back:5")
    yield visit.message
    await visit.buy()
    yield visit.message
    await visit.choose("Choose", "colour:2")
    yield visit.message
    await visit.buy()
    yield await club.play(club.bob, cards=WIN)


async def roles(club):
    role = await on_sale(club)
    yield await club.manage("shop", role=role, price="250", days=7)
    yield (await Visit.to(club, club.bob)).message
    club.env.inject_error("PUT", "/guilds/*/roles/*", status=403, code=50013)
    visit = await buy(club, club.bob, role)
    yield visit.message
    await visit.buy()
    yield visit.message
    club.env.inject_error("PUT", "/guilds/*/roles/*", status=503)
    yield (await buy(club, club.cy, role)).message
    club.env.backend.edit_role(club.guild.id, role.id, {"permissions": 2})
    yield Panel(club, await (await setup(club)).press("Shop")).message


async def welcome(club):
    backend = club.env.backend
    guild = backend.get_guild(club.guild.id)
    guild.system_channel_id = club.channel.id
    backend.emit("GUILD_CREATE", guild_create_payload(backend, guild) | {"unavailable": None})
    await club.env.advance_time(1)
    yield club.channel.history()[-1]
