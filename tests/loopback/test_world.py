import io

import discord
import pytest
from discord import app_commands

from tests.loopback import payloads
from tests.loopback.fake import FakeDiscord
from tests.loopback.interaction import KEPT_INTERACTIONS
from tests.loopback.screen import Picture
from tests.loopback.world import KEPT_MESSAGES


async def code(call):
    """Discord's error code, or None on success."""
    try:
        await call
    except discord.HTTPException as error:
        return error.code
    return None


def edit(bot, message):
    return code(bot.at(message.channel).get_partial_message(message.id).edit(content="edit"))


async def test_deleted_messages_and_channels(fake, bot, channel, table, ann):
    ann.press(table, "Hit")
    table.delete()
    assert await edit(bot, table) == 10008
    assert await code((await bot.receive()).response.edit_message(content="x")) == 10008
    channel.delete()
    assert await code(bot.at(channel).send("x")) == 10003
    await fake.until(lambda: bot.get_channel(channel.id) is None)
    assert fake.violations == []


async def test_sending_reopens_an_archived_thread_unless_it_is_locked(fake, bot, channel):
    thread = channel.add_thread()
    await fake.until(lambda: isinstance(bot.get_channel(thread.id), discord.Thread))
    await bot.at(thread).send("one")
    thread.archive()
    assert await edit(bot, thread.messages[0]) == 50083
    await bot.at(thread).send("two")
    assert await edit(bot, thread.messages[0]) is None
    thread.lock()
    assert await code(bot.at(thread).send("three")) == 160005
    assert (await bot.fetch_channel(thread.id)).locked


async def test_lost_access_stops_requests_by_id_but_not_answers(bot, channel, table, ann):
    channel.revoke_access()
    assert await edit(bot, table) == 50001
    ann.press(table, "Hit")
    got = await bot.receive()
    assert not got.app_permissions.view_channel
    assert not got.channel.permissions_for(got.guild.me).view_channel
    assert await code(got.response.edit_message(content="by token")) is None
    channel.revoke_access(payloads.SEND_MESSAGES)
    assert (await edit(bot, table), await code(bot.at(channel).send("x"))) == (None, 50013)
    channel.restore_access()
    assert await code(bot.at(channel).send("x")) is None


async def test_removal_from_a_server(fake, bot, channel, table):
    channel.guild.remove_bot()
    await fake.until(lambda: not bot.guilds)
    assert await edit(bot, table) == 50001
    channel.guild.add_bot()
    await fake.until(lambda: bot.guilds)
    assert await edit(bot, table) is None


async def test_an_hour_old_message_refuses_edits_by_id_only(fake, bot, channel, table, ann):
    with fake.backdated(3700):
        old = await bot.at(channel).send("old")
    assert (discord.utils.utcnow() - old.created_at).total_seconds() >= 3700
    table.age(3500)
    assert await edit(bot, table) is None
    table.age(101)
    for message in channel.messages:
        with pytest.raises(discord.RateLimited):
            await edit(bot, message)
        assert (fake.requests[-1].status, fake.requests[-1].code) == (429, 30046)
    ann.press(table, "Hit")
    assert await code((await bot.receive()).response.edit_message(content="x")) is None


async def test_someone_elses_message_is_last_and_not_the_bots_to_edit(bot, table, ann, kinds):
    said = ann.say(table.channel)
    assert (await bot.fetch_channel(table.channel.id)).last_message_id == said.id
    assert await edit(bot, said) == 50005
    await bot.at(table.channel).get_partial_message(table.id).delete()
    assert (table.channel.messages, kinds()) == ([said], ["not the bot's message"])


async def test_an_enforced_nonce_posts_once(bot, channel, http):
    first = await bot.at(channel).send("a", nonce="table-1")
    again = await bot.at(channel).send("b", nonce="table-1", file=discord.File(io.BytesIO(), "f"))
    assert (again.id, again.content) == (first.id, "a")
    await http("POST", f"/channels/{channel.id}/messages", {"content": "c", "nonce": "table-1"})
    assert [message.text for message in channel.messages] == ["a", "c"]
    assert await code(bot.at(channel).send("d", nonce="x" * 26)) == 50035


async def test_commands_come_back_with_discords_defaults(fake, bot):
    @bot.tree.command(description="Rule.")
    @app_commands.default_permissions(manage_guild=True)
    async def rule(interaction, value: str = ""): ...

    ping_id = fake.commands[0]["id"]
    await bot.tree.sync()
    ping, ruled = await bot.http.get_global_commands(bot.application_id)
    assert (ping["id"], ping["integration_types"], "options" in ping) == (ping_id, [0], False)
    assert ruled["default_member_permissions"] == "32"
    assert "required" not in ruled["options"][0]
    assert [command.name for command in await bot.tree.fetch_commands()] == ["ping", "rule"]
    assert fake.count("PUT /applications/*/commands") == 2


async def test_application_emojis(bot):
    png = b"\x89PNG\r\n\x1a\n"
    await bot.create_application_emoji(name="king", image=png.ljust(256 << 10))
    assert [emoji.name for emoji in await bot.fetch_application_emojis()] == ["ace", "king"]
    for name, image in [("king", png), ("big", png.ljust((256 << 10) + 1))]:
        assert await code(bot.create_application_emoji(name=name, image=image)) == 50035


async def test_without_a_record_the_past_is_forgotten():
    async with FakeDiscord(record=False) as fake:
        channel, ann = fake.add_channel(), fake.add_user()
        table = channel.post(Picture(components=[{"type": 1, "components": []}]))
        for _ in range(KEPT_INTERACTIONS + 1):
            ann.press(table, custom_id="hit").acknowledge(6)
        for _ in range(KEPT_MESSAGES * 2):
            ann.say(channel)
            table.show(table.picture)
        assert len(fake.world.interactions) == KEPT_INTERACTIONS
        assert (len(channel.messages), len(table.history)) == (KEPT_MESSAGES, 1)
        assert channel.messages[0] is table
